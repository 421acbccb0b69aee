#include "core/columns/normal_cache.h"

#include "core/columns/node_access.h"
#include "core/project/project.h"
#include "core/spatial/neighbours.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

Normals estimateNormals(const NodeGeometry& geometry, double spacing) {
    constexpr int neighbourCount = 12;
    std::vector<Vec3> positions(geometry.points());
    for (std::uint32_t slot = 0; slot < positions.size(); ++slot) positions[slot] = geometry.position(slot);
    // A LiDAR's points crowd along its rings, and a line has no normal. Merged, neighbours reach the next
    // ring.
    const Voxels merged(positions, std::max(2 * spacing, geometry.step()));
    const Neighbours neighbours(merged.centres);

    Normals ofVoxels;
    Neighbours::Found found;
    std::vector<Vec3> near;
    for (const Vec3& centre : merged.centres) {
        neighbours.nearest(centre, neighbourCount, found);
        near.clear();
        for (const int place : found.places) near.push_back(merged.centres[place]);
        const Vec3 normal = near.size() < 3 ? Vec3{0, 0, 1} : fitPlane(near).plane.normal;
        const auto packed = [&](int axis) {
            return static_cast<std::int8_t>(std::lround(127 * normal[axis]));
        };
        ofVoxels.push_back({packed(0), packed(1), packed(2)});
    }
    Normals normals(positions.size());
    std::ranges::transform(merged.ofPoint, normals.begin(), [&](int voxel) { return ofVoxels[voxel]; });
    return normals;
}

}  // namespace

NormalCache::NormalCache(const Project& project) : columns_(project.budgets().cacheBytes / 5) {}

std::shared_ptr<const Normals> NormalCache::column(NodeAccess& node) {
    if (auto resident = residentColumn(node.id())) return resident;
    auto normals = std::make_shared<const Normals>(estimateNormals(node.geometry(), node.node().spacing()));
    const std::lock_guard lock(mutex_);
    columns_.put(node.id(), normals, normals->size() * sizeof(Normals::value_type));
    return normals;
}

std::shared_ptr<const Normals> NormalCache::residentColumn(NodeId node) {
    const std::lock_guard lock(mutex_);
    return columns_.find(node);
}

}  // namespace stipple
