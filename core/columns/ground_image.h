#pragma once

#include <span>

#include "core/spatial/grid.h"

namespace stipple {

/// Ways to see the ground's edges. "Near" is a bell with a spread of 1.2 cells, and "wide" ten times that.
enum class GroundView {
    /// The mean of the near intensities.
    Intensity,
    /// The mean of the near heights less that of the wide ones.
    Relief,
    /// The spread of the near heights about their mean.
    Roughness,
    /// From 0 to 1: the light that the mean of the near heights takes from 45° up in the north-west.
    Hillshade
};

struct GroundPoint {
    /// In cells, and not negative.
    float x = 0, y = 0;
    /// Its intensity for that view, and otherwise its height in metres.
    float value = 0;
};

/// One view of a piece of ground, on square cells.
class GroundImage {
public:
    /// In cells: points further away than this have no part in a value.
    static constexpr int margin = 48;

    /// There must be a point. `cell` is in metres.
    GroundImage(GroundView view, std::span<const std::span<const GroundPoint>> points, float cell);

    /// For one of its own points.
    float at(const GroundPoint& point) const { return bilinear(image_, point.x - left_, point.y - top_); }

private:
    float left_ = 0, top_ = 0;
    Grid<float> image_;
};

}  // namespace stipple
