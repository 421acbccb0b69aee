#include "core/assist/small_body.h"

#include <tuple>

#include "core/columns/stage.h"
#include "core/spatial/groups.h"
#include "core/spatial/neighbours.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

/// Lengths are in voxels, but where they say otherwise.
struct SmallBodyTuning {
    double finestVoxelMetres = 0.003;
    double voxelsPerSpacing = 1.5;
    double touching = 2.2;
    double normalReach = 3;
    /// A voxel lies in a crease when this share of its neighbours turn toward it by more than this sine.
    double creaseShare = 0.15;
    double creaseTurn = 0.2;
    /// A smaller part between creases is noise, and goes to what is next to it.
    std::size_t fewestVoxels = 40;
    /// Hollow and rounded are told apart by the side that the camera sees. A depth camera is at the origin,
    /// and at least this far above the support.
    double lowestCameraMetres = 0.2;
    /// The two walls of a cup end at one height, and its outline is about round.
    double rimMetres = 0.015;
    double roundness = 0.7;
    double outlineGrowth = 1.3;
};
constexpr SmallBodyTuning tuning;

std::vector<char> creasesOf(const std::vector<Vec3>& centres, const Neighbours& neighbours, double side,
                            const Vec3& camera, double turn) {
    const auto nearTo = [&](std::size_t voxel) -> const std::vector<int>& {
        thread_local Neighbours::Found found;
        neighbours.within(centres[voxel], tuning.normalReach * side, found);
        return found.places;
    };
    const std::vector<Vec3> normals = tabulate(centres.size(), [&](std::size_t voxel) {
        std::vector<Vec3> near{centres[voxel]};
        for (const int other : nearTo(voxel)) near.push_back(centres[other]);
        const Vec3 normal = fitPlane(near).plane.normal;
        return normal * (normal.dot(camera - centres[voxel]) < 0 ? -1 : 1);
    });
    return tabulate(centres.size(), [&](std::size_t voxel) -> char {
        const std::vector<int>& near = nearTo(voxel);
        const auto turnsIn = [&](int other) {
            const Vec3 step = centres[other] - centres[voxel];
            return (normals[voxel] - normals[other]).dot(step) > turn * step.norm();
        };
        return static_cast<double>(std::ranges::count_if(near, turnsIn)) >
                       tuning.creaseShare * static_cast<double>(near.size())
                   ? 1
                   : 0;
    });
}

/// Names the part of each voxel. The parts between creases are found first, and then share the creases out.
std::vector<int> partsOf(const std::vector<Vec3>& centres, const Neighbours& neighbours, double touching,
                         std::vector<char> inCrease) {
    std::vector<int> parts(centres.size(), -1);
    Neighbours::Found found;
    const auto spread = [&](std::vector<int>& front) {
        for (std::size_t next = 0; next < front.size(); ++next) {
            neighbours.within(centres[front[next]], touching, found);
            for (const int other : found.places) {
                if (parts[other] >= 0 || inCrease[other] != 0) continue;
                parts[other] = parts[front[next]];
                front.push_back(other);
            }
        }
    };
    const auto startParts = [&](std::size_t fewest) {
        std::vector<int> named;
        for (int voxel = 0; voxel < std::ssize(centres); ++voxel) {
            if (parts[voxel] >= 0 || inCrease[voxel] != 0) continue;
            std::vector<int> members{parts[voxel] = voxel};
            spread(members);
            if (members.size() >= fewest) {
                named.insert(named.end(), members.begin(), members.end());
                continue;
            }
            for (const int member : members)
                std::tie(parts[member], inCrease[member]) = std::pair(-1, char{1});
        }
        return named;
    };
    std::vector<int> named = startParts(tuning.fewestVoxels);
    std::ranges::fill(inCrease, 0);
    spread(named);
    startParts(1);
    return parts;
}

/// Adds the other wall of each wanted cup or bowl. The far one is seen from inside, and hangs in the air.
void addOtherWalls(const std::vector<Vec3>& centres, const std::vector<int>& parts,
                   std::vector<bool>& wanted) {
    std::map<int, std::vector<Vec3>> members;
    for (std::size_t voxel = 0; voxel < parts.size(); ++voxel)
        members[parts[voxel]].push_back(centres[voxel]);
    std::map<int, Extent> extents;
    for (const auto& [part, points] : members)
        extents[part] = {Footprint(points), boundsOf(points).min.z, boundsOf(points).max.z};
    const std::vector<bool> clicked = wanted;
    for (const auto& [part, own] : extents) {
        if (!clicked[part]) continue;
        for (const auto& [other, extent] : extents) {
            const Footprint both = own.footprint.joined(extent.footprint);
            const double longer = std::max(own.footprint.length(), extent.footprint.length());
            if (std::abs(own.top - extent.top) < tuning.rimMetres &&
                both.length() < tuning.outlineGrowth * longer &&
                both.width() > tuning.roundness * both.length() &&
                std::abs(own.bottom - extent.bottom) > 0.05 * own.top)
                wanted[other] = true;
        }
    }
}

}  // namespace

std::vector<bool> smallBodyAt(std::span<const Sample> samples, const Seeds& seeds, const Stage& stage) {
    const auto stands = [](const Sample& sample) {
        return !sample.height.ground && sample.height.millimetres > 0;
    };
    std::vector<Vec3> standing;
    for (const Sample& sample : samples) {
        if (stands(sample)) standing.push_back(sample.position);
    }
    std::vector<bool> taken(samples.size());
    if (standing.empty()) return taken;
    const double side = std::max(tuning.finestVoxelMetres, tuning.voxelsPerSpacing * stage.spacing());
    const Voxels voxels(standing, side);
    const Neighbours neighbours(voxels.centres);
    const Vec3 camera = stage.place({});
    const std::vector<int> parts = partsOf(
        voxels.centres, neighbours, tuning.touching * side * std::max(1.0, seeds.looseness),
        camera.z < tuning.lowestCameraMetres
            ? std::vector<char>(voxels.centres.size())
            : creasesOf(voxels.centres, neighbours, side, camera, tuning.creaseTurn * seeds.looseness));

    std::vector<bool> wanted(parts.size());
    Neighbours::Found found;
    for (const Sample& click : seeds.inside) {
        neighbours.nearest(click.position, 1, found);
        if (stands(click)) wanted[parts[found.places.front()]] = true;
    }
    if (seeds.looseness >= 1) addOtherWalls(voxels.centres, parts, wanted);
    // An exclusion on a part that is wanted takes the side that is nearer to it than to any other click.
    const Neighbours inside(positionsOf(seeds.inside));
    const Neighbours outside(positionsOf(seeds.outside));
    for (std::size_t place = 0, next = 0; place < samples.size(); ++place)
        taken[place] =
            stands(samples[place]) && wanted[parts[voxels.ofPoint[next++]]] &&
            inside.distanceTo(samples[place].position) <= outside.distanceTo(samples[place].position);
    return taken;
}

}  // namespace stipple
