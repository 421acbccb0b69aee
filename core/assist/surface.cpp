#include "core/assist/surface.h"

#include <queue>
#include <utility>

#include "core/assist/kerbs.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/columns/stage.h"
#include "core/columns/terrain.h"
#include "core/spatial/neighbours.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

/// Lengths are in metres, for a street. A small scene is magnified to that size.
struct SurfaceTuning {
    double reach = 20;
    double voxelSide = 0.12;
    /// A plane is fitted to the voxels this near to a place and this near to the plane before it.
    double patchRadius = 1.2;
    double patchThickness = 0.05;
    /// Enough neighbours to step from one ring of a scanner to the next, and the longest such step.
    int links = 20;
    double longestLink = 1.5;
    /// The tolerances at which a road crosses ever higher edges, each with its leniency, and then any.
    std::array<std::pair<float, float>, 3> roadSteps{{{0.04F, 0.7F}, {0.055F, 1}, {0.08F, 1.8F}}};
    float crossesKerbs = 0.11F;
    /// A speck is lower than this, with at most this many of its scan's points so near it, over plenty of
    /// ground.
    double speckHeight = 1.2;
    double speckReach = 0.6;
    int speckPoints = 12;
    std::size_t groundUnderSpeck = 200;
};
constexpr SurfaceTuning tuning;

struct Patch {
    Vec3 centre;
    Plane plane;
};

std::vector<Vec3> around(const Voxels& voxels, const Neighbours& neighbours, const Vec3& centre,
                         double radius) {
    Neighbours::Found found;
    neighbours.within(centre, radius, found);
    std::vector<Vec3> points(found.places.size());
    std::ranges::transform(found.places, points.begin(), [&](int voxel) { return voxels.centres[voxel]; });
    return points;
}

bool liesOn(const Plane& plane, const Vec3& point) {
    return std::abs(plane.at(point)) < tuning.patchThickness;
}

/// Through the points that lie on `rough`. None when they are in a line, as a single ring's are.
std::optional<Plane> refitted(const Plane& rough, std::vector<Vec3> points) {
    std::erase_if(points, [&](const Vec3& point) { return !liesOn(rough, point); });
    if (points.size() < 5) return std::nullopt;
    const PlaneFit fit = fitPlane(points);
    return fit.breadth < tuning.voxelSide * tuning.voxelSide ? std::nullopt : std::optional(fit.plane);
}

/// Of the planes through the click and two of the points, the one that holds the most: near an edge, a plain
/// fit would lean across it.
std::optional<Plane> planeThrough(const Vec3& click, const std::vector<Vec3>& points) {
    const std::size_t stride = points.size() / 24 + 1;
    Plane best;
    std::ptrdiff_t most = 0;
    for (std::size_t first = 0; first < points.size(); first += stride) {
        for (std::size_t second = 0; second < first; second += stride) {
            const Vec3 across = cross(points[first] - click, points[second] - click);
            if (across.norm() < tuning.voxelSide * tuning.voxelSide) continue;
            const Plane plane = Plane{across, -across.dot(click)} * (1 / across.norm());
            const auto held =
                std::ranges::count_if(points, [&](const Vec3& point) { return liesOn(plane, point); });
            if (held > most) std::tie(most, best) = std::pair(held, plane);
        }
    }
    return most > 0 ? refitted(best, points) : std::nullopt;
}

/// How a voxel is reached: the least tolerance that lets the surface get there, and the plane that it has
/// there.
struct Arrival {
    double tolerance = infinity;
    int voxel = 0;
    int patch = 0;

    auto operator<=>(const Arrival&) const = default;
};

std::vector<Arrival> flood(const Voxels& voxels, int start, std::vector<Patch>& patches,
                           const Progress& progress) {
    const Neighbours neighbours(voxels.centres);
    const Vec3& click = voxels.centres[start];
    for (const double radius : {tuning.patchRadius / 2, tuning.patchRadius, 3 * tuning.patchRadius}) {
        if (!patches.empty()) break;
        if (const auto plane = planeThrough(click, around(voxels, neighbours, click, radius)))
            patches.push_back({click, *plane});
    }
    if (patches.empty()) fail("there is no surface at the click");

    std::vector<Arrival> arrivals(voxels.centres.size());
    // A fit serves the voxels round it too. Zero where there is none yet.
    std::vector<int> ownPatch(arrivals.size());
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> front;
    front.push(arrivals[start] = {0, start, 0});
    Neighbours::Found found;
    while (!front.empty()) {
        progress.throwIfCancelled();
        Arrival here = front.top();
        front.pop();
        if (here != arrivals[here.voxel]) continue;
        const Vec3& centre = voxels.centres[here.voxel];
        if (const Patch patch = patches[here.patch];
            (centre - patch.centre).norm() > tuning.patchRadius / 2) {
            if (ownPatch[here.voxel] == 0) {
                const auto plane =
                    refitted(patch.plane, around(voxels, neighbours, centre, tuning.patchRadius));
                ownPatch[here.voxel] = static_cast<int>(patches.size());
                patches.push_back({centre, plane.value_or(patch.plane)});
                neighbours.within(centre, tuning.patchRadius / 2, found);
                for (const int other : found.places) {
                    if (liesOn(patches.back().plane, voxels.centres[other]))
                        ownPatch[other] = ownPatch[here.voxel];
                }
            }
            here.patch = ownPatch[here.voxel];
        }
        neighbours.nearest(centre, tuning.links, found);
        for (const int other : found.places) {
            const Vec3& next = voxels.centres[other];
            const double tolerance = std::max(here.tolerance, std::abs(patches[here.patch].plane.at(next)));
            if (tolerance >= arrivals[other].tolerance || tolerance > GrownSurface::widestTolerance) continue;
            if ((next - centre).norm() < tuning.longestLink)
                front.push(arrivals[other] = {tolerance, other, here.patch});
        }
    }
    return arrivals;
}

/// The least tolerance that reaches each sample from one of them. They are magnified by 1 / `scale`.
std::vector<float> tolerancesFrom(const Samples& samples, std::size_t clicked, double scale,
                                  const Progress& progress) {
    const double reach = tuning.reach * std::sqrt(scale);
    const Box area = grown({samples[clicked].position, samples[clicked].position}, reach);
    std::vector<Vec3> positions{samples[clicked].position * (1 / scale)};
    for (const Sample& sample : samples) {
        if (area.contains(sample.position)) positions.push_back(sample.position * (1 / scale));
    }
    const Voxels voxels(positions, tuning.voxelSide);
    std::vector<Patch> patches;
    const std::vector<Arrival> arrivals = flood(voxels, voxels.ofPoint.front(), patches, progress);
    std::vector<float> tolerances(samples.size(), noHeight);
    for (std::size_t place = 0, next = 1; place < samples.size(); ++place) {
        if (!area.contains(samples[place].position)) continue;
        const Arrival& arrival = arrivals[voxels.ofPoint[next]];
        tolerances[place] = static_cast<float>(
            std::max(arrival.tolerance, std::abs(patches[arrival.patch].plane.at(positions[next++]))));
    }
    return tolerances;
}

/// Spray and reflections of the vehicle hang over a road. A click on one is meant for the ground below.
Sample pastSpeck(const Project& project, const Play& play, const Sample& clicked, const Progress& progress) {
    if (clicked.height.ground || clicked.height.metres() > tuning.speckHeight || !isDrive(project))
        return clicked;
    Samples near =
        gather(project, play, grown({clicked.position, clicked.position}, 2 * tuning.speckHeight), progress);
    const auto apart = [&](const Sample& sample) { return (sample.position - clicked.position).norm(); };
    const auto inSpeck = [&](const Sample& sample) {
        return !sample.height.ground && sample.scan == clicked.scan && apart(sample) < tuning.speckReach;
    };
    if (std::ranges::count_if(near, inSpeck) > tuning.speckPoints) return clicked;
    std::erase_if(near, [](const Sample& sample) { return !sample.height.ground; });
    return near.size() < tuning.groundUnderSpeck ? clicked : std::ranges::min(near, {}, apart);
}

/// A plane bends up a dropped kerb and runs on over the pavement, so on the ground the edges decide.
void stopAtKerbs(const Kerbs& kerbs, const Samples& samples, std::vector<float>& tolerances) {
    std::array<GridMask, tuning.roadSteps.size()> roads;
    parallelFor(roads.size(),
                [&](std::size_t step) { roads[step] = kerbs.road(tuning.roadSteps[step].second); });
    const auto isEmpty = [](const GridMask& road) { return std::ranges::max(road.cells) == 0; };
    if (isEmpty(roads[1])) return;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const int at = kerbs.placeOf(samples[place].position);
        const std::size_t step =
            std::ranges::find_if(roads, [&](const GridMask& road) { return road[at] != 0; }) - roads.begin();
        float& tolerance = tolerances[place];
        if (step == roads.size()) {
            tolerance = std::max(tolerance, tuning.crossesKerbs);
        } else if (samples[place].height.ground &&
                   (tolerance == noHeight || tolerance < tuning.crossesKerbs)) {
            tolerance =
                step == 0 ? std::min(tolerance, tuning.roadSteps[0].first) : tuning.roadSteps[step].first;
        }
    }
}

}  // namespace

GrownSurface::GrownSurface(const Project& project, const Play& play, const Hit& click,
                           const Progress& progress) {
    const auto stage = stageOf(project);
    const double scale = stage->smallness();
    const Sample clicked = pastSpeck(project, play, sampleAt(project, play, click, progress), progress);
    const bool onRoad = clicked.height.ground && stage->isOutdoors();
    const double reach = tuning.reach * std::sqrt(scale);
    const Box area = grown({clicked.position, clicked.position}, reach);
    const Samples samples =
        gather(project, play, area, progress, onRoad ? WithHeights::Yes : WithHeights::No);
    const auto own = std::ranges::find_if(samples, [&](const Sample& sample) {
        return sample.is({.node = clicked.node, .slot = clicked.slot});
    });
    std::vector<float> tolerances = tolerancesFrom(samples, own - samples.begin(), scale, progress);
    if (onRoad) {
        Samples ground;
        std::ranges::copy_if(samples, std::back_inserter(ground),
                             [](const Sample& sample) { return sample.height.ground != 0; });
        stopAtKerbs(Kerbs(project, ground, clicked.position, reach), samples, tolerances);
    }
    for (std::size_t place = 0; place < samples.size(); ++place) {
        if (tolerances[place] <= widestTolerance)
            members_.push_back(
                {samples[place].node, samples[place].slot, static_cast<float>(tolerances[place] * scale)});
    }
}

Selection GrownSurface::within(double tolerance) const {
    Selection selection;
    std::vector<std::uint32_t> slots;
    for (auto member = members_.begin(); member != members_.end(); ++member) {
        if (member->tolerance <= tolerance) slots.push_back(member->slot);
        if (member + 1 == members_.end() || member[1].node != member->node)
            selection.add(member->node, std::exchange(slots, {}));
    }
    return selection;
}

}  // namespace stipple
