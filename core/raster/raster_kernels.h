#pragma once

// The vector kernels of the CPU back end. They use the widest instructions of the machine.

#include <array>
#include <cstddef>
#include <cstdint>

#include "core/colouring/styles.h"
#include "core/raster/plan.h"

namespace stipple {

/// A depth-and-colour buffer. A pixel holds a float's bits above 0xRRGGBB, and is read as a double: positive
/// doubles order as their bits do, so one minimum is the depth test and the write.
///
/// Each square is drawn smaller by smallestSide() - 1 about its middle, which makes most a single pixel.
/// Shading widens them all again at once.
struct Layer {
    /// Pixels of padding on each side, so that no square needs clipping there.
    static constexpr int sideMargin = 80;
    static constexpr int largestSquare = 96;
    static constexpr std::uint64_t emptyPixel = std::uint64_t{0x7f800000} << 32;

    /// Pixel (0,0). Null for a layer that is not in use.
    double* origin = nullptr;
    std::ptrdiff_t stride = 0;
};

/// The opaque layer, then the faded one, in one block of memory.
using LayerPair = std::array<Layer, 2>;

/// Rows from top up to bottom.
struct Band {
    int top = 0;
    int bottom = 0;
};

/// Columns from left up to right.
struct ColumnRange {
    int left = 0;
    int right = 0;
};

inline int smallestSide(const DrawPlan& plan) {
    return std::min(plan.smallestPoint, Layer::largestSquare);
}

/// The middle of a square with an even side may round to the row below the picture.
inline int rowsOfLayer(const DrawPlan& plan) {
    return plan.projection.height + 1;
}

/// What a layer's margin has room for.
inline constexpr int largestGrowth = 32;

/// One of palette.h's growths in device pixels.
inline int growthOf(int logical, const Display& display) {
    return static_cast<int>(std::min(std::lround(logical * display.pixelRatio), long{largestGrowth}));
}

/// Draws the part of an item that falls in the band.
void splatItem(const DrawPlan& plan, const Styles& styles, const DrawItem& item, Band band,
               const LayerPair& layers);

/// Widens, lights and blends those rows and columns into `pixels`, which is the whole picture. The rest of
/// the rows becomes background, so no square may reach there. `props` is what drawProps() gives, or null.
void shadeBand(const DrawPlan& plan, const LayerPair& layers, const double* props, Band band,
               ColumnRange columns, std::uint32_t* pixels);

}  // namespace stipple
