#pragma once

#include <span>

#include "core/base/progress.h"
#include "core/colouring/styles.h"
#include "core/raster/plan.h"

namespace stipple {

/// The CPU back end's cubes, meshes and rays. Fills `pixels`, which are the picture's width * height in the
/// form of a Layer's, by casting a ray for each block of plan.propBlock pixels a side.
void drawProps(const DrawPlan& plan, const Styles& styles, std::span<double> pixels,
               const Progress& progress);

/// For a frame that must be quick: chooses the block that makes the rays cost about as much as those points.
void fitPropsToBudget(DrawPlan& plan, std::uint64_t pointBudget);

}  // namespace stipple
