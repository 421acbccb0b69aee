#pragma once

#include <functional>

#include "core/project/project.h"

namespace stipple {

class KnownLabels;
struct BoxSet;

struct IndexOptions {
    /// Follows each commit.
    std::function<void()> onSegment;
    /// The class map spares the scans that this says were exported, as those have the project's ids already.
    const KnownLabels* known = nullptr;
    /// They join the project with its last segment, when the instances that points have are known.
    const BoxSet* boxes = nullptr;
    /// Is told how many of the first scans must have their poses, before the last of those is read.
    std::function<void(std::size_t)> needPoses;
};

/// Indexes the scans that the project still lacks, in order, committing each segment while the next is built.
/// Memory stays at one segment's worth, whatever the source's size.
void indexRemainingScans(const Source& source, Project& project, Progress& progress,
                         const IndexOptions& options = {});

}  // namespace stipple
