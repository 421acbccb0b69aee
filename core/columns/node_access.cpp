#include "core/columns/node_access.h"

#include <numeric>

#include "core/project/project.h"
#include "core/store/node_cache.h"

namespace stipple {
namespace {

NodeCache::Keep keepFor(bool keepInCache) {
    return keepInCache ? NodeCache::Keep::Yes : NodeCache::Keep::No;
}

}  // namespace

const std::shared_ptr<const NodeGeometry>& NodeAccess::sharedGeometry() {
    if (!geometry_) geometry_ = project_.nodes().geometry(forest_, id_, keepFor(keepInCache_));
    return geometry_;
}

const std::shared_ptr<const NodeLabels>& NodeAccess::sharedLabels() {
    if (!labels_) labels_ = project_.nodes().labels(forest_, id_, keepFor(keepInCache_));
    return labels_;
}

std::vector<NodeId> nodesWithPoints(const Forest& forest, std::uint32_t segment) {
    std::vector<NodeId> ids;
    const std::vector<Node>& nodes = forest.segments[segment]->nodes;
    for (std::uint32_t place = 0; place < nodes.size(); ++place) {
        if (nodes[place].points > 0) ids.push_back(makeNodeId(segment, place));
    }
    return ids;
}

Slots slotsOf(const std::vector<SlotRange>& ranges) {
    Slots members;
    for (const SlotRange& range : ranges) {
        members.resize(members.size() + range.size());
        std::iota(members.end() - range.size(), members.end(), range.begin);
    }
    return members;
}

}  // namespace stipple
