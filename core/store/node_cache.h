#pragma once

#include <atomic>
#include <mutex>
#include <span>
#include <unordered_map>

#include "core/base/error.h"
#include "core/index/node_data.h"
#include "core/store/lru_cache.h"

namespace stipple {

class StoreReader;

Path geometryFile(const Path& geometryFolder, std::uint32_t segment);

/// The nodes in memory, within a fixed number of bytes. Any thread may call any member.
class NodeCache {
public:
    using Geometry = std::shared_ptr<const NodeGeometry>;
    using Labels = std::shared_ptr<const NodeLabels>;
    using LabelsByNode = std::unordered_map<NodeId, Labels>;

    /// Work that passes over more than fits keeps nothing, so that it does not push out what is on screen.
    enum class Keep { Yes, No };

    NodeCache(Path geometryFolder, const StoreReader& store, std::size_t capacityBytes);

    /// Both read the disk when they must, and throw Error for a damaged node. The node must hold points.
    Geometry geometry(const Forest& forest, NodeId node, Keep keep = Keep::Yes) const;
    Labels labels(const Forest& forest, NodeId node, Keep keep = Keep::Yes) const;

    /// Both are null unless the node is in memory.
    Geometry residentGeometry(NodeId node) const;
    Labels residentLabels(NodeId node) const;

    /// Shows labels that the store does not have yet, in place of any shown before. They cannot be evicted.
    void showUnsaved(LabelsByNode labels);
    /// After a commit: what was shown unsaved is gone, and these nodes have new labels, or null if not at
    /// hand.
    void noteSaved(const LabelsByNode& labels);

    /// What a node takes of the capacity, for a caller that wants a set of them in memory at once.
    double shareOf(const Node& node) const;
    std::size_t bytes() const;
    std::size_t capacityBytes() const { return capacityBytes_; }
    /// Gives up that much of the capacity for good, so that another cache can have it.
    void lend(std::size_t bytes) const;

private:
    Labels findLabels(NodeId node) const;
    void putLabels(NodeId node, const Labels& labels) const;

    Path geometryFolder_;
    bool hadGeometry_;
    const StoreReader& store_;
    mutable std::atomic<std::size_t> capacityBytes_;

    mutable std::mutex mutex_;
    mutable LruCache<NodeGeometry> geometry_;
    mutable LruCache<NodeLabels> labels_;
    LabelsByNode unsaved_;
    /// Rises with each commit, so that labels read before one are not cached after it.
    std::uint64_t commits_ = 0;
};

}  // namespace stipple
