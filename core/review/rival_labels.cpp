#include "core/review/rival_labels.h"

namespace stipple {

void RivalLabels::put(NodeId node, std::span<const Label> bySlot) {
    Blob packed = packChange(bySlot);
    const std::lock_guard lock(mutex_);
    packed_[node] = std::move(packed);
}

void RivalLabels::absorb(const RivalLabels& other) {
    for (const NodeId node : other.nodes()) {
        std::vector<Label> labels = other.of(node);
        const std::vector<Label> own = of(node);
        for (std::size_t slot = 0; slot < own.size(); ++slot)
            labels[slot] = labels[slot] == none ? own[slot] : labels[slot];
        put(node, labels);
    }
}

std::vector<Label> RivalLabels::of(NodeId node) const {
    std::unique_lock lock(mutex_);
    const auto found = packed_.find(node);
    if (found == packed_.end()) return {};
    const Blob packed = found->second;
    lock.unlock();
    return unpackChange(packed);
}

std::vector<NodeId> RivalLabels::nodes() const {
    const std::lock_guard lock(mutex_);
    std::vector<NodeId> nodes;
    nodes.reserve(packed_.size());
    for (const auto& [node, labels] : packed_) nodes.push_back(node);
    return nodes;
}

}  // namespace stipple
