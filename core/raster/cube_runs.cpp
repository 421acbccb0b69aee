#include "core/raster/cube_runs.h"

#include <algorithm>

#include "core/rays/voxel_grid.h"

namespace stipple {

std::vector<CubeRun> runsOf(const VoxelGrid& grid) {
    constexpr std::size_t runVoxels = 2048;
    std::vector<CubeRun> runs;
    for (std::size_t voxel = 0; voxel < grid.voxels().size(); ++voxel) {
        if (voxel % runVoxels == 0) runs.push_back({.first = static_cast<std::uint32_t>(voxel)});
        ++runs.back().count;
        runs.back().bounds.extend(grid.boxOf(grid.voxels()[voxel]));
    }
    return runs;
}

CubePlan planCubes(std::span<const CubeRun> runs, double size, const Camera& camera, std::uint64_t budget) {
    // In pixels: the side below which a cube's faces cannot be told apart, and that of the largest square.
    constexpr double smallestCube = 1.5, largestSquare = 32;
    const Projection projection = projectionOf(camera);
    const Frustum frustum(projection, {0, 0}, {1.0 * camera.width, 1.0 * camera.height});
    std::vector<CubeRun> inView;
    std::ranges::copy_if(runs, std::back_inserter(inView),
                         [&](const CubeRun& run) { return frustum.mayTouch(run.bounds); });
    std::ranges::sort(inView, {}, [&](const CubeRun& run) { return projection.depth.minOver(run.bounds); });

    const auto sideAt = [&](double w) { return size * projection.scale / std::max(w, 1e-30); };
    CubePlan plan;
    std::uint64_t corners = 0;
    for (const CubeRun& run : inView) {
        const bool small = sideAt(projection.w.minOver(run.bounds)) < smallestCube;
        if (!small) corners += std::uint64_t{cubeCorners} * run.count;
        plan.budgetReached = corners > budget;
        const bool squares = small || plan.budgetReached;
        // A cube seen from a corner is wider than its side.
        const double side = std::min(1.4 * sideAt(projection.w.at(run.bounds.centre())), largestSquare);
        plan.choices.push_back({run.first, run.count, squares ? static_cast<int>(std::ceil(side)) : 0});
        plan.points += std::uint64_t{run.count} * (squares ? 1 : cubeCorners);
    }
    return plan;
}

}  // namespace stipple
