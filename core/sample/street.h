#pragma once

// An endless synthetic street that winds and climbs along the x axis. Lengths are in metres, times in seconds
// and classes are SemanticKITTI's.

#include <vector>

#include "core/model/geometry.h"
#include "core/model/label.h"

namespace stipple {

/// Distances from the centre line, and the kerb's height.
inline constexpr double kerbOffset = 5.8;
inline constexpr double kerbHeight = 0.14;

double centreLineY(double x);
double roadHeight(double x);

struct Material {
    Label label = 0;
    float remission = 0;
};

/// The ground at `x`, `offset` to the left of the centre line.
Material groundSurface(double x, double offset);

/// An upright shape, turned about its vertical axis.
struct Solid {
    enum class Shape { Box, Cylinder, Ellipsoid };
    /// A facade has recessed windows, and rays go some way into foliage.
    enum class Finish { Smooth, Facade, Foliage };

    Shape shape = Shape::Box;
    Vec3 centre;
    Vec3 halfSize;
    double yaw = 0;
    Material surface;
    Finish finish = Finish::Smooth;
};

/// What stands or moves at `time` within `reach` of the place `x`.
std::vector<Solid> solidsNear(double x, double reach, double time);

/// The LiDAR on the recording car.
Pose sensorPose(double time);

/// Numbers that are the same with every standard library.
class Dice {
public:
    explicit Dice(std::uint64_t seed) : state_(seed * 0xD1342543DE82EF95) {}

    double between(double low, double high) {
        state_ += 0x9E3779B97F4A7C15;
        std::uint64_t mixed = (state_ ^ state_ >> 32) * 0xD6E8FEB86659FD93;
        mixed = (mixed ^ mixed >> 32) * 0xD6E8FEB86659FD93;
        return low + (high - low) * static_cast<double>(static_cast<std::int64_t>(mixed >> 11)) * 0x1p-53;
    }
    bool chance(double probability) { return between(0, 1) < probability; }

private:
    std::uint64_t state_;
};

}  // namespace stipple
