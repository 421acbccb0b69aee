#pragma once

// A spinning sensor moves while it sweeps, so each point is measured from another place.

#include "core/io/poses/trajectory.h"
#include "core/io/sequence/source_files.h"

namespace stipple {

/// How a recording's points tell their times. Drivers agree on neither the field, its unit nor its origin.
class PointClock {
public:
    /// By the values of a scan from the middle. Nothing if the points have no times that differ.
    static std::optional<PointClock> find(const SourceFiles& files);

    /// For each record, the seconds from its scan's time to its own: 0 where it has none that could be right.
    std::vector<float> offsetsOf(const ScanFiles& scan) const;
    /// For a message.
    std::string describe() const;
    /// The values are by a clock that the headers do not share, so a scan's time is taken for its first
    /// point's.
    bool foreign() const { return origin_ == Origin::Foreign; }

private:
    enum class Origin { Header, Absolute, Foreign };

    std::string field_;
    /// In seconds.
    double unit_ = 1;
    Origin origin_ = Origin::Header;
};

/// Once the scans are placed: gives those that the bag did not place, or all if they were `moved` since, the
/// motion through their poses, and tells the user.
void prepareDeskewing(SourceFiles& files, SourceInfo& info, bool moved);

/// Empty where `motion` is still, or unknown during the sweep.
Deskew deskewFor(const ScanFiles& scan, const PointClock& clock, const Motion& motion);

}  // namespace stipple
