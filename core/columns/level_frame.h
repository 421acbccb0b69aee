#pragma once

#include "core/model/world_frame.h"

namespace stipple {

/// Coordinates in metres with z up, in which the ground is worked out whatever the world's units and axes.
class LevelFrame {
public:
    explicit LevelFrame(const WorldFrame& frame) {
        const int up = frame.up.x != 0 ? 0 : frame.up.y != 0 ? 1 : 2;
        axes_ = {(up + 1) % 3, (up + 2) % 3, up};
        // Turned over, not mirrored.
        scales_ = {frame.metresPerUnit, frame.metresPerUnit * frame.up[up],
                   frame.metresPerHeightUnit * frame.up[up]};
    }

    double metresPerUnit() const { return scales_.x; }
    Vec3 toLevel(const Vec3& world) const {
        return {world[axes_[0]] * scales_.x, world[axes_[1]] * scales_.y, world[axes_[2]] * scales_.z};
    }
    Box toLevel(const Box& world) const {
        return boundsOf(std::array{toLevel(world.min), toLevel(world.max)});
    }

private:
    std::array<int, 3> axes_{};
    Vec3 scales_;
};

}  // namespace stipple
