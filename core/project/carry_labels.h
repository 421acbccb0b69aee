#pragma once

#include <map>
#include <set>

#include "core/index/node_data.h"
#include "core/project/project.h"

namespace stipple {

/// What stands in for the damaged parts of a label store.
struct LabelPatches {
    std::map<NodeId, NodeLabels> labels;
    std::map<NodeId, std::vector<std::uint32_t>> indices;
    bool dropHistory = false;
};

/// Gives `rebuilt`, a new index of the same source, every label of `old`, with its classes, remarks, settings
/// and history. Scans that `old` lacks keep the labels that they have. `old` needs no geometry.
void carryAll(const Project& old, Project& rebuilt, const LabelPatches& patches, Progress& progress);

/// Gives `rebuilt` only the labels, and only in the segments that have any of those scans of its own.
void carryLabels(const Project& old, Project& rebuilt, const std::set<std::uint32_t>& scans,
                 Progress& progress);

}  // namespace stipple
