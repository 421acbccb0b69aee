#include "core/spatial/plane_fit.h"

#include <Eigen/Eigenvalues>

#include "core/model/eigen.h"

namespace stipple {

PlaneFit fitPlane(std::span<const Vec3> points) {
    const double share = 1.0 / static_cast<double>(points.size());
    Vec3 mean;
    for (const Vec3& point : points) mean = mean + point * share;
    Eigen::Matrix3d spread = Eigen::Matrix3d::Zero();
    for (const Vec3& point : points) {
        const Eigen::Vector3d offset = toEigen(point - mean);
        spread += share * offset * offset.transpose();
    }
    Eigen::SelfAdjointEigenSolver<Eigen::Matrix3d> axes;
    axes.computeDirect(spread);
    const Vec3 normal = toVec3(axes.eigenvectors().col(0));
    return {{normal, -normal.dot(mean)}, axes.eigenvalues()[1]};
}

}  // namespace stipple
