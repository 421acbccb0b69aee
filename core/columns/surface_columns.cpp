#include "core/columns/surface_columns.h"

#include "core/spatial/neighbours.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

std::vector<Vec3> positionsOf(const NodeGeometry& geometry) {
    std::vector<Vec3> positions(geometry.points());
    for (std::uint32_t slot = 0; slot < positions.size(); ++slot) positions[slot] = geometry.position(slot);
    return positions;
}

std::uint32_t packNormal(const Vec3& normal) {
    std::uint32_t packed = 0;
    for (int axis = 0; axis < 3; ++axis)
        packed |= std::uint32_t{static_cast<std::uint8_t>(std::lround(127 * normal[axis]))} << 8 * axis;
    return packed;
}

}  // namespace

ColumnValues estimateNormals(NodeAccess& node) {
    constexpr int neighbourCount = 12;
    // A LiDAR's points crowd along its rings, and a line has no normal. Merged, neighbours reach the next
    // ring.
    const Voxels merged(positionsOf(node.geometry()),
                        std::max(2 * node.node().spacing(), node.geometry().step()));
    const Neighbours neighbours(merged.centres);

    std::vector<std::uint32_t> ofVoxels;
    Neighbours::Found found;
    std::vector<Vec3> near;
    for (const Vec3& centre : merged.centres) {
        neighbours.nearest(centre, neighbourCount, found);
        near.clear();
        for (const int place : found.places) near.push_back(merged.centres[place]);
        ofVoxels.push_back(packNormal(near.size() < 3 ? Vec3{0, 0, 1} : fitPlane(near).plane.normal));
    }
    std::vector<std::uint32_t> normals(merged.ofPoint.size());
    std::ranges::transform(merged.ofPoint, normals.begin(), [&](int voxel) { return ofVoxels[voxel]; });
    return ColumnValues(std::move(normals));
}

ColumnValues localSpacings(NodeAccess& node) {
    // A surface crosses a cube of n cells a side in about n x n of them.
    constexpr int cellsPerCube = 4;
    constexpr double steps = 255;
    const Node& entry = node.node();
    const double cell = std::max(entry.spacing(), node.geometry().step());
    const double widest = cellsPerCube * cell;
    const Voxels cubes(positionsOf(node.geometry()), widest);
    std::vector<int> counts(cubes.centres.size());
    for (const int cube : cubes.ofPoint) ++counts[cube];

    std::vector<std::uint8_t> spacings(entry.points);
    for (std::uint32_t slot = 0; slot < entry.points; ++slot) {
        const double spacing = widest / std::sqrt(counts[cubes.ofPoint[slot]]);
        // A point is passed down only where the node above has one within its own gap.
        const double bounded = placeOf(node.id()) == 0 ? spacing : std::min(spacing, entry.gap);
        const Vec3 position = node.geometry().position(slot);
        bool passedDown = false;
        node.forest().forEachChild(node.id(), [&](NodeId child) {
            passedDown |= spacing < 2 * cell && node.forest().node(child).bounds.contains(position);
        });
        if (!passedDown)
            spacings[slot] = static_cast<std::uint8_t>(std::clamp(steps * bounded / widest, 1.0, steps));
    }
    return ColumnValues(std::move(spacings), widest / steps);
}

double typicalSpacing(const Segment& segment) {
    std::vector<std::pair<double, double>> leaves;
    double points = 0;
    for (const Node& node : segment.nodes) {
        if (node.children > 0 || node.points == 0) continue;
        leaves.emplace_back(node.spacing(), node.points);
        points += node.points;
    }
    std::ranges::sort(leaves);
    double passed = 0;
    for (const auto& [spacing, count] : leaves) {
        passed += count;
        if (2 * passed >= points) return spacing;
    }
    return 0;
}

}  // namespace stipple
