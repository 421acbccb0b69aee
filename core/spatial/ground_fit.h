#pragma once

#include <cstdint>
#include <span>

#include "core/spatial/grid.h"

namespace stipple {

/// In metres from the corner of the area that is being fitted.
struct LocalPoint {
    float x = 0, y = 0, z = 0;
};

/// Where a point stands against the ground.
struct Height {
    std::int32_t millimetres : 31 = 0;
    std::uint32_t ground : 1 = 0;

    double metres() const { return millimetres * 1e-3; }
};

/// The ground under a square of the world, as a height field.
class GroundPatch {
public:
    /// Fits the points of a square that is `margin` wider on every side than the `side` that it keeps. Both
    /// are whole metres.
    GroundPatch(std::span<const LocalPoint> points, int side, int margin);

    Height heightOf(const LocalPoint& point) const;
    std::size_t bytes() const { return level_.size() * sizeof(float) + thickness_.size(); }

private:
    /// The position of the grids' corner, on both axes.
    float corner_;
    Grid<float> level_;
    /// How far the ground's points reach above the level, in centimetres, on finer cells.
    Grid<std::int8_t> thickness_;
};

}  // namespace stipple
