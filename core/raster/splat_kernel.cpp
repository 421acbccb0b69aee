#include "core/raster/raster_kernels.h"

#include <algorithm>
#include <bit>

#include "core/columns/surface_columns.h"
#include "core/raster/lighting.h"
#include "core/raster/splat_tables.h"
#include "core/select/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/splat_kernel.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace stipple::HWY_NAMESPACE {
namespace {
namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using FloatVector = hn::Vec<Floats>;
using IntVector = hn::Vec<Ints>;

HWY_INLINE FloatVector all(float value) {
    return hn::Set(Floats(), value);
}

constexpr std::uint32_t chunkPoints = 512;
constexpr std::size_t prefetchedSquares = 48;

struct FloatPlane {
    explicit FloatPlane(const Plane& plane)
        : x(static_cast<float>(plane.normal.x)),
          y(static_cast<float>(plane.normal.y)),
          z(static_cast<float>(plane.normal.z)),
          offset(static_cast<float>(plane.offset)) {}

    HWY_INLINE FloatVector at(FloatVector px, FloatVector py, FloatVector pz) const {
        return hn::MulAdd(all(x), px, hn::MulAdd(all(y), py, hn::MulAdd(all(z), pz, all(offset))));
    }

    float x, y, z, offset;
};

using Column = std::array<std::int32_t, chunkPoints + 2 * hn::MaxLanes(Floats()) + 2 * prefetchedSquares>;

/// Points on their way through the passes below. Apart, most of those are vector code, and the last knows its
/// pixels early enough to fetch them ahead.
struct Chunk {
    std::size_t count;
    /// Whether points were dropped, so that they no longer lie at their slots.
    bool thinned;
    /// Column and row in half pixels, 16 bits each. Then the offset of the square's first pixel from the
    /// opaque layer's.
    Column place;
    /// The bits of a float; 0 for a point that is out.
    Column depth;
    /// The side, and 16 bits up the slot in the chunk.
    /// Then the square's columns, its rows in the band and its rows above the band, 8 bits each.
    Column detail;
    /// The label if points were dropped, then its Style, then the point's colour.
    Column paint;
    /// The depth and the colour, as a layer holds them.
    std::array<double, std::tuple_size_v<Column>> pixels;
};

/// What is the same for all points of an item in a band.
struct Lens {
    Lens(const DrawPlan& plan, const DrawItem& item, Band band, const Projection& grid)
        : x(grid.x * 2),
          y(grid.y * 2),
          w(grid.w),
          depth(grid.depth),
          width(2.0F * grid.width),
          sideAtUnitW(static_cast<float>(std::min(item.spacing * grid.scale, 1e30))),
          sidePerStep(static_cast<float>(std::min(item.spacingStep * grid.scale, 1e30))),
          widestSide(static_cast<float>(std::min(item.widestSpacing * grid.scale, 1e30))),
          smallest(smallestSide(plan)),
          largest(std::min(plan.largestPoint, Layer::largestSquare)),
          clipped(plan.view.play.clip && !plan.view.play.clip->contains(item.bounds)),
          source(plan.base.source),
          rampPerUnit(static_cast<float>(plan.base.perUnit)),
          rampOffset(static_cast<float>(-plan.base.low * plan.base.perUnit)) {
        // With room for the rounding of floats.
        allSmallest =
            !item.spacings && sideAtUnitW < (smallest + 0.49) * plan.projection.w.minOver(item.bounds);
        const int reach =
            plan.largestPoint - smallestSide(plan) + growthOf(missedGrowth, plan.view.display) + 3;
        top = static_cast<float>(std::max(0, 2 * band.top - reach));
        bottom = static_cast<float>(std::min(2 * grid.height, 2 * band.bottom + reach));
        if (source == BaseSource::Height) {
            rampPerUnit = static_cast<float>(plan.base.perUnit * item.geometry->step());
            rampOffset = static_cast<float>((item.geometry->origin().z - plan.base.low) * plan.base.perUnit);
        }
        if (!clipped) return;
        const Box box = item.geometry->toGrid(*plan.view.play.clip);
        for (int axis = 0; axis < 3; ++axis) {
            below[axis] =
                static_cast<std::int32_t>(std::clamp<double>(box.min[axis] - 1, INT32_MIN, INT32_MAX));
            above[axis] =
                static_cast<std::int32_t>(std::clamp<double>(box.max[axis] + 1, INT32_MIN, INT32_MAX));
        }
    }

    /// x, y and these three are in half pixels.
    FloatPlane x, y, w, depth;
    float width, top = 0, bottom = 0;
    float sideAtUnitW, sidePerStep, widestSide, smallest, largest;
    bool allSmallest = false, clipped;
    std::array<std::int32_t, 3> below{}, above{};
    BaseSource source;
    float rampPerUnit, rampOffset;
};

HWY_INLINE IntVector whole(std::int32_t value) {
    return hn::Set(Ints(), value);
}

HWY_INLINE IntVector load(const std::int32_t* values) {
    return hn::LoadU(Ints(), values);
}

HWY_INLINE void store(IntVector vector, std::int32_t* values) {
    hn::StoreU(vector, Ints(), values);
}

#if HWY_TARGET == HWY_AVX2
/// For values in range. Highway 1.0's ConvertTo spends four more instructions on those that are not.
HWY_INLINE IntVector truncated(FloatVector values) {
    return IntVector{_mm256_cvttps_epi32(values.raw)};
}

/// Under GCC, Highway 1.0's Compress copies its table to the stack at each call. This one's stays put.
class Compressor {
public:
    HWY_INLINE explicit Compressor(hn::Mask<Ints> kept) : order_(orderOf(kept)) {}
    HWY_INLINE IntVector operator()(IntVector values) const {
        return hn::TableLookupLanes(values, hn::IndicesFromVec(Ints(), order_));
    }

private:
    static HWY_INLINE IntVector orderOf(hn::Mask<Ints> kept) {
        std::array<std::uint8_t, 8> bits{};
        hn::StoreMaskBits(Ints(), kept, bits.data());
        return hn::PromoteTo(Ints(),
                             hn::LoadU(hn::Rebind<std::uint8_t, Ints>(), setBitsFirst[bits[0]].data()));
    }

    IntVector order_;
};
#else
HWY_INLINE IntVector truncated(FloatVector values) {
    return hn::ConvertTo(Ints(), values);
}

class Compressor {
public:
    HWY_INLINE explicit Compressor(hn::Mask<Ints> kept) : kept_(kept) {}
    HWY_INLINE IntVector operator()(IntVector values) const { return hn::Compress(values, kept_); }

private:
    hn::Mask<Ints> kept_;
};
#endif

/// A chunk's part of a column of bytes, with room for a vector to be read past its end.
class ByteChunk {
public:
    void take(const void* column, SlotRange range) {
        std::copy_n(static_cast<const std::uint8_t*>(column) + range.begin, range.size(), bytes_.begin());
    }
    HWY_INLINE IntVector at(std::uint32_t point) const {
        return hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint8_t, Floats>(), &bytes_[point]));
    }

private:
    std::array<std::uint8_t, chunkPoints + hn::MaxLanes(Floats())> bytes_{};
};

/// Returns about how many of the points land.
std::int32_t project(const DrawItem& item, SlotRange range, const Lens& shared, Chunk& chunk) {
    const NodeGeometry& geometry = *item.geometry;
    const Label* const labels = item.labels->labels.data() + range.begin;
    const Rgb* const colours = item.colours ? item.colours->data() + range.begin : nullptr;
    const bool hasStates = item.states != nullptr, hasSpacings = item.spacings != nullptr;
    thread_local ByteChunk stateChunk, spacingChunk;
    ByteChunk &states = stateChunk, &spacings = spacingChunk;
    if (hasStates) states.take(item.states->data(), range);
    if (hasSpacings) spacings.take(item.spacings->bytes().data(), range);
    // A copy, which the compiler can see that no store below changes.
    const Lens lens = shared;
    const std::array columns{geometry.axis(0) + range.begin, geometry.axis(1) + range.begin,
                             geometry.axis(2) + range.begin};
    const std::uint16_t* const intensities = geometry.intensity() + range.begin;
    // Nodes are too short for the processor's own prefetching to get going.
    const std::size_t ahead = std::min(chunkPoints / 2, geometry.points() - range.end);
    const std::size_t count = chunk.count = range.size(), lanes = hn::Lanes(Floats());
    IntVector number = hn::ShiftLeft<16>(hn::Iota(Ints(), 0)), landed = whole(0);
    for (std::size_t point = 0; point < count; point += lanes) {
        for (const std::int32_t* column : columns) __builtin_prefetch(column + ahead + point);
        __builtin_prefetch(intensities + ahead + point);
        __builtin_prefetch(labels + point);
        if (colours != nullptr) __builtin_prefetch(colours + point);
        const IntVector gridX = load(columns[0] + point), gridY = load(columns[1] + point),
                        gridZ = load(columns[2] + point);
        const FloatVector x = hn::ConvertTo(Floats(), gridX), y = hn::ConvertTo(Floats(), gridY),
                          z = hn::ConvertTo(Floats(), gridZ);
        const FloatVector perW = all(1) / lens.w.at(x, y, z);
        const FloatVector column = lens.x.at(x, y, z) * perW, row = lens.y.at(x, y, z) * perW;
        auto lands = hn::RebindMask(Ints(), hn::And(hn::And(row >= all(lens.top), row < all(lens.bottom)),
                                                    hn::And(column >= all(0), column < all(lens.width))));
        if (lens.clipped) {
            const auto between = [&](IntVector value, int axis) HWY_ATTR {
                return hn::And(value > whole(lens.below[axis]), value < whole(lens.above[axis]));
            };
            lands = hn::And(hn::And(lands, between(gridX, 0)), hn::And(between(gridY, 1), between(gridZ, 2)));
        }
        if (hasStates)
            lands = hn::AndNot(states.at(point) == whole(static_cast<int>(PointState::Discard)), lands);

        IntVector side = whole(static_cast<std::int32_t>(lens.smallest));
        if (!lens.allSmallest) {
            FloatVector sideAtUnitW = all(lens.sideAtUnitW);
            if (hasSpacings) {
                const FloatVector steps = hn::ConvertTo(Floats(), spacings.at(point));
                sideAtUnitW =
                    hn::IfThenElse(steps > all(0),
                                   hn::Min(steps * all(lens.sidePerStep), all(lens.widestSide)), sideAtUnitW);
            }
            // The mask keeps what is not a number, from a point at the eye, out of the slot's bits.
            side = whole(255) & truncated(hn::Clamp(hn::MulAdd(sideAtUnitW, perW, all(0.5F)),
                                                    all(lens.smallest), all(lens.largest)));
        }
        store(truncated(column) | hn::ShiftLeft<16>(truncated(row)), &chunk.place[point]);
        store(side | number, &chunk.detail[point]);
        store(hn::IfThenElseZero(lands, hn::BitCast(Ints(), lens.depth.at(x, y, z))), &chunk.depth[point]);
        number = number + whole(static_cast<std::int32_t>(lanes << 16));
        landed = landed - hn::VecFromMask(Ints(), lands);
    }
    chunk.thinned = false;
    store(whole(0), &chunk.depth[count]);
    return hn::GetLane(hn::SumOfLanes(Ints(), landed));
}

/// A float is above zero when its bits are, so this also tells what is behind the eye.
HWY_INLINE hn::Mask<Ints> landsAt(const Chunk& chunk, std::size_t point) {
    return load(&chunk.depth[point]) > whole(0);
}

void dropWhatIsOut(Chunk& chunk, const Label* labels) {
    const std::size_t count = chunk.count;
    std::copy_n(labels, count, reinterpret_cast<Label*>(chunk.paint.data()));
    std::size_t kept = 0;
    auto next = landsAt(chunk, 0);
    for (std::size_t point = 0; point < count; point += hn::Lanes(Ints())) {
        const auto lands = next;
        next = landsAt(chunk, point + hn::Lanes(Ints()));
        const Compressor compress(lands);
        const IntVector depth = load(&chunk.depth[point]), place = load(&chunk.place[point]),
                        detail = load(&chunk.detail[point]), paint = load(&chunk.paint[point]);
        store(compress(depth), &chunk.depth[kept]);
        store(compress(place), &chunk.place[kept]);
        store(compress(detail), &chunk.detail[kept]);
        store(compress(paint), &chunk.paint[kept]);
        kept += hn::CountTrue(Ints(), lands);
    }
    chunk.count = kept;
    chunk.thinned = true;
    store(whole(0), &chunk.depth[kept]);
}

HWY_INLINE hn::Mask<Ints> has(IntVector styles, std::uint32_t flag) {
    return hn::TestBit(styles, whole(static_cast<std::int32_t>(flag)));
}

/// Most points take their class's style. Those of an object with its own entry, or with a mark, are worked
/// out one by one. Returns all flags that any has.
Styles::Style lookUpStyles(Chunk& chunk, const Label* labels, std::uint32_t firstSlot, const DrawPlan& plan,
                           const Styles& styles, const DrawItem& item) {
    const Styles::Style* const table = styles.ofClasses();
    Styles::Style anyFlags = 0;
    // Plain loads beat a gather on most processors with AVX2.
#pragma GCC unroll 8
    for (std::size_t point = 0, count = chunk.count; point < count; ++point) {
        const Styles::Style style = table[classOf(labels[point])];
        chunk.paint[point] = static_cast<std::int32_t>(style);
        anyFlags |= style;
    }
    if (!item.marked && (anyFlags & Styles::ownEntries) == 0) return anyFlags;

    std::optional<Label> last;
    Palette::Entry entry = 0;
    for (std::size_t point = 0; point < chunk.count; ++point) {
        const std::uint32_t slot = firstSlot + (chunk.detail[point] >> 16);
        const PointState own = item.marked ? (*item.states)[slot] : PointState::Default;
        if (own == PointState::Default && (chunk.paint[point] & Styles::ownEntries) == 0) continue;
        if (last != item.labels->labels[slot])
            entry = plan.palette->of(last.emplace(item.labels->labels[slot]));
        chunk.paint[point] = static_cast<std::int32_t>(styles.of(entry, own, slot));
        anyFlags |= static_cast<Styles::Style>(chunk.paint[point]);
    }
    return anyFlags;
}

/// As mixed() does it.
HWY_INLINE IntVector mix(IntVector from, IntVector to, std::uint32_t share) {
    const hn::RebindToUnsigned<Ints> words;
    const auto blend = [&](std::uint32_t channels, std::uint32_t half) HWY_ATTR {
        const auto mask = hn::Set(words, channels);
        const auto weighted = (hn::BitCast(words, from) & mask) * hn::Set(words, 256 - share) +
                              (hn::BitCast(words, to) & mask) * hn::Set(words, share) + hn::Set(words, half);
        return hn::BitCast(Ints(), hn::ShiftRight<8>(weighted) & mask);
    };
    return blend(0xff00ff, 0x800080) | blend(0x00ff00, 0x008000);
}

/// Where on the base ramp the chunk's points from `point` on lie. They are at `slots` from `firstSlot`.
HWY_INLINE IntVector rampSteps(const Chunk& chunk, std::size_t point, IntVector slots,
                               std::uint32_t firstSlot, const Lens& lens, const NodeGeometry& geometry) {
    FloatVector value;
    if (lens.source == BaseSource::Intensity) {
        const std::uint16_t* const values = geometry.intensity() + firstSlot;
        const IntVector packed =
            chunk.thinned
                ? hn::GatherOffset(Ints(), reinterpret_cast<const std::int32_t*>(values), slots + slots)
                : hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint16_t, Floats>(), values + point));
        value = hn::BitCast(Floats(), hn::ShiftLeft<16>(packed));
    } else {
        const std::int32_t* const heights = geometry.axis(2) + firstSlot;
        value = hn::ConvertTo(
            Floats(), chunk.thinned ? hn::GatherIndex(Ints(), heights, slots) : load(heights + point));
    }
    const FloatVector ramp = hn::MulAdd(value, all(lens.rampPerUnit), all(lens.rampOffset));
    return truncated(hn::IfThenElseZero(ramp > all(0), hn::Min(ramp, all(255))));
}

/// Puts each point's whole colour in its style's colour bits.
void addBaseColours(Chunk& chunk, std::uint32_t firstSlot, const DrawPlan& plan, const Lens& lens,
                    const Styles& styles, const DrawItem& item) {
    const bool own = item.colours != nullptr;
    const auto* const table = reinterpret_cast<const std::int32_t*>(own ? item.colours->data() + firstSlot
                                                                        : plan.base.colours.data());
    // Lanes past the count hold anything.
    const IntVector lastPlace = whole(static_cast<std::int32_t>(item.geometry->points() - 1 - firstSlot));
    const std::uint32_t share = styles.tintShare();
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const IntVector style = load(&chunk.paint[point]);
        const auto plain = has(style, Styles::base), tinted = has(style, Styles::tinted);
        if (hn::AllFalse(Ints(), hn::Or(plain, tinted))) continue;
        const IntVector slots =
            hn::Clamp(hn::ShiftRight<16>(load(&chunk.detail[point])), whole(0), lastPlace);
        const IntVector base = hn::GatherIndex(
            Ints(), table, own ? slots : rampSteps(chunk, point, slots, firstSlot, lens, *item.geometry));
        IntVector painted = hn::IfThenElse(plain, style | base, style);
        if (!hn::AllFalse(Ints(), tinted))
            painted =
                hn::IfThenElse(tinted, hn::AndNot(whole(0xffffff), style) | mix(base, style, share), painted);
        store(painted, &chunk.paint[point]);
    }
}

void light(Chunk& chunk, std::uint32_t firstSlot, const DrawPlan& plan, const DrawItem& item,
           const Lighting& lighting) {
    const Camera& camera = plan.view.camera;
    const std::span<const std::uint32_t> normals = item.normals->as<std::uint32_t>();
    for (std::size_t point = 0; point < chunk.count; ++point) {
        const std::uint32_t slot = firstSlot + (chunk.detail[point] >> 16);
        const auto style = static_cast<Styles::Style>(chunk.paint[point]);
        const Vec3 sight =
            camera.orthographic ? plan.projection.depth.normal : item.geometry->position(slot) - camera.eye;
        chunk.paint[point] = static_cast<std::int32_t>(
            (style & ~Rgb{0xffffff}) | lighting.lit(style & 0xffffff, unpackNormal(normals[slot]), sight));
    }
}

/// The shape of a square that is one pixel.
constexpr std::int32_t dot = 1 | 1 << 8;

/// Where a point that has no row in the band is drawn, which spares drawing a branch. Nothing reads it.
std::int32_t spareCorner(const Layer& layer, Band band) {
    return static_cast<std::int32_t>(band.top * layer.stride - Layer::sideMargin);
}

HWY_INLINE void storePixels(Chunk& chunk, std::size_t point, IntVector style) {
    const hn::RebindToUnsigned<Ints> words;
    hn::StoreInterleaved2(hn::BitCast(words, style & whole(0xffffff)),
                          hn::BitCast(words, load(&chunk.depth[point])), words,
                          reinterpret_cast<std::uint32_t*>(&chunk.pixels[point]));
}

void placeSquares(Chunk& chunk, const DrawPlan& plan, Band band, const LayerPair& layers) {
    const IntVector stride = whole(static_cast<std::int32_t>(layers[0].stride));
    const IntVector fadedOffset =
        whole(layers[1].origin ? static_cast<std::int32_t>(layers[1].origin - layers[0].origin) : 0);
    const IntVector highlightBy = whole(growthOf(highlightGrowth, plan.view.display));
    const IntVector missedBy = whole(growthOf(missedGrowth, plan.view.display));
    const IntVector shrinkBy = whole(smallestSide(plan) - 1);
    const IntVector shiftBy = whole(1 + smallestSide(plan) / 2 * 2);
    const IntVector spare = hn::Iota(Ints(), spareCorner(layers[0], band));
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const IntVector place = load(&chunk.place[point]), style = load(&chunk.paint[point]);
        const IntVector side = (load(&chunk.detail[point]) & whole(255)) +
                               hn::IfThenElseZero(has(style, Styles::highlighted), highlightBy) +
                               hn::IfThenElseZero(has(style, Styles::missed), missedBy);
        const IntVector left = hn::ShiftRight<1>((place & whole(0xffff)) + (shiftBy - side));
        const IntVector top = hn::ShiftRight<1>(hn::ShiftRight<16>(place) + (shiftBy - side));
        const IntVector columns = side - shrinkBy, firstRow = hn::Max(top, whole(band.top));
        const IntVector rows = hn::Min(top + columns, whole(band.bottom)) - firstRow;
        const auto drawn =
            hn::AndNot(has(style, Styles::notDrawn), hn::And(landsAt(chunk, point), rows > whole(0)));
        const IntVector corner =
            firstRow * stride + left + hn::IfThenElseZero(has(style, Styles::faded), fadedOffset);
        const IntVector shape = columns | hn::ShiftLeft<8>(rows) | hn::ShiftLeft<16>(firstRow - top);
        store(hn::IfThenElse(drawn, corner, spare), &chunk.place[point]);
        store(hn::IfThenElse(drawn, shape, whole(dot)), &chunk.detail[point]);
        storePixels(chunk, point, style);
    }
}

/// As placeSquares(), for opaque points that all have the smallest side. It leaves out their shapes.
void placeDots(Chunk& chunk, const DrawPlan& plan, Band band, const Layer& layer) {
    const IntVector stride = whole(static_cast<std::int32_t>(layer.stride));
    const IntVector shiftBy = whole(smallestSide(plan) % 2 == 0 ? 0x10001 : 0);
    const IntVector spare = hn::Iota(Ints(), spareCorner(layer, band));
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const auto place = hn::BitCast(hn::RebindToUnsigned<Ints>(), load(&chunk.place[point]) + shiftBy);
        const IntVector left = hn::BitCast(Ints(), hn::ShiftRight<1>(place)) & whole(0x7fff);
        const IntVector top = hn::BitCast(Ints(), hn::ShiftRight<17>(place));
        const auto inBand = hn::And(top > whole(band.top - 1), top < whole(band.bottom));
        store(hn::IfThenElse(hn::And(landsAt(chunk, point), inBand), top * stride + left, spare),
              &chunk.place[point]);
        storePixels(chunk, point, load(&chunk.paint[point]));
    }
}

void drawDisc(double* corner, std::int32_t shape, double pixel, std::ptrdiff_t stride) {
    const hn::CappedTag<double, 4> doubles;
    const int lanes = static_cast<int>(hn::Lanes(doubles));
    const int side = shape & 255;
    const auto values = hn::Set(doubles, pixel);
    for (int row = shape >> 16, end = row + (shape >> 8 & 255); row < end; ++row, corner += stride) {
        const int inset = discInsets[side][row];
        double* place = corner + inset;
        int left = side - 2 * inset;
        for (; left >= lanes; left -= lanes, place += lanes)
            hn::StoreU(hn::Min(hn::LoadU(doubles, place), values), doubles, place);
        for (; left > 0; --left, ++place) *place = std::min(*place, pixel);
    }
}

HWY_INLINE void drawSquare(double* corner, std::int32_t shape, double pixel, std::ptrdiff_t stride,
                           bool round) {
    // A smaller disc fills its square.
    if (round && (shape & 255) > 3) return drawDisc(corner, shape, pixel, stride);
    const hn::CappedTag<double, 4> doubles;
    const int lanes = static_cast<int>(hn::Lanes(doubles));
    for (int column = 0, side = shape & 255; column < side; column += lanes) {
        const auto values = hn::IfThenElse(hn::FirstN(doubles, std::min(lanes, side - column)),
                                           hn::Set(doubles, pixel), hn::Set(doubles, infinity));
        double* place = corner + column;
        for (int rows = shape >> 8 & 255; rows > 0; --rows, place += stride)
            hn::StoreU(hn::Min(hn::LoadU(doubles, place), values), doubles, place);
    }
}

void drawSquares(Chunk& chunk, const Layer layer, Band band, bool onlyDots, bool round) {
    constexpr std::size_t group = 8;
    const std::size_t count = chunk.count;
    std::fill_n(&chunk.place[count], prefetchedSquares + group, spareCorner(layer, band));
    std::fill_n(&chunk.detail[count], group, dot);
    for (std::size_t point = 0; point < prefetchedSquares; ++point)
        __builtin_prefetch(layer.origin + chunk.place[point]);
    const hn::CappedTag<std::int32_t, group> shapes;
    for (std::size_t first = 0; first < count; first += group) {
        // All places are read before any pixel is written. Where the processor is set not to guess whether a
        // load follows a store, as in most virtual machines, each point would else wait for the one before.
        std::array<double*, group> corners;
#pragma GCC unroll 8
        for (std::size_t point = 0; point < group; ++point) {
            __builtin_prefetch(layer.origin + chunk.place[first + point + prefetchedSquares]);
            corners[point] = layer.origin + chunk.place[first + point];
        }
        bool dots = true;
        for (std::size_t point = 0; !onlyDots && point < group; point += hn::Lanes(shapes))
            dots &=
                hn::AllTrue(shapes, hn::LoadU(shapes, &chunk.detail[first + point]) == hn::Set(shapes, dot));
        if (dots) {
#pragma GCC unroll 8
            for (std::size_t point = 0; point < group; ++point)
                *corners[point] = std::min(*corners[point], chunk.pixels[first + point]);
            continue;
        }
        for (std::size_t point = first; point < first + group; ++point)
            drawSquare(layer.origin + chunk.place[point], chunk.detail[point], chunk.pixels[point],
                       layer.stride, round);
    }
}

void splatItemKernel(const DrawPlan& plan, const Styles& styles, const DrawItem& item, Band band,
                     const LayerPair& layers) {
    const NodeGeometry& geometry = *item.geometry;
    Lens lens(plan, item, band, plan.projection.inGrid(geometry.origin(), geometry.step()));
    // Zeroed once, since a vector may take in values past the count.
    thread_local Chunk scratch{};
    Chunk& chunk = scratch;
    const auto drawRange = [&](SlotRange range) HWY_ATTR {
        for (std::uint32_t begin = range.begin; begin < range.end; begin += chunkPoints) {
            const SlotRange part{begin, std::min(begin + chunkPoints, range.end)};
            const std::uint32_t landed = project(item, part, lens, chunk);
            if (landed == 0) continue;
            const Label* labels = &item.labels->labels[begin];
            // A few points that are out cost less to carry along than to drop.
            if (4 * landed < 3 * part.size()) {
                dropWhatIsOut(chunk, labels);
                labels = reinterpret_cast<const Label*>(chunk.paint.data());
            }
            const Styles::Style flags = lookUpStyles(chunk, labels, begin, plan, styles, item);
            if ((flags & (Styles::base | Styles::tinted)) != 0)
                addBaseColours(chunk, begin, plan, lens, styles, item);
            if (item.normals) light(chunk, begin, plan, item, Lighting(plan.projection));
            constexpr Styles::Style unusual =
                Styles::highlighted | Styles::missed | Styles::faded | Styles::notDrawn;
            const bool onlyDots = lens.allSmallest && (flags & unusual) == 0;
            if (onlyDots) {
                placeDots(chunk, plan, band, layers[0]);
            } else {
                placeSquares(chunk, plan, band, layers);
            }
            drawSquares(chunk, layers[0], band, onlyDots, plan.view.display.solid);
        }
    };
    for (const SlotRange& range : item.ranges) {
        if (lens.source != BaseSource::Scan) {
            drawRange(range);
            continue;
        }
        for (const ScanRun& run : item.labels->runs) {
            lens.rampPerUnit = 0;
            lens.rampOffset = static_cast<float>((run.scan - plan.base.low) * plan.base.perUnit);
            drawRange({std::max(range.begin, run.range.begin), std::min(range.end, run.range.end)});
        }
    }
}

}  // namespace
}  // namespace stipple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stipple {

HWY_EXPORT(splatItemKernel);

void splatItem(const DrawPlan& plan, const Styles& styles, const DrawItem& item, Band band,
               const LayerPair& layers) {
    HWY_DYNAMIC_DISPATCH(splatItemKernel)(plan, styles, item, band, layers);
}

}  // namespace stipple
#endif
