#pragma once

#include <cstdint>
#include <vector>

#include "core/select/region.h"
#include "core/select/shape.h"

namespace stipple {

/// Columns from left up to right, and rows from top up to bottom.
struct PixelRect {
    int left = 0, top = 0, right = 0, bottom = 0;

    int width() const { return right - left; }
    int height() const { return bottom - top; }
    bool empty() const { return right <= left || bottom <= top; }
    PixelRect grown(int margin) const {
        return {left - margin, top - margin, right + margin, bottom + margin};
    }
    /// The column and row of its pixel that is nearest to a position.
    std::array<int, 2> nearestTo(const Pixel& position) const {
        return {left + static_cast<int>(std::clamp<double>(position.x - left, 0, width() - 1)),
                top + static_cast<int>(std::clamp<double>(position.y - top, 0, height() - 1))};
    }
};

/// A shape rasterised once, offscreen, with a summed-area table to rule on whole rectangles.
class ScreenMask {
public:
    /// Both throw Error for a shape past the limits.
    ScreenMask(const Outline& outline, int screenWidth, int screenHeight);
    ScreenMask(const Brush& brush, int screenWidth, int screenHeight);

    /// The part of the screen that the shape can touch.
    const PixelRect& rect() const { return rect_; }
    /// One byte, 0 or 1, for each pixel of rect(), row by row, and then one more that is 0.
    const std::uint8_t* pixels() const { return pixels_.data(); }
    /// Of the pixels that the continuous positions from `low` to `high` fall in.
    Overlap overlap(const Pixel& low, const Pixel& high) const;

private:
    void allocate(const std::vector<Pixel>& vertices, double margin, int screenWidth, int screenHeight);
    std::uint8_t* row(int y) { return pixels_.data() + std::ptrdiff_t{y - rect_.top} * rect_.width(); }
    void fillOutline(const std::vector<Pixel>& vertices);
    void fillStroke(const Pixel& from, const Pixel& to, double radius);
    void sumCells();

    PixelRect rect_;
    std::vector<std::uint8_t> pixels_;
    /// The summed-area table, over square cells of a few pixels.
    std::vector<std::uint32_t> sums_;
    int sumsWidth_ = 0;
};

}  // namespace stipple
