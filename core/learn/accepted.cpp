#include "core/learn/accepted.h"

#include "core/store/store.h"

namespace stipple {

AcceptedPoints::AcceptedPoints(std::shared_ptr<const StoreReader> store) : store_(std::move(store)) {
    const std::vector<EditSummary> edits = store_->edits();
    for (std::uint64_t edit = 1, done = store_->history().done; edit <= done; ++edit) {
        const bool accepts = edits[edit - 1].tool == acceptingTool;
        // New ids for the classes are nobody's judgement of a point.
        if ((!accepts && changes_.empty()) || edits[edit - 1].tool == "classes") continue;
        for (const NodeId node : store_->changedNodes(edit)) {
            if (accepts || changes_.contains(node)) changes_[node].push_back({edit, accepts});
        }
    }
}

void AcceptedPoints::leaveOut(const NodeAccess& node, Slots& slots) const {
    const auto changes = changes_.find(node.id());
    if (changes == changes_.end() || slots.empty()) return;
    std::vector<bool> accepted(node.node().points);
    for (const auto& [edit, accepts] : changes->second) {
        const std::vector<Label> difference = store_->change(edit, node.id());
        for (const std::uint32_t slot : slots) {
            // A new instance alone, as from splitting a class into objects, says nothing of the class.
            if (classOf(difference.at(slot)) != 0) accepted[slot] = accepts;
        }
    }
    std::erase_if(slots, [&](std::uint32_t slot) { return accepted[slot]; });
}

}  // namespace stipple
