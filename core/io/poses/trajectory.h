#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "core/model/scan.h"

namespace stipple {

/// A frame's poses at some moments, and by interpolation between them. Times are in seconds.
class Trajectory {
public:
    /// In any order. Of two at one time, the later to come counts.
    void add(double time, const Pose& pose);
    /// Ends the adding.
    void finish();

    std::size_t size() const { return samples_.size(); }
    /// All its poses are the same, and so hold for all time.
    bool still() const { return still_; }
    double firstTime() const { return samples_.front().time; }
    double lastTime() const { return samples_.back().time; }

    /// The motion goes on for `reach` beyond the ends, and into a gap that is too long to bridge.
    std::optional<Pose> at(double time, double reach) const;

private:
    struct Sample {
        double time;
        Vec3 position;
        std::array<double, 4> rotation;
    };

    static Pose between(const Sample& from, const Sample& to, double time);

    std::deque<Sample> samples_;
    double longestGap_ = 0;
    bool still_ = true;
};

/// How one frame moves in another: a chain of trajectories, such as a path through a TF tree. An empty one is
/// the identity.
class Motion {
public:
    Motion() = default;
    explicit Motion(std::shared_ptr<const Trajectory> trajectory) : links_{{std::move(trajectory)}} {}
    /// Through the poses of those scans that have a time.
    explicit Motion(std::span<const Scan> scans);

    Motion inverted() const;
    /// As poses multiply: `inner` moves in the frame that this moves.
    Motion operator*(const Motion& inner) const;

    bool still() const;
    /// The first and last time at which every link that moves is known.
    std::pair<double, double> span() const;
    std::optional<Pose> at(double time, double reach) const;

private:
    struct Link {
        std::shared_ptr<const Trajectory> trajectory;
        bool inverted = false;
    };

    std::vector<Link> links_;
};

}  // namespace stipple
