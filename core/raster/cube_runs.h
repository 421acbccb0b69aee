#pragma once

// The level of detail of cubes on the GPU, which draws each as 36 corners. Where they are small, or too many
// for the budget, a square stands in for each.

#include <span>
#include <vector>

#include "core/model/camera.h"

namespace stipple {

class VoxelGrid;

inline constexpr int cubeCorners = 36;

/// Consecutive voxels of a grid, whose order keeps them close together.
struct CubeRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    Box bounds;
};

std::vector<CubeRun> runsOf(const VoxelGrid& grid);

struct CubePlan {
    struct Choice {
        std::uint32_t first = 0;
        std::uint32_t count = 0;
        /// In pixels; 0 for true cubes.
        int squareSide = 0;
    };

    /// Those in view, nearest first.
    std::vector<Choice> choices;
    /// The corners and squares.
    std::uint64_t points = 0;
    /// Whether squares stand in for cubes whose faces would show.
    bool budgetReached = false;
};

/// The cubes take at most `budget` corners. `size` is their side.
CubePlan planCubes(std::span<const CubeRun> runs, double size, const Camera& camera, std::uint64_t budget);

}  // namespace stipple
