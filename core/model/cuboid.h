#pragma once

#include <array>

#include "core/model/geometry.h"
#include "core/model/world_frame.h"

namespace stipple {

/// `second` after `first`.
Pose operator*(const Pose& second, const Pose& first);
Pose inverseOf(const Pose& pose);
/// Where the pose takes the unit vector of an axis.
Vec3 axisOf(const Pose& pose, int axis);
Pose poseOf(const Vec3& x, const Vec3& y, const Vec3& z, const Vec3& origin = {});
/// Anticlockwise, in radians.
Pose turnAbout(int axis, double angle);
Pose shiftBy(const Vec3& offset);
/// From a frame in which z is up to the world. Its x is the world's, or y where x is up.
Pose uprightPose(const WorldFrame& frame);

/// Yaw about the up axis from x to the length, then pitch about the width, then roll about the length.
struct Attitude {
    double yaw = 0, pitch = 0, roll = 0;
};

/// A box that is turned any way. In its own frame, x runs along its length, y its width and z its height.
struct Cuboid {
    /// From its own frame, whose origin is its centre.
    Pose pose;
    Vec3 size;

    static Cuboid of(const Vec3& centre, const Vec3& size, const Attitude& attitude,
                     const WorldFrame& frame = {});

    bool operator==(const Cuboid&) const = default;
    Vec3 centre() const { return pose.origin(); }
    Attitude attitude(const WorldFrame& frame = {}) const;
    /// In its own frame.
    Box inside() const { return {size * -0.5, size * 0.5}; }
    /// Numbered as a Box's.
    Vec3 corner(int number) const { return pose * inside().corner(number); }
    Box bounds() const;
    /// Finite, with a size above 0 and below a million.
    bool sound() const;
};

inline Cuboid operator*(const Pose& pose, const Cuboid& box) {
    return {pose * box.pose, box.size};
}

/// `share` of the way from one to the other, turning the shorter way.
Cuboid between(const Cuboid& from, const Cuboid& to, double share, const WorldFrame& frame);
/// The volume that two boxes share, taking the second to stand as upright as the first.
double sharedVolume(const Cuboid& first, const Cuboid& second);

}  // namespace stipple
