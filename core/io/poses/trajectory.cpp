#include "core/io/poses/trajectory.h"

#include "core/model/cuboid.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

/// A gap is bridged if it is this short, in seconds or in the trajectory's usual steps.
constexpr double shortGap = 2;
constexpr double shortGapSteps = 3;

}  // namespace

void Trajectory::add(double time, const Pose& pose) {
    const Eigen::Quaterniond turn = Eigen::Quaterniond(toEigen(pose).linear()).normalized();
    const Sample sample{time, pose.origin(), {turn.x(), turn.y(), turn.z(), turn.w()}};
    still_ = samples_.empty() ||
             (still_ && sample.position == samples_[0].position && sample.rotation == samples_[0].rotation);
    samples_.push_back(sample);
}

void Trajectory::finish() {
    if (!std::ranges::is_sorted(samples_, {}, &Sample::time))
        std::ranges::stable_sort(samples_, {}, &Sample::time);
    const auto sameTime = [](const Sample& a, const Sample& b) { return a.time == b.time; };
    samples_.erase(samples_.begin(), std::unique(samples_.rbegin(), samples_.rend(), sameTime).base());
    std::vector<double> steps{0};
    for (std::size_t i = 1; i < samples_.size(); ++i)
        steps.push_back(samples_[i].time - samples_[i - 1].time);
    const auto usual = steps.begin() + std::ssize(steps) / 2;
    std::ranges::nth_element(steps, usual);
    longestGap_ = std::max(shortGap, shortGapSteps * *usual);
}

Pose Trajectory::between(const Sample& from, const Sample& to, double time) {
    const double share = to.time == from.time ? 0 : (time - from.time) / (to.time - from.time);
    const Eigen::Quaterniond start(from.rotation.data()), end(to.rotation.data());
    return toPose(Eigen::Translation3d(toEigen(from.position + (to.position - from.position) * share)) *
                  start.slerp(share, end).normalized());
}

std::optional<Pose> Trajectory::at(double time, double reach) const {
    if (samples_.empty()) return std::nullopt;
    if (still_) return between(samples_[0], samples_[0], time);
    const auto notBefore = [&](double moment) {
        return std::ranges::lower_bound(samples_, moment, {}, &Sample::time);
    };
    const auto next = notBefore(time), last = samples_.end() - 1;
    const auto before = next == samples_.begin() ? next : next - 1, after = std::min(next, last);
    if (before != after && after->time - before->time <= longestGap_) return between(*before, *after, time);

    const auto nearest = std::abs(time - before->time) < std::abs(after->time - time) ? before : after;
    const double beyond = time - nearest->time;
    if (!(std::abs(beyond) <= reach)) return std::nullopt;
    // The speed is measured over as long a time as it is carried on, which keeps noise from growing.
    auto other = std::min(notBefore(nearest->time - beyond), last);
    if (beyond > 0 && other == nearest && other != samples_.begin()) --other;
    return between(*nearest, *other, time);
}

Motion::Motion(std::span<const Scan> scans) {
    const auto trajectory = std::make_shared<Trajectory>();
    for (const Scan& scan : scans) {
        if (scan.time) trajectory->add(*scan.time, scan.pose);
    }
    trajectory->finish();
    links_.push_back({trajectory});
}

Motion Motion::inverted() const {
    Motion inverse;
    inverse.links_.assign(links_.rbegin(), links_.rend());
    for (Link& link : inverse.links_) link.inverted = !link.inverted;
    return inverse;
}

Motion Motion::operator*(const Motion& inner) const {
    Motion both = *this;
    both.links_.insert(both.links_.end(), inner.links_.begin(), inner.links_.end());
    return both;
}

bool Motion::still() const {
    return std::ranges::all_of(links_, [](const Link& link) { return link.trajectory->still(); });
}

std::pair<double, double> Motion::span() const {
    std::pair known{-infinity, infinity};
    for (const Link& link : links_) {
        if (link.trajectory->still()) continue;
        known = {std::max(known.first, link.trajectory->firstTime()),
                 std::min(known.second, link.trajectory->lastTime())};
    }
    return known;
}

std::optional<Pose> Motion::at(double time, double reach) const {
    Pose product;
    for (const Link& link : links_) {
        const std::optional<Pose> pose = link.trajectory->at(time, reach);
        if (!pose) return std::nullopt;
        product = product * (link.inverted ? inverseOf(*pose) : *pose);
    }
    return product;
}

}  // namespace stipple
