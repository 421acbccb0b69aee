#include "core/assist/track.h"

#include <deque>

#include "core/assist/body.h"
#include "core/assist/registration.h"
#include "core/base/parallel.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// In metres and seconds.
struct TrackTuning {
    double usualScanPeriod = 0.1;
    double fastest = 40;
    /// How far a velocity that was measured between scans may be out.
    double speedError = 5;
    double longestOcclusion = 1;
    /// Whether an object moves is judged over this many scans each way.
    std::size_t trialScans = 5;
    /// The share of the model that must be found in a scan for the object to be in sight.
    double inSight = 0.3;
    /// In a sketch of the object.
    std::size_t mostPoints = 120;
    /// What is slower stands still.
    double slowest = 0.5;
    double longestReach = 10;
    /// A lost object keeps its course for this many scans.
    std::size_t coastingScans = 2;
    std::size_t rememberedViews = 4;
    /// With this share found where it stood, no track is tried.
    double plainlyStill = 0.85;
};
constexpr TrackTuning tuning;

/// Evenly spread, and few enough to try every shift.
std::vector<Vec3> sketchOf(std::span<const Vec3> points) {
    std::vector<Vec3> sketch(points.begin(), points.end());
    for (double side = 0.1; sketch.size() > tuning.mostPoints; side *= 1.3)
        sketch = Voxels(points, side).centres;
    return sketch;
}

double groundUnder(const Samples& samples) {
    double sum = 0;
    for (const Sample& sample : samples) sum += sample.position.z - sample.height.metres();
    return sum / static_cast<double>(samples.size());
}

/// What the steps of a track share.
struct Drive {
    const Project& project;
    const Play& play;
    const Progress& progress;

    Samples standingIn(std::uint32_t scan, const Box& box) const {
        Samples samples = gather(project, withScans(play, scan, scan), box, progress);
        std::erase_if(samples, std::not_fn(standsClear));
        return samples;
    }
    /// Signed, and never zero between different scans.
    double seconds(std::uint32_t from, std::uint32_t to) const {
        const std::vector<Scan>& scans = project.info().scans;
        const double steps = static_cast<double>(to) - from;
        const double period =
            scans[from].time && scans[to].time ? (*scans[to].time - *scans[from].time) / steps : 0;
        return steps * (period > 0.01 && period < 1 ? period : tuning.usualScanPeriod);
    }
};

/// Follows an object one way in time.
class Follower {
public:
    Follower(const Drive& drive, const Samples& body, const Stance& stance) : drive_(drive) {
        see(body, stance);
        firstSketch_ = model();
    }

    const Track& track() const { return track_; }
    const std::optional<Vec3>& velocity() const { return velocity_; }
    void assume(const std::optional<Vec3>& velocity) { velocity_ = velocity; }
    /// Summed over the steps: how well the first scan's points are found along the track.
    double fit() const { return fit_; }

    /// Whether its first two steps have found it all but where it was.
    bool staysPut() const { return views_.size() == 3 && velocity_->norm() < tuning.slowest; }

    /// False once the object is lost.
    bool step(std::uint32_t scan) {
        const double seconds = drive_.seconds(lastSeen_, scan);
        if (!unseen_.empty() && std::abs(seconds) > tuning.longestOcclusion + tuning.usualScanPeriod)
            return false;
        const Stance last = track_.at(lastSeen_);
        const Stance guess{last.origin + velocity_.value_or(Vec3{}) * seconds, last.yaw};
        const double reach = std::min(
            tuning.longestReach,
            0.2 + std::abs(seconds) *
                      (velocity_ ? tuning.speedError / std::sqrt(1.0 + unseen_.size()) : tuning.fastest));
        const std::vector<Vec3> sketch = model();
        const Box area = grown(guess.toWorld(boundsOf(sketch)), reach + 1);
        const Samples samples = drive_.standingIn(scan, area);
        const std::vector<Vec3> scene = velocity_ ? positionsOf(samples) : withoutBackground(samples, area);

        const Neighbours neighbours(scene);
        const Stance found =
            refineStance(sketch, scene, neighbours, searchShift(sketch, scene, guess, reach));
        const double share = std::max(coverage(sketch, neighbours, found),
                                      coverage(sketchOf(views_.back()), neighbours, found));
        const Samples body = share < tuning.inSight ? Samples() : bodyIn(samples, found);
        if (body.empty()) {
            unseen_.push_back(scan);
            if (velocity_ && unseen_.size() <= tuning.coastingScans) track_[scan] = guess;
            return true;
        }
        fit_ += coverage(firstSketch_, neighbours, found);
        arrive(body, {{found.origin.x, found.origin.y, groundUnder(body)}, found.yaw});
        return true;
    }

private:
    std::vector<Vec3> model() const {
        std::vector<Vec3> points;
        for (const std::vector<Vec3>& view : views_) points.insert(points.end(), view.begin(), view.end());
        return sketchOf(points);
    }

    /// With no velocity to go by, the model would fit any hedge. What stood there before is not the object.
    std::vector<Vec3> withoutBackground(const Samples& samples, const Box& area) const {
        const Stance& last = track_.at(lastSeen_);
        const Box own = grown(boundsOf(views_.back()), 0.5);
        std::vector<Vec3> before = positionsOf(drive_.standingIn(lastSeen_, area));
        std::erase_if(before, [&](const Vec3& point) { return own.contains(last.toOwn(point)); });
        const Neighbours background(before);
        std::vector<Vec3> scene = Voxels(positionsOf(samples), 0.1).centres;
        std::erase_if(scene, [&](const Vec3& point) { return background.distanceTo(point) < 0.2; });
        return scene;
    }

    /// The whole thing under the model, so that sides that come into view are learned. When that is suddenly
    /// much larger, the object is brushing past something, and only the points on the model are its own.
    Samples bodyIn(const Samples& samples, const Stance& stance) const {
        std::vector<Vec3> known;
        for (const std::vector<Vec3>& view : views_) {
            for (const Vec3& own : view) known.push_back(stance.toWorld(own));
        }
        const Neighbours model(known);
        Samples matched = samples;
        std::erase_if(matched, [&](const Sample& sample) { return model.distanceTo(sample.position) > 0.2; });
        if (matched.empty()) return matched;
        const Box plausible = grown(boundsOf(known), 0.4 * boundsOf(known).longestSide());
        const Samples whole = chosen(samples, bodyAt(samples, {{matched[matched.size() / 2]}}));
        return whole.size() >= matched.size() && plausible.contains(boundsOf(positionsOf(whole))) ? whole
                                                                                                  : matched;
    }

    void arrive(const Samples& body, const Stance& stance) {
        const Stance last = track_.at(lastSeen_);
        const double seconds = drive_.seconds(lastSeen_, body.front().scan);
        for (const std::uint32_t scan : std::exchange(unseen_, {})) {
            const double part = drive_.seconds(lastSeen_, scan) / seconds;
            track_[scan] = {last.origin + (stance.origin - last.origin) * part,
                            last.yaw + (stance.yaw - last.yaw) * part};
        }
        Vec3 measured = (stance.origin - last.origin) * (1 / seconds);
        measured.z = 0;
        velocity_ = velocity_ ? (*velocity_ + measured) * 0.5 : measured;
        see(body, stance);
    }

    void see(const Samples& body, const Stance& stance) {
        lastSeen_ = body.front().scan;
        track_[lastSeen_] = stance;
        std::vector<Vec3> view;
        for (const Sample& sample : body) view.push_back(stance.toOwn(sample.position));
        views_.push_back(Voxels(view, 0.1).centres);
        if (views_.size() > tuning.rememberedViews) views_.pop_front();
    }

    const Drive& drive_;
    Track track_;
    std::uint32_t lastSeen_ = 0;
    std::vector<std::uint32_t> unseen_;
    std::optional<Vec3> velocity_;
    /// The object's points in the last scans that saw it, in its own frame.
    std::deque<std::vector<Vec3>> views_;
    std::vector<Vec3> firstSketch_;
    double fit_ = 0;
};

}  // namespace

Vec3 Stance::toWorld(const Vec3& own) const {
    const double cosine = std::cos(yaw);
    const double sine = std::sin(yaw);
    return origin + Vec3{cosine * own.x - sine * own.y, sine * own.x + cosine * own.y, own.z};
}

Vec3 Stance::toOwn(const Vec3& world) const {
    return Stance{{}, -yaw}.toWorld(world - origin);
}

Box Stance::toWorld(const Box& own) const {
    Box box;
    for (int corner = 0; corner < 8; ++corner) box.extend(toWorld(own.corner(corner)));
    return box;
}

Track follow(const Project& project, const Play& play, const Samples& body, const Progress& progress) {
    Samples standing = body;
    std::erase_if(standing, std::not_fn(standsClear));
    if (standing.empty()) return {};
    const Drive drive{project, play, progress};
    const std::vector<std::uint32_t> scans = scansIn(project, play.window);
    const auto here = std::ranges::find(scans, standing.front().scan);
    if (here == scans.end()) return {};
    std::array<std::vector<std::uint32_t>, 2> ways{
        {{here + 1, scans.end()}, {std::make_reverse_iterator(here), scans.rend()}}};
    if (ways[0].size() < ways[1].size()) std::swap(ways[0], ways[1]);
    const auto trialOf = [](std::span<const std::uint32_t> way) {
        return way.first(std::min(tuning.trialScans, way.size()));
    };

    const std::vector<Vec3> sketch = sketchOf(Voxels(positionsOf(standing), 0.1).centres);
    const Box bounds = boundsOf(sketch);
    double stillFit = 0;
    double trials = 0;
    for (const auto& way : ways) {
        for (const std::uint32_t scan : trialOf(way)) {
            stillFit +=
                coverage(sketch, Neighbours(positionsOf(drive.standingIn(scan, grown(bounds, 0.3)))), {});
            ++trials;
        }
    }
    if (stillFit >= tuning.plainlyStill * trials) return {};

    const Stance start{{bounds.centre().x, bounds.centre().y, groundUnder(standing)}};
    std::array followers{Follower(drive, standing, start), Follower(drive, standing, start)};
    std::array going{true, true};
    for (const int way : {0, 1}) {
        followers[way].assume(followers[0].velocity());
        for (const std::uint32_t scan : trialOf(ways[way])) {
            going[way] = going[way] && followers[way].step(scan);
            if (way == 0 && followers[way].staysPut()) return {};
        }
    }
    double furthest = 0;
    for (const Follower& follower : followers) {
        for (const auto& [scan, stance] : follower.track())
            furthest = std::max(furthest, (stance.origin - start.origin).norm());
    }
    // Any track fits a little better than none, so it must go somewhere and fit clearly better.
    if (furthest < 0.3 || followers[0].fit() + followers[1].fit() < 1.25 * stillFit) return {};

    parallelFor(2, [&](std::size_t way) {
        for (std::size_t next = tuning.trialScans; next < ways[way].size() && going[way]; ++next)
            going[way] = followers[way].step(ways[way][next]);
    });
    Track track = followers[0].track();
    track.insert(followers[1].track().begin(), followers[1].track().end());
    return track;
}

Samples gatherAlong(const Project& project, const Play& play, const Track& track, const Box& own,
                    const Progress& progress) {
    Samples stack;
    for (const auto& [scan, stance] : track) {
        for (Sample sample : gather(project, withScans(play, scan, scan), stance.toWorld(own), progress)) {
            sample.position = stance.toOwn(sample.position);
            if (own.contains(sample.position)) stack.push_back(sample);
        }
    }
    return stack;
}

}  // namespace stipple
