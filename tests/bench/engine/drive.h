#pragma once

#include <benchmark/benchmark.h>

#include <array>
#include <vector>

#include "core/project/project.h"
#include "core/select/shape.h"

namespace stipple::bench {

/// The project named on the command line.
const Project& project();

using FloatPoint = std::array<float, 3>;

/// Its source's points in the world, about the first scan's origin, as a program with no index would hold
/// them.
std::vector<FloatPoint> allPoints();

/// A view of a place beside the trajectory, from 20 m away and above, with a car-sized outline round it.
struct Place {
    Camera camera;
    Outline lasso;
};

/// Seeded: the same drive always gives the same places.
std::vector<Place> places(std::size_t count);

/// The camera for allPoints().
Camera aboutFirstScan(Camera camera);

}  // namespace stipple::bench
