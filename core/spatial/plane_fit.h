#pragma once

#include <span>

#include "core/model/geometry.h"

namespace stipple {

struct PlaneFit {
    /// With a normal of unit length, toward either side.
    Plane plane;
    /// The variance of the points across their longest direction, which is near zero for a line.
    double breadth = 0;
};

/// By least squares, through at least one point.
PlaneFit fitPlane(std::span<const Vec3> points);

}  // namespace stipple
