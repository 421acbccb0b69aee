#pragma once

#include <vector>

#include "core/select/point_query.h"
#include "core/select/screen_mask.h"

namespace stipple {

/// The nearest depth at each pixel of a rectangle, which may reach past the screen.
class DepthMap {
public:
    static constexpr float empty = std::numeric_limits<float>::infinity();

    explicit DepthMap(const PixelRect& rect);

    /// Adds the points in play that land on the screen.
    void draw(const Project& project, const Projection& projection, const Play& play, Progress& progress);
    /// Makes each pixel the nearest of the square that runs `reach` pixels to its right and below. A later
    /// call may only widen the squares.
    void spread(int reach);
    /// After spread(): the depth within which there is a point on each of the four sides of the pixel, which
    /// must be a reach or more inside the rectangle.
    float coverAt(int column, int row) const;

    const PixelRect& rect() const { return rect_; }
    float at(int column, int row) const { return depths_[offsetOf(column, row)]; }
    float& at(int column, int row) { return depths_[offsetOf(column, row)]; }

private:
    std::size_t offsetOf(int column, int row) const {
        return static_cast<std::size_t>(row - rect_.top) * rect_.width() + (column - rect_.left);
    }

    PixelRect rect_;
    int reach_ = 0;
    std::vector<float> depths_;
};

}  // namespace stipple
