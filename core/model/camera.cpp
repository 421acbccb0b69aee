#include "core/model/camera.h"

#include <numbers>

#include "core/base/error.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

double pixelsPerUnit(const Camera& camera) {
    if (camera.orthographic) {
        if (!(camera.viewHeight > 0 && std::isfinite(camera.height / camera.viewHeight))) {
            fail("the camera's height must be above 0");
        }
        return camera.height / camera.viewHeight;
    }
    if (!(camera.fieldOfView >= 1e-9 && camera.fieldOfView < 180)) {
        fail("the camera's fov must lie between 0 and 180 degrees");
    }
    return camera.height / (2 * std::tan(camera.fieldOfView * std::numbers::pi / 360));
}

}  // namespace

double fieldOfViewFor(double focalLength, double height) {
    return std::atan(height / (2 * focalLength)) * 360 / std::numbers::pi;
}

const Camera& requireCamera(const std::optional<Camera>& camera) {
    if (!camera) fail("there is no camera yet; set one with the `camera` operation");
    return *camera;
}

Projection projectionOf(const Camera& camera) {
    if (std::min(camera.width, camera.height) < 1 || std::max(camera.width, camera.height) > maxPictureSide) {
        fail("the camera's size must be from 1 to {} pixels a side", maxPictureSide);
    }
    const auto stretched = [&](const Vec3& vector) {
        return vector + camera.vertical * (camera.vertical.dot(vector) * (camera.heightScale - 1));
    };
    const Eigen::Vector3d sight = toEigen(stretched(camera.target - camera.eye));
    if (!std::isnormal(sight.squaredNorm())) fail("the camera's eye and target must be two finite points");
    const Eigen::Vector3d forward = sight.normalized();
    const Eigen::Vector3d across = forward.cross(toEigen(stretched(camera.up)).stableNormalized());
    if (!(across.norm() > 1e-12)) fail("the camera's up must not be zero or lie along the view direction");
    const Eigen::Vector3d right = across.normalized();

    const auto along = [&](const Eigen::Vector3d& axis) {
        const Vec3 normal = stretched(toVec3(axis));
        return Plane{normal, -toEigen(normal).dot(toEigen(camera.eye))};
    };
    const double scale = pixelsPerUnit(camera);
    const Plane depth = along(forward);
    const Plane w = camera.orthographic ? Plane{{}, 1} : depth;
    const Eigen::Vector3d down = forward.cross(right);
    const Optics& optics = camera.optics;
    return {.x = along(right * optics.stretch + down * optics.skew) * scale +
                 w * (camera.width / 2.0 + optics.shift.x),
            .y = along(down) * scale + w * (camera.height / 2.0 + optics.shift.y),
            .w = w,
            .depth = depth,
            .scale = scale,
            .width = camera.width,
            .height = camera.height};
}

std::optional<std::array<Pixel, 2>> Projection::extentOf(const Box& box) const {
    if (!(depth.minOver(box) > 0)) return std::nullopt;
    Box extent;
    for (int corner = 0; corner < 8; ++corner) {
        const Pixel pixel = pixelOf(box.corner(corner));
        extent.extend(Vec3{pixel.x, pixel.y, 0});
    }
    return std::array{Pixel{extent.min.x, extent.min.y}, Pixel{extent.max.x, extent.max.y}};
}

Vec3 Projection::unproject(const Pixel& pixel, double atDepth) const {
    const Plane column = x - w * pixel.x;
    const Plane row = y - w * pixel.y;
    Eigen::Matrix3d normals;
    normals << toEigen(column.normal), toEigen(row.normal), toEigen(depth.normal);
    return toVec3(normals.transpose().inverse() *
                  Eigen::Vector3d(-column.offset, -row.offset, atDepth - depth.offset));
}

Projection Projection::inGrid(const Vec3& origin, double step) const {
    Projection moved = *this;
    for (Plane* plane : {&moved.x, &moved.y, &moved.w, &moved.depth})
        *plane = {plane->normal * step, plane->at(origin)};
    return moved;
}

Frustum::Frustum(const Projection& projection, const Pixel& low, const Pixel& high)
    : sides_{projection.x - projection.w * low.x, projection.w * high.x - projection.x,
             projection.y - projection.w * low.y, projection.w * high.y - projection.y, projection.depth} {}

bool Frustum::mayTouch(const Box& box) const {
    return std::ranges::none_of(sides_, [&](const Plane& side) { return side.maxOver(box) < 0; });
}

}  // namespace stipple
