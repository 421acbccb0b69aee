#pragma once

#include <memory>
#include <span>
#include <vector>

#include "core/model/geometry.h"

namespace stipple {

/// Finds the points near a position. Threads may share one.
class Neighbours {
public:
    /// Reused from search to search.
    struct Found {
        std::vector<int> places;
        std::vector<float> squaredDistances;
    };

    explicit Neighbours(std::span<const Vec3> points);
    ~Neighbours();

    /// Nearest first. Fewer than `count` when there are no more.
    void nearest(const Vec3& position, int count, Found& found) const;
    /// In no order.
    void within(const Vec3& position, double radius, Found& found) const;
    /// Infinite when there are no points.
    double distanceTo(const Vec3& position) const;

private:
    struct Tree;

    std::unique_ptr<Tree> tree_;
};

/// Points merged into the cubes of a lattice.
struct Voxels {
    Voxels(std::span<const Vec3> points, double side);

    /// The mean of each one's points.
    std::vector<Vec3> centres;
    std::vector<int> ofPoint;
};

}  // namespace stipple
