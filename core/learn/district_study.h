#pragma once

#include <map>
#include <memory>

#include "core/learn/districts.h"
#include "core/learn/patches.h"

namespace stipple {

/// The patch of each of a district's points.
struct PatchMap {
    /// Negative for a point of another district.
    struct OfNode {
        std::uint32_t firstSlot = 0;
        std::vector<int> patches;

        int at(std::uint32_t slot) const {
            return slot - firstSlot < patches.size() ? patches[slot - firstSlot] : -1;
        }
    };

    std::map<NodeId, OfNode> nodes;
};

/// A district's points, cut into patches with features. Labels and what is in play have no part in it.
struct DistrictStudy {
    /// `progress` only cancels.
    DistrictStudy(const Project& project, const District& district, const Progress& progress);

    Patches patches;
    /// Predictions share it, and may outlive the patches.
    std::shared_ptr<const PatchMap> map;
};

}  // namespace stipple
