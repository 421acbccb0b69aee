#include "core/assist/crown.h"

#include <set>

#include "core/spatial/grid_shapes.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

/// Lengths are in metres.
struct CrownTuning {
    double finestCell = 0.5;
    /// A summit is a tree's top when nothing within this reach, which grows with its height, is higher.
    double leastSummitReach = 1;
    double summitReachPerHeight = 0.04;
    float gapWeight = 0.02F;
    /// Half of the points in a column of leaves lie further than this off any plane.
    double leafiness = 0.2;
};
constexpr CrownTuning tuning;

/// The height of the highest point in each cell, smoothed.
class Canopy {
public:
    Canopy(std::span<const Sample> samples, const Vec3& middle, double cell)
        : corner_(middle - Vec3{crownReach, crownReach, 0}), cell_(cell) {
        const int side = static_cast<int>(2 * crownReach / cell) + 1;
        heights_ = {side, side, 0};
        Grid<float> seen = heights_;
        for (const Sample& sample : samples) {
            const int at = placeOf(sample.position);
            heights_[at] = std::max(heights_[at], static_cast<float>(sample.height.metres()));
            // A pulse that gets through the leaves must not dig a pit in the crown.
            seen[at] = std::max(seen[at], standsClear(sample) ? 1 : tuning.gapWeight);
        }
        blur(heights_, 2);
        blur(seen, 2);
        for (int at = 0; at < seen.size(); ++at) heights_[at] /= std::max(seen[at], 0.01F);
    }

    int placeOf(const Vec3& position) const {
        const Vec3 cells = (position - corner_) * (1 / cell_);
        return heights_.placeNear(static_cast<float>(cells.x), static_cast<float>(cells.y));
    }

    /// Joins each cell to the summit that one climbs to from it.
    DisjointSets basins(double looseness) const {
        DisjointSets basins(heights_.size());
        for (int at = 0; at < heights_.size(); ++at) {
            const double reach =
                (tuning.leastSummitReach + tuning.summitReachPerHeight * heights_[at]) * looseness;
            const int next = highestNear(at, 1.5);
            basins.join(at, next != at ? next : highestNear(at, reach / cell_));
        }
        return basins;
    }

private:
    int highestNear(int at, double cells) const {
        const int reach = static_cast<int>(std::min<double>(cells, heights_.rows));
        int highest = at;
        for (int y = -reach; y <= reach; ++y) {
            for (int x = -reach; x <= reach; ++x) {
                const int column = at % heights_.columns + x;
                const int row = at / heights_.columns + y;
                if (x * x + y * y <= cells * cells && heights_.contains(column, row) &&
                    heights_(column, row) > heights_[highest])
                    highest = heights_.place(column, row);
            }
        }
        return highest;
    }

    Vec3 corner_;
    double cell_;
    Grid<float> heights_;
};

}  // namespace

bool isFoliage(std::span<const Sample> samples, const Sample& click, double spacing) {
    std::vector<Vec3> near{click.position};
    for (const Sample& sample : samples) {
        const Vec3 offset = sample.position - click.position;
        if (standsClear(sample) && std::hypot(offset.x, offset.y) < std::max(1.5, 4 * spacing))
            near.push_back(sample.position);
    }
    const Plane plane = fitPlane(near).plane;
    return 2 * std::ranges::count_if(
                   near, [&](const Vec3& point) { return std::abs(plane.at(point)) > tuning.leafiness; }) >
           std::ssize(near);
}

std::vector<bool> crownAt(std::span<const Sample> samples, const Seeds& seeds, double spacing) {
    const Canopy canopy(samples, seeds.inside.front().position, std::max(tuning.finestCell, spacing));
    DisjointSets basins = canopy.basins(seeds.looseness);
    std::set<int> wanted;
    for (const Sample& click : seeds.inside) wanted.insert(basins.find(canopy.placeOf(click.position)));
    const Neighbours inside(positionsOf(seeds.inside));
    const Neighbours outside(positionsOf(seeds.outside));
    std::vector<bool> taken(samples.size());
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const Vec3& at = samples[place].position;
        taken[place] = standsClear(samples[place]) && wanted.contains(basins.find(canopy.placeOf(at))) &&
                       inside.distanceTo(at) <= outside.distanceTo(at);
    }
    return taken;
}

}  // namespace stipple
