#pragma once

#include "core/columns/column.h"
#include "core/columns/ground_image.h"

namespace stipple {

/// Delivers a view of the ground for every node of the given one's segment. The ground is the points of
/// `groundClass`, or with none those that the ground assist would label; other points have no value. Heights
/// are in the world's unit.
void buildGroundView(GroundView view, std::optional<ClassId> groundClass, NodeAccess& node,
                     const ColumnRecipe::Deliver& deliver);

}  // namespace stipple
