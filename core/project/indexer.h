#pragma once

#include <functional>

#include "core/project/project.h"

namespace stipple {

class KnownLabels;

/// Indexes the scans that the project still lacks, in order, committing each segment while the next is built.
/// Memory stays at one segment's worth, whatever the source's size. `onSegment` follows each commit.
/// The class map spares the scans that `known` says were exported, as those have the project's ids already.
void indexRemainingScans(const Source& source, Project& project, Progress& progress,
                         const std::function<void()>& onSegment = {}, const KnownLabels* known = nullptr);

}  // namespace stipple
