#include "core/view/navigation.h"

#include <numbers>
#include <vector>

#include "core/model/eigen.h"
#include "core/view/upright.h"

namespace stipple {
namespace {

using Eigen::Vector3d;

/// Limits of the view's height, in world units, between which a double still tells the eye from its target.
constexpr double smallestView = 1e-3;
constexpr double largestView = 1e8;
constexpr double fitMargin = 1.04;

struct Axes {
    Vector3d right, up, forward;
};

Axes axesOf(const Camera& camera) {
    const Vector3d forward = toEigen(camera.target - camera.eye).normalized();
    const Vector3d right = forward.cross(toEigen(camera.up)).normalized();
    return {right, right.cross(forward), forward};
}

double halfHeightPerDepth(const Camera& camera) {
    return std::tan(camera.fieldOfView * std::numbers::pi / 360);
}

/// Level, and of unit length, even for a camera that looks straight down.
Vec3 headingOf(const Camera& camera) {
    return normalised(cross({0, 0, 1}, toVec3(axesOf(camera).right)));
}

/// Moves the target along the line of sight to the depth of `point`, unless that is behind the eye.
Camera focusedOn(Camera camera, const Vec3& point) {
    const Vec3 forward = toVec3(axesOf(camera).forward);
    const double depth = forward.dot(point - camera.eye);
    if (depth > smallestView / 10) camera.target = camera.eye + forward * depth;
    return camera;
}

/// `corners` are along the camera's right, up and forward. Returns the eye in the same terms.
Vector3d nearestEyeThatSees(const std::vector<Vector3d>& corners, const std::array<double, 2>& slopes) {
    Vector3d eye(0, 0, infinity);
    for (int axis = 0; axis < 2; ++axis) {
        double above = -infinity;
        double below = -infinity;
        for (const Vector3d& corner : corners) {
            above = std::max(above, corner[axis] - slopes[axis] * corner.z());
            below = std::max(below, -corner[axis] - slopes[axis] * corner.z());
        }
        eye[axis] = (above - below) / 2;
        eye.z() = std::min(eye.z(), -(above + below) / (2 * slopes[axis]));
    }
    return eye;
}

}  // namespace

double heightAtTarget(const Camera& camera) {
    return camera.orthographic
               ? camera.viewHeight
               : 2 * halfHeightPerDepth(camera) * UprightSpace(camera).in(camera.target - camera.eye).norm();
}

Camera orbit(const Camera& camera, const Vec3& pivot, double turn, double tilt) {
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(orbit(space.in(camera), space.in(pivot), turn, tilt));
    const Axes axes = axesOf(camera);
    const double down = std::atan2(-axes.forward.z(), std::abs(axes.up.z()));
    const double allowed = std::clamp(down + tilt, -std::numbers::pi / 2, std::numbers::pi / 2) - down;
    const Eigen::Quaterniond rotation =
        Eigen::AngleAxisd(turn, Vector3d::UnitZ()) * Eigen::AngleAxisd(-allowed, axes.right);
    Camera moved = focusedOn(camera, pivot);
    for (Vec3* point : {&moved.eye, &moved.target})
        *point = pivot + toVec3(rotation * toEigen(*point - pivot));
    moved.up = toVec3(rotation * axes.up);
    return moved;
}

Camera pan(const Camera& camera, const Vec3& anchor, const Pixel& shift) {
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(pan(space.in(camera), space.in(anchor), shift));
    const Camera focused = focusedOn(camera, anchor);
    const Axes axes = axesOf(camera);
    const double unitsPerPixel = heightAtTarget(focused) / camera.height;
    return centreOn(focused,
                    focused.target + toVec3(axes.up * shift.y - axes.right * shift.x) * unitsPerPixel);
}

Camera zoom(const Camera& camera, const Vec3& anchor, double factor) {
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(zoom(space.in(camera), space.in(anchor), factor));
    Camera moved = focusedOn(camera, anchor);
    const double height = heightAtTarget(moved);
    const double shrink = std::clamp(height / factor, smallestView, largestView) / height;
    const Vec3 target = anchor + (moved.target - anchor) * shrink;
    if (moved.orthographic) {
        moved.viewHeight *= shrink;
        return centreOn(moved, target);
    }
    moved.eye = anchor + (moved.eye - anchor) * shrink;
    moved.target = target;
    return moved;
}

Camera centreOn(const Camera& camera, const Vec3& target) {
    Camera moved = camera;
    moved.eye = target + (camera.eye - camera.target);
    moved.target = target;
    return moved;
}

Camera lookFrom(const Camera& camera, StandardView view) {
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(lookFrom(space.in(camera), view));
    Vec3 back;
    switch (view) {
        case StandardView::Top: back = {0, 0, 1}; break;
        case StandardView::Front: back = {0, -1, 0}; break;
        case StandardView::Side: back = {1, 0, 0}; break;
        case StandardView::Oblique: back = {0, -0.6, 0.8}; break;
    }
    Camera moved = camera;
    moved.eye = camera.target + back * (camera.eye - camera.target).norm();
    moved.up = view == StandardView::Top ? Vec3{0, 1, 0} : Vec3{0, 0, 1};
    return moved;
}

Camera lookThrough(const Camera& camera, const Camera& calibrated) {
    const Optics& optics = calibrated.optics;
    const double across = (calibrated.width / 2.0 + std::abs(optics.shift.x)) / optics.stretch;
    const double down =
        std::max(calibrated.height / 2.0 + std::abs(optics.shift.y), across * camera.height / camera.width);
    Camera moved = calibrated;
    moved.optics = {};
    moved.vertical = camera.vertical;
    moved.heightScale = camera.heightScale;
    moved.width = camera.width;
    moved.height = camera.height;
    moved.fieldOfView = fieldOfViewFor(projectionOf(calibrated).scale, 2 * fitMargin * down);
    return moved;
}

Camera fit(const Camera& camera, std::span<const Box> boxes) {
    if (const UprightSpace space(camera); !space.isWorld()) {
        std::vector<Box> upright;
        for (const Box& box : boxes) upright.push_back(space.in(box));
        return space.out(fit(space.in(camera), upright));
    }
    Box all;
    for (const Box& box : boxes) {
        if (!box.empty()) all.extend(box);
    }
    if (all.empty()) return camera;

    const Axes axes = axesOf(camera);
    Eigen::Matrix3d toWorld;
    toWorld << axes.right, axes.up, axes.forward;
    std::vector<Vector3d> corners;
    Box seen;
    for (const Box& box : boxes) {
        for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
            corners.emplace_back(toWorld.transpose() * toEigen(box.corner(corner) - all.centre()));
            seen.extend(toVec3(corners.back()));
        }
    }

    const double aspect = static_cast<double>(camera.width) / camera.height;
    const double slope = halfHeightPerDepth(camera) / fitMargin;
    // A single point has no size to fit, and a flat cloud seen end on must not touch the eye.
    const double clearance = all.longestSide() > 0 ? std::max(all.longestSide() / 100, smallestView) : 1;
    Camera moved = camera;
    Vector3d eye = toEigen(seen.centre());
    if (camera.orthographic) {
        moved.viewHeight = std::max({seen.size().y, seen.size().x / aspect, clearance}) * fitMargin;
    } else {
        eye = nearestEyeThatSees(corners, {slope * aspect, slope});
    }
    eye.z() = std::min(eye.z(), seen.min.z - clearance);
    moved.eye = all.centre() + toVec3(toWorld * eye);
    moved.target = all.centre() + toVec3(toWorld * Vector3d(eye.x(), eye.y(), seen.centre().z));
    return moved;
}

Camera withProjection(const Camera& camera, bool orthographic) {
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(withProjection(space.in(camera), orthographic));
    Camera changed = camera;
    changed.orthographic = orthographic;
    changed.viewHeight = heightAtTarget(camera);
    const double distance = changed.viewHeight / (2 * halfHeightPerDepth(camera));
    changed.eye = camera.target - toVec3(axesOf(camera).forward) * distance;
    return changed;
}

Camera standBack(const Camera& camera, const Box& bounds) {
    if (!camera.orthographic || bounds.empty()) return camera;
    if (const UprightSpace space(camera); !space.isWorld())
        return space.out(standBack(space.in(camera), space.in(bounds)));
    const Plane depth = projectionOf(camera).depth;
    const double nearest = depth.minOver(bounds);
    if (nearest > 0) return camera;
    Camera moved = camera;
    moved.eye = camera.eye + depth.normal * (nearest - bounds.longestSide() / 10 - smallestView);
    return moved;
}

Camera ride(const Camera& camera, const Pose& from, const Pose& to) {
    // The sensor's own axis that lies most nearly level gives its heading.
    const UprightSpace space(camera);
    const auto axisIn = [&](const Pose& pose, int axis) {
        return space.in(Vec3{pose.rows[axis], pose.rows[4 + axis], pose.rows[8 + axis]});
    };
    const int level =
        std::ranges::min({0, 1, 2}, {}, [&](int axis) { return std::abs(axisIn(from, axis).z); });
    const Vec3 before = axisIn(from, level);
    const Vec3 after = axisIn(to, level);
    const Camera turned =
        orbit(camera, from.origin(), std::atan2(after.y, after.x) - std::atan2(before.y, before.x), 0);
    return centreOn(turned, turned.target + to.origin() - from.origin());
}

Camera standOn(const Camera& camera, const Vec3& floor, double eyeHeight) {
    constexpr double indoorFieldOfView = 70;
    const UprightSpace space(camera);
    Camera standing = space.in(camera);
    standing.orthographic = false;
    standing.fieldOfView = indoorFieldOfView;
    const Vec3 ahead = headingOf(standing);
    standing.eye = space.in(floor) + Vec3{0, 0, eyeHeight};
    standing.target = standing.eye + ahead * (2 * eyeHeight);
    standing.up = {0, 0, 1};
    return space.out(standing);
}

Camera walk(const Camera& camera, double right, double forward, double up) {
    const UprightSpace space(camera);
    const Vec3 ahead = headingOf(space.in(camera));
    return centreOn(camera,
                    camera.target + space.out(ahead * forward + Vec3{ahead.y * right, -ahead.x * right, up}));
}

Camera widenedFor(const Camera& camera, std::vector<Pixel>& outline) {
    constexpr double mostPixels = 12e6;
    Box extent;
    for (const Pixel& pixel : outline) extent.extend(Vec3{pixel.x, pixel.y, 0});
    extent = grown(extent, 1);
    const Vec3 size = extent.size();
    const double shrink = std::min(
        {1.0, std::sqrt(mostPixels / (size.x * size.y)), (maxPictureSide - 1) / extent.longestSide()});
    for (Pixel& pixel : outline)
        pixel = {(pixel.x - extent.min.x) * shrink, (pixel.y - extent.min.y) * shrink};
    const double scale = projectionOf(camera).scale * shrink;
    Camera wide = camera;
    wide.width = static_cast<int>(std::ceil(size.x * shrink));
    wide.height = static_cast<int>(std::ceil(size.y * shrink));
    wide.fieldOfView = fieldOfViewFor(scale, wide.height);
    wide.viewHeight = wide.height / scale;
    wide.optics.shift = {(camera.width / 2.0 - extent.min.x) * shrink - wide.width / 2.0,
                         (camera.height / 2.0 - extent.min.y) * shrink - wide.height / 2.0};
    return wide;
}

Vec3 pointOnLevel(const Camera& camera, const Pixel& pixel, double level) {
    const Projection projection = projectionOf(camera);
    const double depth = projection.depth.at(camera.target);
    const Vec3 atDepth = projection.unproject(pixel, depth);
    const Vec3 perDepth = (projection.unproject(pixel, 2 * depth) - atDepth) * (1 / depth);
    const int axis = axisOf(camera.vertical);
    const double further = (level - atDepth[axis]) / perDepth[axis];
    // Toward the horizon the level is too far away to steer by.
    const bool usable = further > -0.9 * depth && std::abs(further) < 3 * heightAtTarget(camera);
    return usable ? atDepth + perDepth * further : atDepth;
}

}  // namespace stipple
