#pragma once

#include <map>
#include <memory>
#include <vector>

#include "core/columns/node_access.h"

namespace stipple {

class StoreReader;

/// The name in the history of an edit that accepts a prediction.
inline constexpr const char* acceptingTool = "learn";

/// Tells which points have their class from an accepted prediction. The history alone says so, so the answer
/// follows undo, and is the same in any process. Threads may share one.
class AcceptedPoints {
public:
    explicit AcceptedPoints(std::shared_ptr<const StoreReader> store);

    /// Removes them from the slots.
    void leaveOut(const NodeAccess& node, Slots& slots) const;

private:
    struct Change {
        std::uint64_t edit;
        bool accepts;
    };

    std::shared_ptr<const StoreReader> store_;
    /// Oldest first, from the first that accepts.
    std::map<NodeId, std::vector<Change>> changes_;
};

}  // namespace stipple
