#pragma once

#include <vector>

#include "core/cameras/seen_points.h"
#include "core/raster/plan.h"

namespace stipple {

struct SeenPoint {
    Pixel pixel;
    double depth = 0;
    Label label = 0;
    /// As the view would show it, but for the base colouring, which is by depth so as to stand out on a
    /// photograph.
    Rgb colour = 0;
};

/// The nearest point of each pixel of the view's camera that has one, row by row.
std::vector<SeenPoint> seenPoints(const Project& project, const View& view, const Progress& progress);
/// In the pixels of the image that `lens` recorded, instead of those of the view's camera.
std::vector<SeenPoint> seenPoints(const Project& project, const View& view, const Lens& lens,
                                  const Progress& progress);

}  // namespace stipple
