#pragma once

// Scene completion in SemanticKITTI's layout: 256 x 256 x 32 voxels of 0.2 m ahead of a scan, x slowest.

#include <vector>

#include "core/base/error.h"
#include "core/base/progress.h"
#include "core/model/play.h"

namespace stipple {

class Project;

/// In the scan's own frame.
inline constexpr Vec3 completionCorner{0, -25.6, -2};
inline constexpr std::array completionCells{256, 256, 32};
inline constexpr double completionVoxel = 0.2;

/// One value for each voxel; 0 or 1 in the masks.
struct CompletionGrids {
    /// By the scan's own points.
    std::vector<std::uint8_t> occupied;
    /// The commonest class among the points of the scan and those that follow; 0 where there are none.
    std::vector<ClassId> classes;
    /// Occupied by those points, or behind a voxel that is, as the scan's sensor sees it.
    std::vector<std::uint8_t> occluded;
    /// Empty, and occluded for the sensor of every one of those scans.
    std::vector<std::uint8_t> invalid;
};

struct CompletionOptions {
    /// The scans that get grids.
    ScanWindow scans;
    /// How many later scans each gathers.
    std::uint32_t following = 70;
};

CompletionGrids completeScan(const Project& project, std::uint32_t scan, std::uint32_t following,
                             const Progress& progress);

/// Writes `out`/voxels, whole or not at all, and returns the number of scans.
std::size_t exportCompletion(const Project& project, const Path& out, const CompletionOptions& options,
                             Progress& progress);

}  // namespace stipple
