#pragma once

#include <array>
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

    static Height ofMetres(double height, bool onGround) {
        constexpr double mostMillimetres = 1e9;
        return {static_cast<std::int32_t>(std::clamp(1000 * height, -mostMillimetres, mostMillimetres)),
                onGround};
    }
    double metres() const { return millimetres * 1e-3; }
};

/// The ground under a square of the world, as a height field.
class GroundPatch {
public:
    /// Fits the points of a square that is `margin` wider on every side than the `side` that it keeps. Both
    /// are whole metres.
    GroundPatch(std::span<const LocalPoint> given, int side, int margin);

    Height heightOf(const LocalPoint& point) const;
    std::size_t bytes() const { return level_.size() * sizeof(float) + thickness_.size(); }

private:
    /// The grids cover only the points. Where those are sparse, their cells are this many times as wide.
    std::array<float, 2> corner_{};
    float stretch_ = 1;
    Grid<float> level_{1, 1, 0};
    /// How far the ground's points reach above the level, in centimetres, on finer cells.
    Grid<std::int8_t> thickness_{1, 1, 0};
};

}  // namespace stipple
