#pragma once

#include <array>

#include "tests/bench/assist/truth.h"

namespace stipple::bench {

/// How a simulated user fared with one object.
struct ObjectTrial {
    Label object = 0;
    std::size_t points = 0;
    bool moving = false;
    /// After each of three clicks.
    std::array<double, 3> iou{};
    double firstClickMs = 0;
    /// On a table top: for a plane and clusters.
    double plainIou = 0;
};

/// For every instance with 200 points or more. The first click is on the point nearest the object's centroid
/// in its fullest scan, and each further one in the middle of the largest remaining error.
std::vector<ObjectTrial> tryObjects(Truth& truth, bool tellsClass);

}  // namespace stipple::bench
