#include "core/spatial/neighbours.h"

#include <pcl/kdtree/kdtree_flann.h>
#include <pcl/point_types.h>

#include <bit>
#include <utility>

namespace stipple {

struct Neighbours::Tree {
    /// PCL holds floats, which survey coordinates would overwhelm.
    pcl::PointXYZ local(const Vec3& position) const {
        const Vec3 offset = position - origin;
        return {static_cast<float>(offset.x), static_cast<float>(offset.y), static_cast<float>(offset.z)};
    }

    Vec3 origin;
    pcl::KdTreeFLANN<pcl::PointXYZ> index{false};
};

Neighbours::Neighbours(std::span<const Vec3> points) {
    if (points.empty()) return;
    tree_ = std::make_unique<Tree>();
    tree_->origin = points.front();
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
    struct Bucket {
        Vec3 cube;
        int voxel = -1;
    };
    std::vector<Bucket> buckets(64);
    const auto bucketOf = [](std::vector<Bucket>& table, const Vec3& cube) -> Bucket& {
        std::uint64_t hash = 0;
        for (int axis = 0; axis < 3; ++axis)
            hash =
                std::rotl((hash ^ std::bit_cast<std::uint64_t>(cube[axis]) >> 20) * 0x9E3779B97F4A7C15, 21);
        for (;; ++hash) {
            Bucket& bucket = table[hash & (table.size() - 1)];
            if (bucket.voxel < 0 || bucket.cube == cube) return bucket;
        }
    };
    std::vector<int> counts;
    ofPoint.reserve(points.size());
    for (const Vec3& point : points) {
        if (2 * centres.size() > buckets.size()) {
            for (const Bucket& bucket : std::exchange(buckets, std::vector<Bucket>(4 * buckets.size()))) {
                if (bucket.voxel >= 0) bucketOf(buckets, bucket.cube) = bucket;
            }
        }
        // Adding zero turns a negative zero, which would hash apart, into a positive one.
        const Vec3 cube =
            Vec3{std::floor(point.x / side), std::floor(point.y / side), std::floor(point.z / side)} + Vec3{};
        Bucket& bucket = bucketOf(buckets, cube);
        if (bucket.voxel < 0) {
            bucket = {cube, static_cast<int>(centres.size())};
            centres.emplace_back();
            counts.push_back(0);
        }
        centres[bucket.voxel] = centres[bucket.voxel] + point;
        ++counts[bucket.voxel];
        ofPoint.push_back(bucket.voxel);
    }
    for (std::size_t voxel = 0; voxel < centres.size(); ++voxel)
        centres[voxel] = centres[voxel] * (1.0 / counts[voxel]);
}

}  // namespace stipple
