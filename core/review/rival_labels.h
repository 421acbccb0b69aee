#pragma once

#include <map>
#include <mutex>
#include <span>
#include <vector>

#include "core/index/forest.h"
#include "core/model/label.h"
#include "core/store/codec.h"

namespace stipple {

/// What another side says of a project's points: the other set of a comparison, or the losers of a merge's
/// conflicts. It is kept packed, by node, and holds while the project stays open. Threads may share one.
class RivalLabels {
public:
    /// For a point of which the other side says nothing.
    static constexpr Label none = UINT32_MAX;

    /// With `instancesCount`, two objects of one class differ too.
    explicit RivalLabels(bool instancesCount) : mask_(instancesCount ? UINT32_MAX : UINT16_MAX) {}

    void put(NodeId node, std::span<const Label> bySlot);
    /// Takes what `other` says, wherever it says anything.
    void absorb(const RivalLabels& other);
    /// Empty for a node of which it says nothing.
    std::vector<Label> of(NodeId node) const;
    std::vector<NodeId> nodes() const;
    bool instancesCount() const { return mask_ == UINT32_MAX; }
    bool differ(Label ours, Label theirs) const { return theirs != none && ((ours ^ theirs) & mask_) != 0; }

private:
    Label mask_;
    mutable std::mutex mutex_;
    std::map<NodeId, Blob> packed_;
};

}  // namespace stipple
