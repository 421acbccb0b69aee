#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "core/base/progress.h"
#include "core/columns/node_access.h"
#include "core/index/forest.h"
#include "core/select/region.h"
#include "core/select/selection.h"

namespace stipple {

/// A set of points that is worked out node by node, so it may be far larger than memory.
struct PointQuery {
    /// Those that may hold any of the points. Ascending, and none is empty.
    std::vector<NodeId> nodes;
    /// Threads may call it for different nodes at once.
    std::function<Slots(NodeAccess&)> slotsIn;
};

/// The points in play, and inside the region if there is one.
PointQuery queryInPlay(const Project& project, const Play& play,
                       std::shared_ptr<const Region> region = nullptr);
/// The selected points that are in play.
PointQuery querySelection(const Project& project, const Play& play,
                          std::shared_ptr<const Selection> selection);
/// Narrows a query to the points whose label is wanted.
PointQuery withLabels(PointQuery query, std::function<bool(Label)> wanted);
/// The points in play whose label is wanted. The stored counts find their nodes, so no other is read.
PointQuery queryLabels(const Project& project, const Play& play, const std::function<bool(Label)>& wanted);

/// Calls `visit` for each of the nodes, on all cores.
void forEachNode(const Project& project, std::span<const NodeId> nodes, bool keepInCache, Progress& progress,
                 const std::function<void(NodeAccess&)>& visit);
/// Whether the nodes are few enough to go through the cache without pushing out what is on screen.
bool fitsCache(const Project& project, std::span<const NodeId> nodes);

/// Calls `visit`, on all cores, for each node that holds points of the query. It advances `progress` by one a
/// node.
void forEachMatch(const Project& project, const PointQuery& query, Progress& progress,
                  const std::function<void(NodeAccess&, const Slots&)>& visit);
Selection select(const Project& project, const PointQuery& query, Progress& progress);

}  // namespace stipple
