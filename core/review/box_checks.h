#pragma once

#include <vector>

#include "core/review/checks.h"

namespace stipple {

/// Points outside their object's box, boxes that overlap or jump, and required attributes that are missing.
std::vector<Finding> checkBoxesAndAttributes(const Project& project, Progress& progress);

}  // namespace stipple
