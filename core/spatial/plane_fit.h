#pragma once

#include <span>

#include "core/model/geometry.h"

namespace stipple {

/// Of some points.
struct PrincipalAxes {
    /// Ascending.
    std::array<double, 3> variances{};
    /// Of unit length, toward either side.
    Vec3 shortest;
    Vec3 longest;
};

/// From xx, xy, xz, yy, yz and zz.
PrincipalAxes principalAxes(const std::array<double, 6>& covariance);

struct PlaneFit {
    /// With a normal of unit length, toward either side.
    Plane plane;
    /// The variance of the points across their longest direction, which is near zero for a line.
    double breadth = 0;
};

/// By least squares, through at least one point.
PlaneFit fitPlane(std::span<const Vec3> points);

}  // namespace stipple
