#pragma once

#include <memory>
#include <vector>

#include "core/columns/node_access.h"
#include "core/spatial/ground_fit.h"

namespace stipple {

using Heights = std::vector<Height>;

/// Whether the scans follow one another in time, rather than cover an area together.
bool isDrive(const Project& project);

/// The ground under a project, from geometry alone: labels and what is in play have no part in it. In a
/// small scene it is the support. Otherwise it is
/// fitted tile by tile as it is asked for, and kept in memory within a budget. Any thread may call any
/// member.
class Terrain {
public:
    explicit Terrain(const Project& project);
    ~Terrain();

    /// One for each of the slots, in metres whatever the project's units. It may read the disk.
    Heights heightsOf(NodeAccess& node, const Slots& slots);

private:
    struct Caches;

    const Project& project_;
    std::unique_ptr<Caches> caches_;
};

}  // namespace stipple
