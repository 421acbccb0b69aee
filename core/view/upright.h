#pragma once

#include "core/model/camera.h"

namespace stipple {

/// The axis that a direction lies along, either way.
inline int axisOf(const Vec3& direction) {
    return direction.x != 0 ? 0 : direction.y != 0 ? 1 : 2;
}

/// A camera's world, turned so that z is up and stretched so that all three axes have one unit. Camera moves
/// are worked out there.
class UprightSpace {
public:
    explicit UprightSpace(const Camera& camera)
        : up_(camera.vertical),
          east_(axisOf(up_) == 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0}),
          north_(cross(up_, east_)),
          heightScale_(camera.heightScale) {}

    bool isWorld() const { return up_.z == 1 && heightScale_ == 1; }

    Vec3 in(const Vec3& point) const {
        return {east_.dot(point), north_.dot(point), up_.dot(point) * heightScale_};
    }
    Vec3 out(const Vec3& point) const {
        return east_ * point.x + north_ * point.y + up_ * (point.z / heightScale_);
    }
    Box in(const Box& box) const {
        return box.empty() ? box : boundsOf(std::array{in(box.min), in(box.max)});
    }

    Camera in(Camera camera) const {
        for (Vec3* each : {&camera.eye, &camera.target, &camera.up}) *each = in(*each);
        camera.vertical = {0, 0, 1};
        camera.heightScale = 1;
        return camera;
    }
    Camera out(Camera camera) const {
        for (Vec3* each : {&camera.eye, &camera.target, &camera.up}) *each = out(*each);
        camera.vertical = up_;
        camera.heightScale = heightScale_;
        return camera;
    }

private:
    Vec3 up_, east_, north_;
    double heightScale_;
};

}  // namespace stipple
