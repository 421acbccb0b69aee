#pragma once

// Boxes and the points round them.

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/cuboid.h"
#include "core/model/play.h"

namespace stipple {

class Project;
class Stage;

/// A box's size, from the world's units.
Vec3 inMetres(const Vec3& size, const WorldFrame& frame);
Cuboid inWorld(const Cuboid& staged, const Stage& stage);

struct NearPoint {
    /// In the box's frame.
    Vec3 position;
    Label label = 0;
};

/// The points of a scan, or of all tiles, within `margin` of the box.
std::vector<NearPoint> pointsRound(const Project& project, const Cuboid& box, std::uint32_t scan,
                                   double margin, Progress& progress);

struct DrawnBox {
    std::uint32_t scan = 0;
    Cuboid box;
};

/// A box from an object's tail to its nose, with its class's usual width and height, on the lowest of the
/// points in play there. It is in `scan` if that has any of them, and else in the scan that has most.
DrawnBox boxAlong(const Project& project, const Play& play, std::uint32_t scan, const std::string& className,
                  const Vec3& tail, const Vec3& nose);

}  // namespace stipple
