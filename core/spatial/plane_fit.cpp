#include "core/spatial/plane_fit.h"

#include <Eigen/Eigenvalues>

#include "core/model/eigen.h"

namespace stipple {

PrincipalAxes principalAxes(const std::array<double, 6>& covariance) {
    const auto [xx, xy, xz, yy, yz, zz] = covariance;
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> solver;
    solver.computeDirect(Eigen::Matrix3d{{xx, xy, xz}, {xy, yy, yz}, {xz, yz, zz}});
    const Eigen::Vector3d variances = solver.eigenvalues().cwiseMax(0);
    return {{variances[0], variances[1], variances[2]},
            toVec3(solver.eigenvectors().col(0)),
            toVec3(solver.eigenvectors().col(2))};
}

PlaneFit fitPlane(std::span<const Vec3> points) {
    const double share = 1.0 / static_cast<double>(points.size());
    Vec3 mean;
    for (const Vec3& point : points) mean = mean + point * share;
    std::array<double, 6> covariance{};
    for (const Vec3& point : points) {
        const auto [x, y, z] = point - mean;
        const std::array products{x * x, x * y, x * z, y * y, y * z, z * z};
        for (std::size_t each = 0; each < products.size(); ++each) covariance[each] += share * products[each];
    }
    const PrincipalAxes axes = principalAxes(covariance);
    return {{axes.shortest, -axes.shortest.dot(mean)}, axes.variances[1]};
}

}  // namespace stipple
