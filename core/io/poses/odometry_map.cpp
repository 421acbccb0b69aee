#include "core/io/poses/odometry_map.h"

#include <Eigen/Eigenvalues>

#include "core/model/eigen.h"

namespace stipple {
namespace {

/// A full cell takes no more, so that old points hold the map in place.
constexpr float mostCellPoints = 30;
constexpr double fewestFacetPoints = 6;
/// A facet's points spread at least this far in two directions, in cells. One ring of a scan does not.
constexpr double leastSpread = 0.2;
/// A line that is this steep, as a sine, crosses the rings and so is a pole or a trunk.
constexpr double leastPoleSteepness = 0.7;
/// Whatever one beam hits lies in that beam's cone, which looks like a plane but travels with the sensor, and
/// would hold a sparse one in place. So a facet must lean away from the cone by this sine.
constexpr double leastAngleToBeam = 0.12;

constexpr std::array<std::pair<int, int>, 6> productAxes{{{0, 0}, {0, 1}, {0, 2}, {1, 1}, {1, 2}, {2, 2}}};

Vec3 floorOf(const Vec3& place) {
    const auto down = [](double value) {
        const auto whole = static_cast<double>(static_cast<std::int64_t>(value));
        return whole > value ? whole - 1 : whole;
    };
    return {down(place.x), down(place.y), down(place.z)};
}

}  // namespace

CellKey::CellKey(const Vec3& place) : bits_(0) {
    const Vec3 corner = floorOf(place);
    for (int axis = 0; axis < 3; ++axis)
        bits_ |= (static_cast<std::int64_t>(corner[axis]) & axisMask) << axisShift * axis;
}

CellKey CellKey::stepped(int corner) const {
    CellKey next;
    next.bits_ = 0;
    for (int axis = 0; axis < 3; ++axis)
        next.bits_ |= (((bits_ >> axisShift * axis) + (corner >> axis & 1)) & axisMask) << axisShift * axis;
    return next;
}

Vec3 CellKey::offsetFrom(const CellKey& other) const {
    Vec3 offset;
    for (int axis = 0; axis < 3; ++axis) {
        const std::uint64_t steps =
            ((bits_ >> axisShift * axis) - (other.bits_ >> axisShift * axis)) & axisMask;
        offset[axis] = steps > axisMask / 2 ? steps - (axisMask + 1.0) : steps;
    }
    return offset;
}

void SurfaceGrid::add(std::span<const BeamPoint> points) {
    for (const auto& [point, lift] : points) {
        const Vec3 place = point * (1 / cell_), inside = place - floorOf(place);
        Moments& moments = cells_[CellKey(place)];
        if (moments.count >= mostCellPoints) continue;
        const std::array<float, 3> at{static_cast<float>(inside.x), static_cast<float>(inside.y),
                                      static_cast<float>(inside.z)};
        ++moments.count;
        for (int axis = 0; axis < 3; ++axis) {
            moments.sums[axis] += at[axis];
            moments.lifts[axis] += static_cast<float>(lift[axis]);
        }
        for (std::size_t i = 0; i < productAxes.size(); ++i)
            moments.products[i] += at[productAxes[i].first] * at[productAxes[i].second];
    }
}

void SurfaceGrid::keepWithin(double distance, const Vec3& centre) {
    const CellKey middle(centre * (1 / cell_));
    for (auto entry = cells_.begin(); entry != cells_.end();)
        entry = entry->first.offsetFrom(middle).norm() * cell_ > distance ? cells_.erase(entry)
                                                                          : std::next(entry);
}

std::optional<Facet> SurfaceGrid::facetAround(const Vec3& point) const {
    const Vec3 first = floorOf(point * (1 / cell_) - Vec3{0.5, 0.5, 0.5});
    const CellKey block(first);
    double count = 0;
    Eigen::Vector3d sums = Eigen::Vector3d::Zero();
    Vec3 lifts;
    Eigen::Matrix3d products = Eigen::Matrix3d::Zero();
    for (int corner = 0; corner < 8; ++corner) {
        const auto found = cells_.find(block.stepped(corner));
        if (found == cells_.end()) continue;
        const Moments& own = found->second;
        const Eigen::Vector3d shift(corner & 1, corner >> 1 & 1, corner >> 2);
        for (std::size_t i = 0; i < productAxes.size(); ++i) {
            const auto [a, b] = productAxes[i];
            products(b, a) +=
                own.products[i] + own.sums[a] * shift[b] + (own.sums[b] + own.count * shift[b]) * shift[a];
        }
        sums += Eigen::Vector3f(own.sums.data()).cast<double>() + own.count * shift;
        lifts = lifts + Vec3{own.lifts[0], own.lifts[1], own.lifts[2]};
        count += own.count;
    }
    if (count < fewestFacetPoints) return std::nullopt;
    const Eigen::Vector3d mean = sums / count;
    // The solver reads only the lower triangle.
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> shape;
    shape.computeDirect(products / count - mean * mean.transpose());
    const auto axis = [&](int rank) { return toVec3(shape.eigenvectors().col(rank)); };
    const Vec3 upwards = normalised(lifts);
    int across = 0;
    if (shape.eigenvalues()[1] < leastSpread * leastSpread) {
        if (!(std::abs(axis(2).dot(upwards)) > leastPoleSteepness)) return std::nullopt;
        // A pole holds a point in two directions, which take turns along it.
        across = static_cast<int>(static_cast<std::int64_t>(first.z) & 1);
    }
    if (!(cross(axis(across), upwards).norm() > leastAngleToBeam)) return std::nullopt;
    return Facet{{(first + toVec3(mean)) * cell_, lifts * (1 / count)},
                 axis(across),
                 std::max(shape.eigenvalues()[across], 0.0) * cell_ * cell_};
}

}  // namespace stipple
