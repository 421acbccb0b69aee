#include "core/rays/completion.h"

#include "core/base/parallel.h"
#include "core/io/output/output_file.h"
#include "core/io/output/staged_output.h"
#include "core/model/eigen.h"
#include "core/project/project.h"
#include "core/rays/voxelise.h"

namespace stipple {
namespace {

using Mask = std::vector<std::uint8_t>;

constexpr std::size_t voxelCount =
    std::size_t{1} * completionCells[0] * completionCells[1] * completionCells[2];
/// From the grid's corner.
constexpr Box gridBox{{},
                      {completionCells[0] * completionVoxel, completionCells[1] * completionVoxel,
                       completionCells[2] * completionVoxel}};
/// SemanticKITTI leaves out the points outside this range from their sensor; the nearest are of its own car.
constexpr Interval sensorRange{2.5, 70};

std::size_t placeOf(const VoxelCell& cell) {
    return (static_cast<std::size_t>(cell[0]) * completionCells[1] + cell[1]) * completionCells[2] + cell[2];
}

VoxelGrid gatherVoxels(const Project& project, const ScanWindow& scans, const Eigen::Affine3d& toWorld) {
    Play play{.window = scans, .clip = Box(), .range = sensorRange};
    for (int corner = 0; corner < 8; ++corner) play.clip->extend(toPose(toWorld) * gridBox.corner(corner));
    Progress silent;
    return voxelise(
        project, play,
        {.size = completionVoxel, .frame = toPose(toWorld.inverse()), .within = gridBox, .classesOnly = true},
        silent);
}

template <typename Use>
void forEachVoxel(const VoxelGrid& grid, const Use& use) {
    for (const Voxel& voxel : grid.voxels()) {
        const Vec3 centre = grid.boxOf(voxel).centre();
        if (!gridBox.contains(centre)) continue;
        const auto cell = [&](int axis) { return static_cast<std::int32_t>(centre[axis] / completionVoxel); };
        use(placeOf({cell(0), cell(1), cell(2)}), voxel);
    }
}

/// Clears each voxel of `hidden` whose centre a ray from `sensor` reaches before any occupied voxel.
void reveal(const VoxelGrid& grid, const Vec3& sensor, Mask& hidden) {
    // Voxels go in small blocks, whose rays run together.
    constexpr int side = 4;
    parallelFor(completionCells[0] / side, [&](std::size_t slice) {
        std::vector<Ray> rays;
        std::vector<std::pair<std::size_t, double>> goals;
        std::vector<VoxelHit> hits;
        for (int block = 0; block < completionCells[1] / side; ++block) {
            rays.clear();
            goals.clear();
            for (int number = 0; number < side * side * completionCells[2]; ++number) {
                const VoxelCell cell{static_cast<int>(slice) * side + number % side,
                                     block * side + number / side % side, number / (side * side)};
                if (hidden[placeOf(cell)] == 0) continue;
                const Vec3 way = Vec3{cell[0] + 0.5, cell[1] + 0.5, cell[2] + 0.5} * completionVoxel - sensor;
                rays.push_back({sensor, way.norm() > 0 ? normalised(way) : Vec3{1, 0, 0}});
                goals.emplace_back(placeOf(cell), way.norm());
            }
            hits.resize(rays.size());
            grid.findFirst(rays, hits);
            for (std::size_t ray = 0; ray < rays.size(); ++ray)
                hidden[goals[ray].first] = hits[ray].distance <= goals[ray].second ? 1 : 0;
        }
    });
}

/// The high bit first.
void writeBits(const Mask& mask, const Path& file) {
    std::vector<std::uint8_t> bytes(mask.size() / 8);
    for (std::size_t place = 0; place < mask.size(); ++place)
        bytes[place / 8] |= mask[place] << (7 - place % 8);
    OutputFile(file).append(std::as_bytes(std::span(bytes)));
}

}  // namespace

CompletionGrids completeScan(const Project& project, std::uint32_t scan, std::uint32_t following,
                             const Progress& progress) {
    const std::vector<Scan>& scans = project.info().scans;
    const auto last = static_cast<std::uint32_t>(
        project.info().posed ? std::min(std::size_t{scan} + following, scans.size() - 1) : scan);
    const Eigen::Affine3d toWorld =
        toEigen(scans[scan].pose) * Eigen::Translation3d(toEigen(completionCorner));
    const auto sensorOf = [toGrid = toPose(toWorld.inverse()), &scans](std::uint32_t number) {
        return toGrid * scans[number].pose.origin();
    };

    CompletionGrids grids{Mask(voxelCount), std::vector<ClassId>(voxelCount), Mask(voxelCount, 1)};
    forEachVoxel(gatherVoxels(project, {scan, scan}, toWorld),
                 [&](std::size_t place, const Voxel&) { grids.occupied[place] = 1; });
    const VoxelGrid gathered = gatherVoxels(project, {scan, last}, toWorld);
    reveal(gathered, sensorOf(scan), grids.occluded);
    grids.invalid = grids.occluded;
    forEachVoxel(gathered, [&](std::size_t place, const Voxel& voxel) {
        grids.classes[place] = classOf(voxel.label);
        grids.invalid[place] = 0;
    });
    for (std::uint32_t later = scan + 1; later <= last; ++later) {
        progress.throwIfCancelled();
        reveal(gathered, sensorOf(later), grids.invalid);
    }
    return grids;
}

std::size_t exportCompletion(const Project& project, const Path& out, const CompletionOptions& options,
                             Progress& progress) {
    project.requireComplete();
    std::vector<std::uint32_t> scans;
    for (std::uint32_t scan = 0; scan < project.info().scans.size(); ++scan) {
        if (options.scans.contains(scan)) scans.push_back(scan);
    }
    StagedOutput output;
    output.fillWholeFolders();
    progress.begin("Completing scans", scans.size());
    for (const std::uint32_t scan : scans) {
        const auto stage = [&](const char* extension) {
            return output.stage(out / "voxels" /
                                Path(project.info().scans[scan].name).replace_extension(extension));
        };
        const Path occupancy = stage(".bin");
        const CompletionGrids grids = completeScan(project, scan, options.following, progress);
        writeBits(grids.occupied, occupancy);
        writeBits(grids.occluded, stage(".occluded"));
        writeBits(grids.invalid, stage(".invalid"));
        OutputFile(stage(".label")).append(std::as_bytes(std::span(grids.classes)));
        progress.advance(1);
    }
    output.commit();
    return scans.size();
}

}  // namespace stipple
