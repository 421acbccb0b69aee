#pragma once

#include "core/cameras/rig_image.h"

namespace stipple {

struct ProjectInfo;

/// For each scan of a project that was made from a bag, each camera's image nearest in time.
std::vector<RigImage> findBagImages(const ProjectInfo& info);

}  // namespace stipple
