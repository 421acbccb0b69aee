#include "core/raster/raster_kernels.h"

#include <algorithm>
#include <bit>

#include "core/columns/surface_columns.h"
#include "core/raster/lighting.h"
#include "core/raster/splat_tables.h"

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

using Column = std::array<std::int32_t, chunkPoints + hn::MaxLanes(Floats()) + prefetchedSquares>;

/// Points on their way through the passes below. Apart, most of those are vector code, and the last knows its
/// pixels early enough to fetch them ahead.
struct Chunk {
    std::size_t count;
    /// Column and row in half pixels, 16 bits each. Then the offset of the square's first pixel from the
    /// opaque layer's.
    Column place;
    /// The bits of a float; 0 for a point that is out.
    Column depth;
    /// From the low bits up: the step on the base ramp (8 bits), the side (8) and the slot in the chunk.
    /// Then the square's columns, its rows in the band and its rows above the band, 8 bits each.
    Column detail;
    /// The label, then its Style, then the point's colour.
    Column paint;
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
    bool clipped;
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

void project(const DrawItem& item, SlotRange range, const Lens& shared, Chunk& chunk) {
    const NodeGeometry& geometry = *item.geometry;
    const Label* const labels = item.labels->labels.data();
    const Rgb* const colours = item.colours ? item.colours->data() : nullptr;
    const bool hasStates = item.states != nullptr, hasSpacings = item.spacings != nullptr;
    thread_local ByteChunk stateChunk, spacingChunk;
    ByteChunk &states = stateChunk, &spacings = spacingChunk;
    if (hasStates) states.take(item.states->data(), range);
    if (hasSpacings) spacings.take(item.spacings->bytes().data(), range);
    // A copy, which the compiler can see that no store below changes.
    const Lens lens = shared;
    const std::uint32_t lastSlot = geometry.points() - 1;
    const std::array columns{geometry.axis(0), geometry.axis(1), geometry.axis(2)};
    const std::uint16_t* const intensities = geometry.intensity();
    const std::uint32_t lanes = hn::Lanes(Floats());
    chunk.count = range.size();
    for (std::uint32_t point = 0; point < range.size(); point += lanes) {
        const std::uint32_t slot = range.begin + point;
        // Nodes are too short for the processor's own prefetching to get going.
        const std::uint32_t ahead = std::min(slot + chunkPoints / 2, lastSlot);
        for (const std::int32_t* column : columns) __builtin_prefetch(column + ahead);
        __builtin_prefetch(intensities + ahead);
        __builtin_prefetch(labels + slot);
        if (colours != nullptr) __builtin_prefetch(colours + slot);
        const IntVector gridX = load(columns[0] + slot), gridY = load(columns[1] + slot),
                        gridZ = load(columns[2] + slot);
        const FloatVector x = hn::ConvertTo(Floats(), gridX), y = hn::ConvertTo(Floats(), gridY),
                          z = hn::ConvertTo(Floats(), gridZ);
        const FloatVector perW = all(1) / lens.w.at(x, y, z);
        const FloatVector column = lens.x.at(x, y, z) * perW, row = lens.y.at(x, y, z) * perW;
        const IntVector number = hn::Iota(Ints(), 0) + whole(static_cast<std::int32_t>(point));
        auto lands =
            hn::And(hn::RebindMask(Ints(), hn::And(hn::And(row >= all(lens.top), row < all(lens.bottom)),
                                                   hn::And(column >= all(0), column < all(lens.width)))),
                    number < whole(static_cast<std::int32_t>(range.size())));
        if (lens.clipped) {
            const auto between = [&](IntVector value, int axis) HWY_ATTR {
                return hn::And(value > whole(lens.below[axis]), value < whole(lens.above[axis]));
            };
            lands = hn::And(hn::And(lands, between(gridX, 0)), hn::And(between(gridY, 1), between(gridZ, 2)));
        }
        if (hasStates)
            lands = hn::AndNot(states.at(point) == whole(static_cast<int>(PointState::Discard)), lands);

        const auto packed =
            hn::PromoteTo(Ints(), hn::LoadU(hn::Rebind<std::uint16_t, Floats>(), intensities + slot));
        const FloatVector value =
            lens.source == BaseSource::Intensity ? hn::BitCast(Floats(), hn::ShiftLeft<16>(packed)) : z;
        const FloatVector ramp = hn::MulAdd(value, all(lens.rampPerUnit), all(lens.rampOffset));
        const IntVector step =
            hn::ConvertTo(Ints(), hn::IfThenElseZero(ramp > all(0), hn::Min(ramp, all(255))));
        FloatVector sideAtUnitW = all(lens.sideAtUnitW);
        if (hasSpacings) {
            const FloatVector steps = hn::ConvertTo(Floats(), spacings.at(point));
            sideAtUnitW = hn::IfThenElse(
                steps > all(0), hn::Min(steps * all(lens.sidePerStep), all(lens.widestSide)), sideAtUnitW);
        }
        const IntVector side = hn::ConvertTo(Ints(), hn::Clamp(hn::MulAdd(sideAtUnitW, perW, all(0.5F)),
                                                               all(lens.smallest), all(lens.largest)));
        store(hn::ConvertTo(Ints(), column) | hn::ShiftLeft<16>(hn::ConvertTo(Ints(), row)),
              &chunk.place[point]);
        store(step | hn::ShiftLeft<8>(side) | hn::ShiftLeft<16>(number), &chunk.detail[point]);
        store(hn::IfThenElseZero(lands, hn::BitCast(Ints(), lens.depth.at(x, y, z))), &chunk.depth[point]);
    }
}

#if HWY_TARGET == HWY_AVX2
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
class Compressor {
public:
    HWY_INLINE explicit Compressor(hn::Mask<Ints> kept) : kept_(kept) {}
    HWY_INLINE IntVector operator()(IntVector values) const { return hn::Compress(values, kept_); }

private:
    hn::Mask<Ints> kept_;
};
#endif

/// A float is above zero when its bits are, so this also drops what is behind the eye.
void dropWhatIsOut(Chunk& chunk, const Label* labels) {
    const std::size_t count = chunk.count;
    std::copy_n(labels, count, reinterpret_cast<Label*>(chunk.paint.data()));
    std::size_t kept = 0;
    for (std::size_t point = 0; point < count; point += hn::Lanes(Ints())) {
        const auto lands = load(&chunk.depth[point]) > whole(0);
        if (hn::AllFalse(Ints(), lands)) continue;
        if (kept == point && hn::AllTrue(Ints(), lands)) {
            kept += hn::Lanes(Ints());
            continue;
        }
        const Compressor compress(lands);
        for (Column* column : {&chunk.depth, &chunk.place, &chunk.detail, &chunk.paint})
            store(compress(load(&(*column)[point])), &(*column)[kept]);
        kept += hn::CountTrue(Ints(), lands);
    }
    chunk.count = kept;
}

HWY_INLINE hn::Mask<Ints> has(IntVector styles, std::uint32_t flag) {
    return hn::TestBit(styles, whole(static_cast<std::int32_t>(flag)));
}

/// Most points take their class's style. Those of an object with its own entry, or with a mark, are worked
/// out one by one.
void lookUpStyles(Chunk& chunk, std::uint32_t firstSlot, const DrawPlan& plan, const Styles& styles,
                  const DrawItem& item) {
    const auto* const table = reinterpret_cast<const std::int32_t*>(styles.ofClasses());
    IntVector anyFlags = whole(0);
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const IntVector classes = load(&chunk.paint[point]) & whole(0xffff);
        const std::int32_t first = chunk.paint[point] & 0xffff;
        const IntVector found = hn::AllTrue(Ints(), classes == whole(first))
                                    ? whole(table[first])
                                    : hn::GatherIndex(Ints(), table, classes);
        anyFlags = anyFlags | found;
        store(found, &chunk.paint[point]);
    }
    if (!item.marked && hn::AllFalse(Ints(), has(anyFlags, Styles::ownEntries))) return;

    std::optional<Label> last;
    Palette::Entry entry = 0;
    for (std::size_t point = 0; point < chunk.count; ++point) {
        const std::uint32_t slot = firstSlot + (chunk.detail[point] >> 16);
        const PointState own = item.marked ? (*item.states)[slot] : PointState::Default;
        if (own == PointState::Default && (chunk.paint[point] & Styles::ownEntries) == 0) continue;
        if (last != item.labels->labels[slot])
            entry = plan.palette->of(last.emplace(item.labels->labels[slot]));
        chunk.paint[point] = static_cast<std::int32_t>(styles.of(entry, own, slot));
    }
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

/// Puts each point's whole colour in its style's colour bits.
void addBaseColours(Chunk& chunk, std::uint32_t firstSlot, const DrawPlan& plan, const Styles& styles,
                    const DrawItem& item) {
    const bool own = item.colours != nullptr;
    const auto* const table = reinterpret_cast<const std::int32_t*>(own ? item.colours->data() + firstSlot
                                                                        : plan.base.colours.data());
    // Lanes past the count hold anything.
    const IntVector lastPlace = whole(static_cast<std::int32_t>(item.geometry->points() - 1 - firstSlot));
    const std::uint32_t share = styles.tintShare();
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const IntVector style = load(&chunk.paint[point]), detail = load(&chunk.detail[point]);
        const auto plain = has(style, Styles::base), tinted = has(style, Styles::tinted);
        if (hn::AllFalse(Ints(), hn::Or(plain, tinted))) continue;
        const IntVector base = hn::GatherIndex(
            Ints(), table,
            own ? hn::Clamp(hn::ShiftRight<16>(detail), whole(0), lastPlace) : detail & whole(255));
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

void placeSquares(Chunk& chunk, const DrawPlan& plan, Band band, const LayerPair& layers) {
    const IntVector stride = whole(static_cast<std::int32_t>(layers[0].stride));
    const IntVector fadedOffset =
        whole(layers[1].origin ? static_cast<std::int32_t>(layers[1].origin - layers[0].origin) : 0);
    const IntVector highlightBy = whole(growthOf(highlightGrowth, plan.view.display));
    const IntVector missedBy = whole(growthOf(missedGrowth, plan.view.display));
    const IntVector shrinkBy = whole(smallestSide(plan) - 1);
    const IntVector shiftBy = whole(smallestSide(plan) / 2);
    for (std::size_t point = 0, count = chunk.count; point < count; point += hn::Lanes(Ints())) {
        const IntVector place = load(&chunk.place[point]), style = load(&chunk.paint[point]),
                        detail = load(&chunk.detail[point]);
        const IntVector side = (hn::ShiftRight<8>(detail) & whole(255)) +
                               hn::IfThenElseZero(has(style, Styles::highlighted), highlightBy) +
                               hn::IfThenElseZero(has(style, Styles::missed), missedBy);
        const IntVector left = hn::ShiftRight<1>((place & whole(0xffff)) - side + whole(1)) + shiftBy;
        const IntVector top = hn::ShiftRight<1>(hn::ShiftRight<16>(place) - side + whole(1)) + shiftBy;
        const IntVector firstRow = hn::Clamp(top, whole(band.top), whole(band.bottom));
        const IntVector rows = hn::IfThenZeroElse(
            has(style, Styles::notDrawn),
            hn::Max(hn::Min(top + side - shrinkBy, whole(band.bottom)) - firstRow, whole(0)));
        store(firstRow * stride + left + hn::IfThenElseZero(has(style, Styles::faded), fadedOffset),
              &chunk.place[point]);
        store((side - shrinkBy) | hn::ShiftLeft<8>(rows) | hn::ShiftLeft<16>(firstRow - top),
              &chunk.detail[point]);
        store(style & whole(0xffffff), &chunk.paint[point]);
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

void drawSquares(Chunk& chunk, const Layer layer, bool round) {
    const hn::CappedTag<double, 4> doubles;
    const int lanes = static_cast<int>(hn::Lanes(doubles));
    std::fill_n(&chunk.place[chunk.count], prefetchedSquares, 0);
    for (std::size_t point = 0; point < prefetchedSquares; ++point)
        __builtin_prefetch(layer.origin + chunk.place[point]);
    for (std::size_t point = 0, count = chunk.count; point < count; ++point) {
        double* const corner = layer.origin + chunk.place[point];
        __builtin_prefetch(layer.origin + chunk.place[point + prefetchedSquares]);
        const auto pixel = std::bit_cast<double>(std::int64_t{chunk.depth[point]} << 32 | chunk.paint[point]);
        const std::int32_t shape = chunk.detail[point];
        if (HWY_LIKELY(shape == (1 | 1 << 8))) {
            *corner = *corner < pixel ? *corner : pixel;
            continue;
        }
        // A smaller disc fills its square.
        if (round && (shape & 255) > 3) {
            drawDisc(corner, shape, pixel, layer.stride);
            continue;
        }
        for (int column = 0, side = shape & 255; column < side; column += lanes) {
            const auto values = hn::IfThenElse(hn::FirstN(doubles, std::min(lanes, side - column)),
                                               hn::Set(doubles, pixel), hn::Set(doubles, infinity));
            double* place = corner + column;
            for (int rows = shape >> 8 & 255; rows > 0; --rows, place += layer.stride)
                hn::StoreU(hn::Min(hn::LoadU(doubles, place), values), doubles, place);
        }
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
            project(item, {begin, std::min(begin + chunkPoints, range.end)}, lens, chunk);
            dropWhatIsOut(chunk, &item.labels->labels[begin]);
            lookUpStyles(chunk, begin, plan, styles, item);
            addBaseColours(chunk, begin, plan, styles, item);
            if (item.normals) light(chunk, begin, plan, item, Lighting(plan.projection));
            placeSquares(chunk, plan, band, layers);
            drawSquares(chunk, layers[0], plan.view.display.solid);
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
