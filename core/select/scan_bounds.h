#pragma once

#include <map>

#include "core/base/progress.h"
#include "core/index/forest.h"

namespace stipple {

class Project;

/// Extends the bounds of each scan by its points in the segments from `firstSegment` on. It reads only the
/// nodes that scans share, which for tiles are few.
void extendScanBounds(const Project& project, const Forest& forest, std::size_t firstSegment,
                      std::map<std::uint32_t, Box>& bounds, const Progress& progress);

}  // namespace stipple
