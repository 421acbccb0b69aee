#pragma once

#include "core/io/source.h"

namespace stipple {

enum class Estimation {
    /// From the scans alone, in the frame of the first. Nothing closes loops, so the error grows along a
    /// drive.
    Afresh,
    /// Starting from the source's poses, which still decide where each stretch of the drive lies as a whole.
    Refining,
};

/// A pose for each scan, from registering it to those before it. Doubts are appended to `warnings`.
std::vector<Pose> estimatePoses(const Source& source, Estimation kind, Progress& progress,
                                std::vector<std::string>& warnings);

/// Writes a file that --poses reads as the same poses. Throws Error rather than replace a file of the source.
void savePoses(const Source& source, const Path& file);

}  // namespace stipple
