#pragma once

#include <vector>

#include "core/base/progress.h"
#include "core/model/remark.h"
#include "core/select/selection.h"

namespace stipple {

class Project;

/// The points of its own scan round each remark that is not resolved, to be highlighted.
Selection pinnedPoints(const Project& project, const std::vector<Remark>& remarks, Progress& progress);

}  // namespace stipple
