#pragma once

#include <vector>

#include "core/index/forest.h"
#include "core/model/play.h"

namespace stipple {

class Project;

/// As much of a project as the learner studies at once: a run of a drive's scans, or a box of a larger cloud.
struct District {
    ScanWindow scans;
    /// In the world. It owns the points on its low sides, but not those on its high ones.
    Box box{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};
    /// Where most of its points are.
    Vec3 centre;
    /// Those that may hold its points. Ascending.
    std::vector<NodeId> nodes;

    bool owns(const Vec3& position) const {
        return box.contains(position) && position.x < box.max.x && position.y < box.max.y &&
               position.z < box.max.z;
    }
};

/// Each point is in exactly one. They depend on neither the labels nor what is in play, so a study holds
/// while the user filters and steps through the scans.
std::vector<District> districtsOf(const Project& project);

/// About the most points in a district.
std::size_t districtPoints(const Project& project);

}  // namespace stipple
