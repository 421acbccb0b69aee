#pragma once

#include <string>
#include <vector>

#include "core/project/snapshots.h"

namespace stipple {

/// The store is too damaged to read its labels from. Only a snapshot can help.
class BeyondRepair : public Error {
public:
    using Error::Error;
};

/// Rebuilds from the source whatever is damaged, and keeps every label that can be read or worked out again.
/// The project must not be open elsewhere. Returns what was done and what was lost, for the user.
std::vector<std::string> repairProject(const Path& folder, Progress& progress, const Budgets& budgets = {});

/// Takes the labels, classes, remarks and history of a snapshot, and sets the project's own store aside. The
/// source's place, the poses and the scans stay, as far as they can be read. A failure changes nothing.
std::vector<std::string> repairFromSnapshot(const Path& folder, const SnapshotInfo& snapshot,
                                            Progress& progress, const Budgets& budgets = {});

}  // namespace stipple
