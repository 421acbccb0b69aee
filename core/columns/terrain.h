#pragma once

#include <memory>
#include <vector>

#include "core/columns/node_access.h"
#include "core/spatial/ground_fit.h"

namespace stipple {

using Heights = std::vector<Height>;

/// The ground under a project, from geometry alone: labels and what is in play have no part in it. It is
/// fitted tile by tile as it is asked for, and kept in memory within a budget. Any thread may call any
/// member.
class Terrain {
public:
    explicit Terrain(const Project& project);
    ~Terrain();

    /// One for each of the slots. It may read the disk.
    Heights heightsOf(NodeAccess& node, const Slots& slots);

    /// The same for a whole node, kept for drawing.
    std::shared_ptr<const Heights> column(NodeAccess& node);
    /// Null unless it is in memory.
    std::shared_ptr<const Heights> residentColumn(NodeId node);

private:
    struct Caches;

    const Project& project_;
    std::unique_ptr<Caches> caches_;
};

}  // namespace stipple
