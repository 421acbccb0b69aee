#include "core/spatial/neighbours.h"

#include <pcl/kdtree/kdtree_flann.h>
#include <pcl/point_types.h>
#include <tsl/robin_map.h>

#include <bit>

#include "core/spatial/key_hash.h"

namespace stipple {
namespace {

struct CubeHash {
    std::size_t operator()(const Vec3& cube) const {
        const auto bits = [](double value) { return std::bit_cast<std::uint64_t>(value); };
        return KeyHash()(bits(cube.x) ^ std::rotr(bits(cube.y), 21) ^ std::rotr(bits(cube.z), 42));
    }
};

/// The median of a few of the points, which no stray point moves.
Vec3 middleOf(std::span<const Vec3> points) {
    Vec3 middle;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<double, 15> values{};
        for (std::size_t each = 0; each < values.size(); ++each)
            values[each] = points[each * points.size() / values.size()][axis];
        std::ranges::sort(values);
        middle[axis] = values[values.size() / 2];
    }
    return middle;
}

}  // namespace

struct Neighbours::Tree {
    /// PCL holds floats, which survey coordinates would overwhelm. FLANN aborts where a squared distance
    /// overflows one, so a no-data point such as -3.4e38 is brought nearer.
    pcl::PointXYZ local(const Vec3& position) const {
        const Vec3 offset = position - origin;
        const auto tamed = [](double value) { return static_cast<float>(std::clamp(value, -1e12, 1e12)); };
        return {tamed(offset.x), tamed(offset.y), tamed(offset.z)};
    }

    Vec3 origin;
    pcl::KdTreeFLANN<pcl::PointXYZ> index{false};
};

Neighbours::Neighbours(std::span<const Vec3> points) {
    if (points.empty()) return;
    tree_ = std::make_unique<Tree>();
    tree_->origin = middleOf(points);
    const auto cloud = std::make_shared<pcl::PointCloud<pcl::PointXYZ>>();
    cloud->reserve(points.size());
    for (const Vec3& point : points) cloud->push_back(tree_->local(point));
    tree_->index.setInputCloud(cloud);
}

Neighbours::~Neighbours() = default;

void Neighbours::nearest(const Vec3& position, int count, Found& found) const {
    found.places.clear();
    found.squaredDistances.clear();
    if (tree_)
        tree_->index.nearestKSearch(tree_->local(position), count, found.places, found.squaredDistances);
}

void Neighbours::within(const Vec3& position, double radius, Found& found) const {
    found.places.clear();
    found.squaredDistances.clear();
    if (tree_)
        tree_->index.radiusSearch(tree_->local(position), radius, found.places, found.squaredDistances);
}

double Neighbours::distanceTo(const Vec3& position) const {
    thread_local Found found;
    nearest(position, 1, found);
    return found.places.empty() ? infinity : std::sqrt(found.squaredDistances.front());
}

Voxels::Voxels(std::span<const Vec3> points, double side) {
    tsl::robin_map<Vec3, int, CubeHash> numbers;
    std::vector<int> counts;
    ofPoint.reserve(points.size());
    for (const Vec3& point : points) {
        // Adding zero turns a negative zero, which would hash apart, into a positive one.
        const Vec3 cube =
            Vec3{std::floor(point.x / side), std::floor(point.y / side), std::floor(point.z / side)} + Vec3{};
        const int voxel = numbers.try_emplace(cube, static_cast<int>(centres.size())).first->second;
        if (voxel == std::ssize(centres)) {
            centres.emplace_back();
            counts.push_back(0);
        }
        centres[voxel] = centres[voxel] + point;
        ++counts[voxel];
        ofPoint.push_back(voxel);
    }
    for (std::size_t voxel = 0; voxel < centres.size(); ++voxel)
        centres[voxel] = centres[voxel] * (1.0 / counts[voxel]);
}

}  // namespace stipple
