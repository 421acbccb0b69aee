#pragma once

// What the measurements of drawing share.

#include "core/raster/planner.h"

namespace stipple {

/// All of the cloud, from above at a slant, at 1920 x 1080. It must have points.
Camera overviewOf(const Project& project);

/// Plans as the window does, and again after each report of the loader, until nothing is missing. `onPlan`
/// sees every plan.
DrawPlan planLoaded(const Project& project, Planner& planner, const View& view, std::uint64_t pointBudget,
                    const std::function<void(const DrawPlan&)>& onPlan = {});

/// Repeats the work for a second, and at least twice.
double timesPerSecond(const std::function<void()>& work);

}  // namespace stipple
