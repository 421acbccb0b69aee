#pragma once

#include <memory>

#include "core/base/progress.h"
#include "core/index/forest.h"
#include "core/index/node_data.h"

namespace stipple {

class Project;

/// A node that reads its geometry and its labels when they are first asked for. For one thread.
class NodeAccess {
public:
    /// `progress`, if any, can cancel the building of a column for it.
    NodeAccess(const Project& project, const Forest& forest, NodeId id, bool keepInCache,
               const Progress* progress = nullptr)
        : project_(project), forest_(forest), id_(id), keepInCache_(keepInCache), progress_(progress) {}

    const Project& project() const { return project_; }
    const Forest& forest() const { return forest_; }
    NodeId id() const { return id_; }
    const Segment& segment() const { return forest_.segment(id_); }
    const Node& node() const { return forest_.node(id_); }
    bool keepsInCache() const { return keepInCache_; }
    void throwIfCancelled() const {
        if (progress_) progress_->throwIfCancelled();
    }
    const NodeGeometry& geometry() { return *sharedGeometry(); }
    const NodeLabels& labels() { return *sharedLabels(); }
    const std::shared_ptr<const NodeGeometry>& sharedGeometry();
    const std::shared_ptr<const NodeLabels>& sharedLabels();

private:
    const Project& project_;
    const Forest& forest_;
    NodeId id_;
    bool keepInCache_;
    const Progress* progress_;
    std::shared_ptr<const NodeGeometry> geometry_;
    std::shared_ptr<const NodeLabels> labels_;
};

/// Ascending.
std::vector<NodeId> nodesWithPoints(const Forest& forest, std::uint32_t segment);

/// Every slot of the ranges.
Slots slotsOf(const std::vector<SlotRange>& ranges);

}  // namespace stipple
