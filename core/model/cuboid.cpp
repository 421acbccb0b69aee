#include "core/model/cuboid.h"

#include <numbers>
#include <vector>

namespace stipple {

Vec3 axisOf(const Pose& pose, int axis) {
    return {pose.rows[axis], pose.rows[4 + axis], pose.rows[8 + axis]};
}

Pose poseOf(const Vec3& x, const Vec3& y, const Vec3& z, const Vec3& origin) {
    return {{x.x, y.x, z.x, origin.x, x.y, y.y, z.y, origin.y, x.z, y.z, z.z, origin.z}};
}

Pose operator*(const Pose& second, const Pose& first) {
    const Pose turn = poseOf(axisOf(second, 0), axisOf(second, 1), axisOf(second, 2));
    return poseOf(turn * axisOf(first, 0), turn * axisOf(first, 1), turn * axisOf(first, 2),
                  second * first.origin());
}

Pose inverseOf(const Pose& pose) {
    const Vec3 x = axisOf(pose, 0), y = axisOf(pose, 1), z = axisOf(pose, 2);
    const double perVolume = 1 / x.dot(cross(y, z));
    const std::array rows{cross(y, z) * perVolume, cross(z, x) * perVolume, cross(x, y) * perVolume};
    Pose inverse;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) inverse.rows[4 * row + column] = rows[row][column];
        inverse.rows[4 * row + 3] = -rows[row].dot(pose.origin());
    }
    return inverse;
}

Pose turnAbout(int axis, double angle) {
    const int first = (axis + 1) % 3, second = (axis + 2) % 3;
    Pose turn;
    turn.rows[5 * first] = turn.rows[5 * second] = std::cos(angle);
    turn.rows[4 * second + first] = std::sin(angle);
    turn.rows[4 * first + second] = -std::sin(angle);
    return turn;
}

Pose shiftBy(const Vec3& offset) {
    return poseOf({1, 0, 0}, {0, 1, 0}, {0, 0, 1}, offset);
}

Pose uprightPose(const WorldFrame& frame) {
    const Vec3 east = frame.up.x != 0 ? Vec3{0, 1, 0} : Vec3{1, 0, 0};
    return poseOf(east, cross(frame.up, east), frame.up);
}

Cuboid Cuboid::of(const Vec3& centre, const Vec3& size, const Attitude& attitude, const WorldFrame& frame) {
    return {shiftBy(centre) * uprightPose(frame) * turnAbout(2, attitude.yaw) * turnAbout(1, attitude.pitch) *
                turnAbout(0, attitude.roll),
            size};
}

Attitude Cuboid::attitude(const WorldFrame& frame) const {
    const Pose upright = inverseOf(uprightPose(frame)) * pose;
    const Vec3 length = axisOf(upright, 0);
    return {.yaw = std::atan2(length.y, length.x),
            .pitch = std::atan2(-length.z, std::hypot(length.x, length.y)),
            .roll = std::atan2(axisOf(upright, 1).z, axisOf(upright, 2).z)};
}

Box Cuboid::bounds() const {
    Box all;
    for (int number = 0; number < 8; ++number) all.extend(corner(number));
    return all;
}

bool Cuboid::sound() const {
    return std::ranges::all_of(pose.rows, [](double value) { return std::abs(value) < 1e39; }) &&
           size.finite() && std::min({size.x, size.y, size.z}) > 0 &&
           std::max({size.x, size.y, size.z}) < 1e6;
}

Cuboid between(const Cuboid& from, const Cuboid& to, double share, const WorldFrame& frame) {
    const auto turn = [&](double a, double b) {
        return a + share * std::remainder(b - a, 2 * std::numbers::pi);
    };
    const auto move = [&](const Vec3& a, const Vec3& b) { return a + (b - a) * share; };
    const Attitude a = from.attitude(frame), b = to.attitude(frame);
    return Cuboid::of(move(from.centre(), to.centre()), move(from.size, to.size),
                      {turn(a.yaw, b.yaw), turn(a.pitch, b.pitch), turn(a.roll, b.roll)}, frame);
}

double sharedVolume(const Cuboid& first, const Cuboid& second) {
    const Cuboid other = inverseOf(first.pose) * second;
    const double height = std::min(first.size.z / 2, other.centre().z + other.size.z / 2) -
                          std::max(-first.size.z / 2, other.centre().z - other.size.z / 2);
    if (height <= 0) return 0;
    std::vector<Vec3> outline{other.corner(0), other.corner(1), other.corner(3), other.corner(2)};
    for (int side = 0; side < 4; ++side) {
        const auto room = [&](const Vec3& at) {
            return first.size[side / 2] / 2 - (side % 2 == 0 ? 1 : -1) * at[side / 2];
        };
        std::vector<Vec3> kept;
        for (std::size_t place = 0; place < outline.size(); ++place) {
            const Vec3 &a = outline[place], &b = outline[(place + 1) % outline.size()];
            if (room(a) >= 0) kept.push_back(a);
            if (room(a) * room(b) < 0) kept.push_back(a + (b - a) * (room(a) / (room(a) - room(b))));
        }
        outline = std::move(kept);
    }
    double twiceArea = 0;
    for (std::size_t place = 0; place < outline.size(); ++place)
        twiceArea += cross(outline[place], outline[(place + 1) % outline.size()]).z;
    return std::abs(twiceArea) / 2 * height;
}

}  // namespace stipple
