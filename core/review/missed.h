#pragma once

#include <cstdint>
#include <vector>

#include "core/base/progress.h"
#include "core/model/play.h"
#include "core/select/point_query.h"

namespace stipple {

class Project;

struct MissedPatch {
    Box bounds;
    std::uint64_t points = 0;
    std::uint32_t firstScan = 0;
    std::uint32_t lastScan = 0;
};

/// The side of the cells by which the points of a patch touch.
double patchCellOf(const Project& project);

/// The largest connected patches among a query's points, at most `most`. `fullest` has its nodes, each after
/// minus the number of such points that it may hold.
std::vector<MissedPatch> largestPatches(const Project& project, PointQuery query,
                                        std::vector<std::pair<std::int64_t, NodeId>> fullest,
                                        std::size_t most, Progress& progress);

/// Connected patches of missed points, the largest first and at most `most`. A missed point is in play,
/// unlabelled and not hidden. The stored counts find their nodes. While millions are left, it reads only the
/// nodes that hold the most, so a patch may be larger than it says.
std::vector<MissedPatch> findMissed(const Project& project, const Play& play, std::size_t most,
                                    Progress& progress);

}  // namespace stipple
