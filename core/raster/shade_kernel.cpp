#include "core/raster/raster_kernels.h"

#include <algorithm>
#include <bit>
#include <vector>
#include "core/select/vector_targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/raster/shade_kernel.cpp"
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

using Words = hn::RebindToUnsigned<Floats>;

HWY_INLINE FloatVector loadPixels(const double* pixels, IntVector& colours) {
    hn::Vec<Words> low, high;
    hn::LoadInterleaved2(Words(), reinterpret_cast<const std::uint32_t*>(pixels), low, high);
    colours = hn::BitCast(Ints(), low);
    return hn::BitCast(Floats(), high);
}

struct Lamp {
    static constexpr int longestReach = 8;

    bool on;
    bool perspective;
    int reach;
    /// Turns a difference in depth into a slope, where w is 1.
    float slopePerDepth;
    std::int32_t background;
};

/// The factor by which eye-dome lighting darkens the points at `pixels`.
HWY_INLINE FloatVector lighting(const Lamp& lamp, const double* pixels, std::ptrdiff_t stride,
                                FloatVector depth) {
    if (!lamp.on) return all(1);
    FloatVector sum = all(0);
    IntVector unused;
    for (const std::ptrdiff_t offset : {std::ptrdiff_t{-1}, std::ptrdiff_t{1}, -stride, stride}) {
        sum = sum + (depth - hn::Min(depth, loadPixels(pixels + offset * lamp.reach, unused)));
    }
    const FloatVector half = all(eyeDomeHalfSlope / lamp.slopePerDepth) * (lamp.perspective ? depth : all(1));
    return all(1) - all(eyeDomeStrength) * sum / (sum + half);
}

template <int shift>
HWY_INLINE FloatVector channelOf(IntVector colours) {
    return hn::ConvertTo(Floats(), hn::ShiftRight<shift>(colours) & hn::Set(Ints(), 255));
}

/// first * firstWeight + second * secondWeight, for one channel.
template <int shift>
HWY_INLINE IntVector blend(IntVector first, FloatVector firstWeight, IntVector second,
                           FloatVector secondWeight) {
    const FloatVector value = hn::MulAdd(channelOf<shift>(first), firstWeight,
                                         hn::MulAdd(channelOf<shift>(second), secondWeight, all(0.5F)));
    return hn::ShiftLeft<shift>(hn::ConvertTo(Ints(), value));
}

HWY_INLINE IntVector shadePixels(const Lamp& lamp, const LayerPair& layers, std::ptrdiff_t offset) {
    const FloatVector nothing = all(std::numeric_limits<float>::infinity());
    const IntVector background = hn::Set(Ints(), lamp.background);
    IntVector colours;
    IntVector fadedColours = background;
    const FloatVector depth = loadPixels(layers[0].origin + offset, colours);
    const FloatVector fadedDepth =
        layers[1].origin ? loadPixels(layers[1].origin + offset, fadedColours) : nothing;
    const auto opaque = depth < nothing;
    const auto faded = fadedDepth < depth;
    if (hn::AllFalse(Floats(), hn::Or(opaque, faded))) return background;

    colours = hn::IfThenElse(hn::RebindMask(Ints(), opaque), colours, background);
    FloatVector weight =
        hn::IfThenElse(opaque, lighting(lamp, layers[0].origin + offset, layers[0].stride, depth), all(1));
    FloatVector fadedWeight = all(0);
    if (!hn::AllFalse(Floats(), faded)) {
        weight = hn::IfThenElse(faded, weight * all(1 - fadeOpacity), weight);
        fadedWeight = hn::IfThenElseZero(faded, all(fadeOpacity) * lighting(lamp, layers[1].origin + offset,
                                                                            layers[1].stride, fadedDepth));
    }
    return blend<0>(colours, weight, fadedColours, fadedWeight) |
           blend<8>(colours, weight, fadedColours, fadedWeight) |
           blend<16>(colours, weight, fadedColours, fadedWeight);
}

/// Widens what a layer holds to whole squares, for the rows of `band`, whose first becomes row 0 of
/// `widened`. A depth test is a minimum, so taking the minimum over a square here equals drawing every point
/// that much larger.
void widen(const Layer& layer, const DrawPlan& plan, Band band, ColumnRange range, const Layer& widened,
           std::span<double> columns) {
    const hn::ScalableTag<double> doubles;
    const auto lanes = static_cast<std::ptrdiff_t>(hn::Lanes(doubles));
    const int side = smallestSide(plan);
    const int before = side - 1 - side / 2;
    const auto [left, right] = range;
    const auto minimumOver = [&](const double* values, std::ptrdiff_t step, int count) HWY_ATTR {
        auto least = hn::Set(doubles, std::bit_cast<double>(Layer::emptyPixel));
        for (; count > 0; --count, values += step) least = hn::Min(least, hn::LoadU(doubles, values));
        return least;
    };
    for (int row = band.top; row < band.bottom; ++row) {
        const int firstRow = std::max(row - before, 0);
        const bool onScreen = row >= 0 && row < plan.projection.height;
        const int rows = onScreen ? std::min(row - before + side, rowsOfLayer(plan)) - firstRow : 0;
        const double* const above = layer.origin + (onScreen ? firstRow : 0) * layer.stride - before;
        for (std::ptrdiff_t column = left; column < right + side; column += lanes)
            hn::StoreU(minimumOver(above + column, layer.stride, rows), doubles, &columns[column]);
        double* const out = widened.origin + (row - band.top) * widened.stride;
        for (std::ptrdiff_t column = left; column < right; column += lanes)
            hn::StoreU(minimumOver(&columns[column], 1, side), doubles, out + column);
        std::fill_n(out + left - Lamp::longestReach, Lamp::longestReach,
                    std::bit_cast<double>(Layer::emptyPixel));
        std::fill_n(out + right, Lamp::longestReach, std::bit_cast<double>(Layer::emptyPixel));
    }
}

void shadeBandKernel(const DrawPlan& plan, const LayerPair& drawn, const double* props, Band band,
                     ColumnRange range, std::uint32_t* pixels) {
    const int reach =
        std::clamp(static_cast<int>(std::lround(plan.view.display.pixelRatio)), 1, Lamp::longestReach);
    const Lamp lamp{plan.view.display.eyeDome, !plan.view.camera.orthographic, reach,
                    static_cast<float>(plan.projection.scale / reach),
                    static_cast<std::int32_t>(plan.view.display.background)};
    const Band lit{band.top - reach, band.bottom + reach};
    const std::ptrdiff_t stride = drawn[0].stride;
    const std::ptrdiff_t layerSize = (lit.bottom - lit.top) * stride;
    thread_local std::vector<double> room;
    room.resize(std::max<std::size_t>(room.size(), 2 * layerSize + stride));
    LayerPair layers;
    for (std::size_t layer = 0; layer < layers.size() && drawn[layer].origin != nullptr; ++layer) {
        layers[layer] = {&room[stride + layer * layerSize + Layer::sideMargin], stride};
        widen(drawn[layer], plan, lit, range, layers[layer], std::span(room).first(stride));
    }

    const int width = plan.projection.width;
    for (int row = std::max(lit.top, 0); props && row < std::min(lit.bottom, plan.projection.height); ++row) {
        double* const points = layers[0].origin + (row - lit.top) * stride;
        std::transform(points, points + width, props + std::ptrdiff_t{row} * width, points,
                       [](double point, double prop) { return std::min(point, prop); });
    }
    const int lanes = static_cast<int>(hn::Lanes(Floats()));
    const auto alpha = hn::Set(Words(), 0xff000000);
    for (int row = band.top; row < band.bottom; ++row) {
        std::uint32_t* const out = pixels + std::ptrdiff_t{row} * width;
        std::fill(out, out + range.left, 0xff000000 | lamp.background);
        std::fill(out + range.right, out + width, 0xff000000 | lamp.background);
        for (int column = range.left; column < range.right; column += lanes) {
            const auto shaded =
                hn::BitCast(Words(), shadePixels(lamp, layers, (row - lit.top) * stride + column)) | alpha;
            if (column + lanes <= range.right) {
                hn::StoreU(shaded, Words(), out + column);
            } else {
                std::array<std::uint32_t, hn::MaxLanes(Floats())> last;
                hn::StoreU(shaded, Words(), last.data());
                std::copy_n(last.begin(), range.right - column, out + column);
            }
        }
    }
}

}  // namespace
}  // namespace stipple::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace stipple {

HWY_EXPORT(shadeBandKernel);

void shadeBand(const DrawPlan& plan, const LayerPair& layers, const double* props, Band band,
               ColumnRange columns, std::uint32_t* pixels) {
    HWY_DYNAMIC_DISPATCH(shadeBandKernel)(plan, layers, props, band, columns, pixels);
}

}  // namespace stipple
#endif
