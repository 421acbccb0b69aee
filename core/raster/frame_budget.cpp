#include "core/raster/frame_budget.h"

#include <algorithm>
#include <cmath>

namespace stipple {
namespace {

constexpr double fewestPoints = 1.5e5;
constexpr double mostPoints = 3e7;
constexpr double restFactor = 24;

}  // namespace

std::uint64_t FrameBudget::atRest() const {
    return static_cast<std::uint64_t>(std::min(points_ * restFactor, mostPoints));
}

void FrameBudget::record(double frameMs, bool budgetReached) {
    // A quick frame that drew all there was says nothing about a larger budget.
    if (frameMs < targetMs_ && !budgetReached) return;
    // The root damps the step, so that one stalled frame does not make the detail flicker.
    const double step = std::clamp(std::sqrt(targetMs_ / std::max(frameMs, 0.1)), 0.7, 1.2);
    points_ = std::clamp(points_ * step, fewestPoints, mostPoints);
}

}  // namespace stipple
