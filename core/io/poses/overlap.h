#pragma once

#include <optional>

#include "core/io/source.h"

namespace stipple {

struct PoseDoubt {
    std::string text;
    /// The scans overlap as they are, so the poses are in their points already.
    bool placedAlready = false;
};

/// Which of several sets of poses makes nearby scans overlap best. Nothing if the scans are too sparse to
/// tell.
std::optional<std::size_t> bestOverlapping(const Source& source,
                                           std::span<const std::vector<Pose>> candidates);

/// Measures how well a few pairs of nearby scans overlap under the poses of `source`, and returns the likely
/// cause if they do not. `filePoses` are those poses before `calibration` was applied to them.
std::optional<PoseDoubt> diagnosePoses(const Source& source, std::span<const Pose> filePoses,
                                       const std::optional<Pose>& calibration);

}  // namespace stipple
