#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/model/world_frame.h"
#include "core/spatial/ground_fit.h"

namespace stipple {

class Project;

/// The space that the assists and the learner work in: metres, with z up. A small scene on a flat support,
/// such as a table seen by a depth camera, is also turned so that the support lies at z = 0.
class Stage {
public:
    /// `sample` is spread over the cloud, and `spacing` is the usual gap between its points. Both are in the
    /// world's units.
    Stage(const WorldFrame& frame, std::vector<Vec3> sample, double spacing);

    Vec3 place(const Vec3& world) const {
        return {axes_[0].at(world), axes_[1].at(world), axes_[2].at(world)};
    }
    Vec3 toWorld(const Vec3& staged) const;
    /// Round the turned box, which is finite.
    Box toWorld(const Box& staged) const;

    /// In metres: the usual gap between points, and the smallest detail that matters in a scene of this size.
    double spacing() const { return spacing_; }
    double grain() const { return grain_; }
    /// What to scale a street's lengths by: less than 1 in a small scene on a support.
    double smallness() const;
    /// What to scale a street's gaps by: less than 1 in a room, and more in a sparse cloud.
    double coarseness() const;
    /// Whether it is as large as a street, rather than a room or a table.
    bool isOutdoors() const;
    /// Of the bulk of the points.
    const Vec3& middle() const { return middle_; }
    bool hasSupport() const { return supportThickness_.has_value(); }
    /// Over the support, which there must be.
    Height heightOf(const Vec3& world) const;

private:
    void standOnSupport(std::span<const Vec3> staged, bool upIsKnown);

    /// At right angles to one another.
    std::array<Plane, 3> axes_;
    double spacing_ = 0;
    double grain_ = 0;
    Vec3 middle_;
    std::optional<double> supportThickness_;
};

/// It is worked out once, and again when an import adds points or the units change. It may read the disk.
std::shared_ptr<const Stage> stageOf(const Project& project);

}  // namespace stipple
