#pragma once

#include <memory>

#include "core/base/progress.h"
#include "core/model/display.h"
#include "core/model/play.h"
#include "core/rays/voxel_grid.h"

namespace stipple {

class LabelCounts;
class PointColours;
class Project;

/// A voxel counts once for each label among its points.
inline constexpr std::size_t mostVoxels = 10'000'000;

struct VoxelOptions {
    double size = 0.2;
    /// The colours that are averaged.
    BaseColouring colouring{column::rgb};
    /// With these, they stand in for the cloud's own RGB.
    std::shared_ptr<const PointColours> imageColours;
    /// From the world to the frame whose multiples of `size` the voxels are aligned to.
    Pose frame;
    /// In that frame. Points outside are left out.
    std::optional<Box> within;
    /// The vote is among classes, and no voxel has an instance.
    bool classesOnly = false;

    bool operator==(const VoxelOptions&) const = default;
};

/// Throws Error for a size out of range.
void checkVoxelSize(double size);

/// A voxel for each cube that holds a point in play, with its points' mean colour and commonest label; a tie
/// goes to the lowest. A point on a face belongs to the cube above it. Throws Error past the limits.
VoxelGrid voxelise(const Project& project, const Play& play, const VoxelOptions& options, Progress& progress);

/// Keeps the last voxels until the labels or anything else that decides them change. For one thread at a
/// time.
class VoxelCache {
public:
    struct Inputs {
        /// Each edit makes new counts.
        std::shared_ptr<const LabelCounts> counts;
        Play play;
        VoxelOptions options;

        bool operator==(const Inputs&) const = default;
    };

    std::shared_ptr<const VoxelGrid> of(const Project& project, const Play& play, const VoxelOptions& options,
                                        Progress& progress);

private:
    Inputs inputs_;
    std::shared_ptr<const VoxelGrid> grid_;
};

}  // namespace stipple
