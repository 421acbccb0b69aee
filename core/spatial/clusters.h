#pragma once

#include <array>
#include <cstdint>
#include <mutex>
#include <span>
#include <vector>

#include "core/base/progress.h"
#include "core/model/geometry.h"

namespace stipple {

/// Finds which points can be reached from one another in steps of at most a gap, give or take a fifth of it.
/// It keeps no point, only the room that they take: add them all, join(), then ask for each again.
class Clusters {
public:
    /// More cubes than this, each half a gap wide, are refused.
    static constexpr std::size_t mostCubes = 20'000'000;

    /// Points more than a billion gaps from `middle` count as that far.
    Clusters(double gap, const Vec3& middle) : side_(gap / 2), middle_(middle) {}

    /// Threads may call it at once.
    void add(std::span<const Vec3> points);
    /// `progress` only cancels.
    void join(const Progress& progress);

    std::size_t size() const { return points_.size(); }
    std::uint64_t pointsIn(int cluster) const { return points_[cluster]; }
    /// For points that were added. The numbers do not depend on the order in which they were.
    std::vector<int> of(std::span<const Vec3> points) const;

private:
    /// Small enough that all its points are within a gap of each other.
    struct Cube {
        std::array<std::int32_t, 3> place{};
        std::uint32_t points = 0;
        /// A bit for each of its 4 x 4 x 4 parts.
        std::uint64_t occupied = 0;
    };

    Cube cubeOf(const Vec3& point) const;
    /// Sorts them, and leaves one for each place. The first `sorted` are so already.
    static void merge(std::vector<Cube>& cubes, std::size_t sorted);

    double side_;
    Vec3 middle_;
    std::mutex mutex_;
    std::vector<Cube> cubes_;
    std::size_t merged_ = 0;
    std::vector<int> clusterOfCube_;
    std::vector<std::uint64_t> points_;
};

}  // namespace stipple
