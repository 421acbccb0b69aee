#pragma once

#include <span>
#include <vector>

#include "core/index/forest.h"
#include "core/model/play.h"
#include "core/model/scan.h"

namespace stipple {

/// Boxes round the segments that the scan window touches, within the clip range. They leave out the stray
/// returns far above and below, which would make a fitted cloud small.
std::vector<Box> boxesToFit(const Forest& forest, const Play& play);

/// The box that leaves out about `share` of the points on each side of each axis, going by the nodes' bounds.
Box crowdedPart(const Forest& forest, double share);

/// About the farthest that a point lies from its sensor, along an axis.
double sensorReach(const Forest& forest, std::span<const Scan> scans);

}  // namespace stipple
