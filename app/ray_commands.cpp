#include "app/ray_commands.h"

#include "app/terminal.h"
#include "core/cameras/point_colours.h"
#include "core/project/project.h"
#include "core/rays/array_files.h"
#include "core/rays/ray_batch.h"
#include "core/rays/voxelise.h"

namespace stipple {
namespace {

/// A whole project that has the scans asked for.
struct Opened : Project {
    Opened(const Path& path, const RayArguments& given) : Project(path, Access::ReadOnly) {
        requireComplete();
        for (const ScanWindow& scans : {given.scans, given.rays.images}) {
            if (scans != ScanWindow()) requireScan(*this, scans.last);
        }
    }
};

}  // namespace

void runRays(const Path& project, const Path& out, const RayArguments& given) {
    const Opened opened(project, given);
    TerminalProgress progress;
    const CameraRays rays = raysFor(opened, given.rays);
    const VoxelGrid grid = voxelise(opened, {.window = given.scans}, {.size = given.voxel}, progress);
    const std::vector<RayBounds> bounds = castRays(grid, {rays.size(), std::cref(rays)}, progress);
    writeRays(rays, bounds, given.fillMisses, out);
    const auto hits = std::ranges::count_if(bounds, &RayBounds::hit);
    if (hits == 0) printNotes("warning", {"every ray misses"});
    fmt::print("Rays: {}. Hits: {}. Voxels: {}.\n", rays.size(), hits, grid.voxels().size());
}

void runVoxels(const Path& project, const Path& out, const RayArguments& given) {
    const Opened opened(project, given);
    TerminalProgress progress;
    const Play play{.window = given.scans};
    VoxelOptions options{.size = given.voxel};
    if (given.imageColours)
        options.imageColours =
            std::make_shared<const PointColours>(opened, CameraRig(opened.info()), play, progress);
    const VoxelGrid grid = voxelise(opened, play, options, progress);
    writeVoxels(grid, out);
    fmt::print("Voxels: {}.\n", grid.voxels().size());
}

void runCompletion(const Path& project, const Path& out, const RayArguments& given) {
    TerminalProgress progress;
    exportCompletion(Opened(project, given), out, {given.scans, given.following}, progress);
}

void runMaps(const Path& project, const Path& out, const RayArguments& given) {
    const Opened opened(project, given);
    TerminalProgress progress;
    exportMaps(opened, CameraRig(opened.info()), out,
               {{.window = given.scans}, given.rays.camera, given.around, given.overlays}, progress);
}

}  // namespace stipple
