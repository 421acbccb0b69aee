#pragma once

// Copies of the label store, kept inside the project. Each opens as a project, with the source and, until
// the next reindex, the geometry of the one that it lies in. So it can be exported and compared like one.

#include <string>
#include <vector>

#include "core/project/project.h"

namespace stipple {

struct SnapshotInfo {
    Path folder;
    /// From 1, rising with time.
    std::uint64_t number = 0;
    /// Seconds since 1970.
    std::int64_t time = 0;
    /// Empty for an automatic backup.
    std::string name;
};

/// Newest first. The project need not open.
std::vector<SnapshotInfo> listSnapshots(const Path& project);
/// The newest with that name, or else the one with that number. Throws Error when there is none.
SnapshotInfo findSnapshot(const Path& project, const std::string& nameOrNumber);

/// Copies the store as it is now, while edits go on. The copy is checked, and appears whole or not at all.
SnapshotInfo takeSnapshot(Project& project, const std::string& name, Progress& progress);
/// For after an edit. Makes an automatic backup unless there is a recent one, and drops the oldest.
void backUpIfDue(Project& project, Progress& progress);

}  // namespace stipple
