#include "core/spatial/clusters.h"

#include <algorithm>
#include <bit>

#include "core/base/error.h"
#include "core/spatial/disjoint_sets.h"

namespace stipple {
namespace {

constexpr int parts = 4;
/// A gap is this many cubes.
constexpr int reach = 2;
constexpr int across = 2 * reach + 1;

/// For each part of a cube, the parts of another that lie within a gap of it.
using Reached = std::array<std::uint64_t, 64>;

Reached reachedAt(int x, int y, int z) {
    Reached reached{};
    for (int own = 0; own < 64; ++own) {
        for (int other = 0; other < 64; ++other) {
            const int dx = x * parts + other / 16 - own / 16;
            const int dy = y * parts + other / 4 % 4 - own / 4 % 4;
            const int dz = z * parts + other % 4 - own % 4;
            if (dx * dx + dy * dy + dz * dz <= reach * parts * reach * parts)
                reached[own] |= std::uint64_t{1} << other;
        }
    }
    return reached;
}

bool touch(std::uint64_t own, std::uint64_t other, int x, int y, int z) {
    static const std::vector<Reached> table = [] {
        std::vector<Reached> all(across * across * across);
        for (int at = 0; at < std::ssize(all); ++at)
            all[at] =
                reachedAt(at / across / across - reach, at / across % across - reach, at % across - reach);
        return all;
    }();
    const Reached& reached = table[((x + reach) * across + y + reach) * across + z + reach];
    for (; own != 0; own &= own - 1) {
        if ((reached[std::countr_zero(own)] & other) != 0) return true;
    }
    return false;
}

}  // namespace

Clusters::Cube Clusters::cubeOf(const Vec3& point) const {
    constexpr double furthest = 2e9;
    Cube cube{.points = 1};
    int part = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double at = std::clamp((point[axis] - middle_[axis]) / side_, -furthest, furthest);
        const auto steps = static_cast<std::int64_t>(std::floor(at * parts));
        cube.place[axis] = static_cast<std::int32_t>(steps >> 2);
        part = part * parts + static_cast<int>(steps & 3);
    }
    cube.occupied = std::uint64_t{1} << part;
    return cube;
}

void Clusters::merge(std::vector<Cube>& cubes, std::size_t sorted) {
    const auto rest = cubes.begin() + static_cast<std::ptrdiff_t>(sorted);
    std::ranges::sort(rest, cubes.end(), {}, &Cube::place);
    std::ranges::inplace_merge(cubes, rest, {}, &Cube::place);
    std::size_t kept = 0;
    for (const Cube& cube : cubes) {
        if (kept > 0 && cubes[kept - 1].place == cube.place) {
            cubes[kept - 1].points += cube.points;
            cubes[kept - 1].occupied |= cube.occupied;
        } else {
            cubes[kept++] = cube;
        }
    }
    cubes.resize(kept);
    if (kept > mostCubes) fail("the points take too much room for a gap this small; put fewer in play");
}

void Clusters::add(std::span<const Vec3> points) {
    std::vector<Cube> cubes(points.size());
    std::ranges::transform(points, cubes.begin(), [&](const Vec3& point) { return cubeOf(point); });
    merge(cubes, 0);
    const std::lock_guard lock(mutex_);
    cubes_.insert(cubes_.end(), cubes.begin(), cubes.end());
    if (cubes_.size() < merged_ + merged_ / 2) return;
    merge(cubes_, merged_);
    merged_ = cubes_.size();
}

void Clusters::join(const Progress& progress) {
    merge(cubes_, merged_);
    const auto count = static_cast<int>(cubes_.size());
    DisjointSets sets(count);
    // The neighbours that come later lie in 13 upright runs. Each only moves forward from cube to cube.
    std::array<int, across * across / 2 + 1> runs{};
    for (int cube = 0; cube < count; ++cube) {
        progress.throwIfCancelled();
        const auto& [x, y, z] = cubes_[cube].place;
        for (int run = 0; run < std::ssize(runs); ++run) {
            const int dx = (run + reach) / across;
            const int dy = (run + reach) % across - reach;
            const std::array low{x + dx, y + dy, z - reach};
            const std::array high{x + dx, y + dy, z + reach};
            while (runs[run] < count && cubes_[runs[run]].place < low) ++runs[run];
            for (int other = runs[run]; other < count && cubes_[other].place <= high; ++other) {
                if (sets.find(cube) != sets.find(other) &&
                    touch(cubes_[cube].occupied, cubes_[other].occupied, dx, dy, cubes_[other].place[2] - z))
                    sets.join(cube, other);
            }
        }
    }
    clusterOfCube_.assign(count, -1);
    for (int cube = 0; cube < count; ++cube) {
        int& cluster = clusterOfCube_[sets.find(cube)];
        if (cluster < 0) {
            cluster = static_cast<int>(points_.size());
            points_.push_back(0);
        }
        clusterOfCube_[cube] = cluster;
        points_[cluster] += cubes_[cube].points;
    }
}

std::vector<int> Clusters::of(std::span<const Vec3> points) const {
    std::vector<int> clusters;
    clusters.reserve(points.size());
    auto cube = cubes_.begin();
    for (const Vec3& point : points) {
        const auto place = cubeOf(point).place;
        if (cube->place != place) cube = std::ranges::lower_bound(cubes_, place, {}, &Cube::place);
        clusters.push_back(clusterOfCube_[cube - cubes_.begin()]);
    }
    return clusters;
}

}  // namespace stipple
