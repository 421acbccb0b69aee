#pragma once

// LiDAR odometry: each sweep is registered, point to plane, to a map of the sweeps before it. The search
// starts from the last step repeated, and goes from coarse planes to fine ones. The result is the same on any
// number of cores.
//
// A sensor whose beams all point a little high or low sees flat ground as a cone, and its drive curls up or
// down. A fifth of a degree is common. That angle, the tilt, is estimated along with the poses.

#include <optional>
#include <vector>

#include "core/io/poses/odometry_map.h"

namespace stipple {

/// A scan in its sensor's frame, thinned for registration.
struct ThinScan {
    struct Point {
        Vec3 position;
        /// In seconds after `time`.
        double delay = 0;
    };

    /// Those that join the map, and the fewer that are fitted to it.
    std::vector<Point> points, probes;
    /// Of the middle of the sweep, where an error in the speed moves the pose least.
    std::optional<double> time;
};

/// The finest cell of a map for scans like this one, so that a room works as a street does, in any unit.
double cellFor(std::span<const ThinScan::Point> scan);
ThinScan thinnedSweep(std::span<const ThinScan::Point> scan, double cell, std::optional<double> time);

class Odometry {
public:
    explicit Odometry(double cell);

    /// The sweep's pose in the frame of the first. `step` is its likely pose in the frame of the one before.
    Pose place(const ThinScan& sweep, const std::optional<Pose>& step);
    /// Whether the last sweep fitted the map much worse than those before it.
    bool lost() const { return lost_; }

private:
    /// The motion of one second, as a turn about an axis and a shift, in the sensor's frame.
    struct Velocity {
        Vec3 turn, shift;
    };

    struct Fit {
        Pose pose;
        /// The share of the probes that lie on a facet.
        double agreement = 0;
        /// The first and second derivative of the misfit by the tilt, with the pose free to follow.
        double tiltSlope = 0, tiltStiffness = 0;
    };

    class Alignment;

    static std::vector<BeamPoint> straightened(std::span<const ThinScan::Point> points,
                                               const Velocity& velocity);
    Fit fit(std::span<const BeamPoint> probes, const Pose& guess, bool finely) const;
    Fit search(std::span<const BeamPoint> probes, const Pose& guess) const;
    void clearMap();
    void addToMap(const ThinScan& sweep, const Pose& pose);

    double cell_;
    /// From fine to coarse.
    std::vector<SurfaceGrid> grids_;
    std::size_t placed_ = 0;
    ThinScan first_;
    Pose pose_, mapped_, pruned_;
    Velocity velocity_;
    std::optional<double> time_;
    double interval_ = 1;
    double usualAgreement_ = 0;
    double tilt_ = 0, tiltStiffness_ = 0;
    bool lost_ = false;
};

}  // namespace stipple
