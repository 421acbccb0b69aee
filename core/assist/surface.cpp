#include "core/assist/surface.h"

#include <queue>
#include <utility>

#include "core/base/error.h"
#include "core/columns/stage.h"
#include "core/spatial/neighbours.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

// Lengths are in metres, for a street. A small scene is magnified to that size.
constexpr double reach = 20;
constexpr double voxelSide = 0.12;
/// A plane is fitted to the voxels this near to a place and this near to the plane before it.
constexpr double patchRadius = 1.2;
constexpr double patchThickness = 0.05;
/// Enough neighbours to step from one ring of a scanner to the next, and the longest such step.
constexpr int links = 20;
constexpr double longestLink = 1.5;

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
    return std::abs(plane.at(point)) < patchThickness;
}

/// Through the points that lie on `rough`. None when they are in a line, as a single ring's are.
std::optional<Plane> refitted(const Plane& rough, std::vector<Vec3> points) {
    std::erase_if(points, [&](const Vec3& point) { return !liesOn(rough, point); });
    if (points.size() < 5) return std::nullopt;
    const PlaneFit fit = fitPlane(points);
    return fit.breadth < voxelSide * voxelSide ? std::nullopt : std::optional(fit.plane);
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
            if (across.norm() < voxelSide * voxelSide) continue;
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
    for (const double radius : {patchRadius / 2, patchRadius, 3 * patchRadius}) {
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
        if (const Patch patch = patches[here.patch]; (centre - patch.centre).norm() > patchRadius / 2) {
            if (ownPatch[here.voxel] == 0) {
                const auto plane = refitted(patch.plane, around(voxels, neighbours, centre, patchRadius));
                ownPatch[here.voxel] = static_cast<int>(patches.size());
                patches.push_back({centre, plane.value_or(patch.plane)});
                neighbours.within(centre, patchRadius / 2, found);
                for (const int other : found.places) {
                    if (liesOn(patches.back().plane, voxels.centres[other]))
                        ownPatch[other] = ownPatch[here.voxel];
                }
            }
            here.patch = ownPatch[here.voxel];
        }
        neighbours.nearest(centre, links, found);
        for (const int other : found.places) {
            const Vec3& next = voxels.centres[other];
            const double tolerance = std::max(here.tolerance, std::abs(patches[here.patch].plane.at(next)));
            if (tolerance >= arrivals[other].tolerance || tolerance > GrownSurface::widestTolerance) continue;
            if ((next - centre).norm() < longestLink)
                front.push(arrivals[other] = {tolerance, other, here.patch});
        }
    }
    return arrivals;
}

}  // namespace

GrownSurface::GrownSurface(const Project& project, const Play& play, const Hit& click,
                           const Progress& progress) {
    const auto stage = stageOf(project);
    const double scale = stage->smallness();
    const Vec3 start = stage->place(click.position);
    Samples samples =
        gather(project, play, grown({start, start}, reach * std::sqrt(scale)), progress, WithHeights::No);
    for (Sample& sample : samples) sample.position = sample.position * (1 / scale);
    const auto clicked =
        std::ranges::find_if(samples, [&](const Sample& sample) { return sample.is(click); });
    if (clicked == samples.end()) fail("point {} of scan {} is not in play", click.id.index, click.id.scan);
    const Voxels voxels(positionsOf(samples), voxelSide);
    std::vector<Patch> patches;
    const std::vector<Arrival> arrivals =
        flood(voxels, voxels.ofPoint[clicked - samples.begin()], patches, progress);
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const Sample& sample = samples[place];
        const Arrival& arrival = arrivals[voxels.ofPoint[place]];
        const double tolerance =
            std::max(arrival.tolerance, std::abs(patches[arrival.patch].plane.at(sample.position)));
        if (tolerance <= widestTolerance)
            members_.push_back({sample.node, sample.slot, static_cast<float>(tolerance * scale)});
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
