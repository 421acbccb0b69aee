#include "core/assist/propagate.h"

#include <list>

#include "core/assist/ballot.h"
#include "core/assist/body.h"
#include "core/assist/track.h"
#include "core/project/project.h"

namespace stipple {
namespace {

/// Lengths are in metres.
struct PropagationTuning {
    int voters = 5;
    double majority = 0.8;
    /// How far a label carries. The ground is seen in rings that lie far apart, and changes slowly between
    /// them.
    double reachOnGround = 1.5;
    double reachElsewhere = 0.6;
    /// Within this a voter is as good as in the same place.
    double scannerNoise = 0.05;
};
constexpr PropagationTuning tuning;

/// A labelled object that moves.
struct Mover {
    Mover(Label object, Track stances, std::span<const Vec3> own)
        : label(object),
          track(std::move(stances)),
          bounds(grown(boundsOf(own), tuning.reachElsewhere)),
          shape(own) {}

    bool covers(const Sample& sample) const {
        const auto stance = track.find(sample.scan);
        if (stance == track.end() || sample.height.ground) return false;
        const Vec3 own = stance->second.toOwn(sample.position);
        return bounds.contains(own) && shape.distanceTo(own) < tuning.reachElsewhere;
    }

    Label label;
    Track track;
    Box bounds;
    Neighbours shape;
};

/// A labelled scan, split into what stands still and what moves.
class Teacher {
public:
    Teacher(const Project& project, std::uint32_t scan, const ScanWindow& pupils, const Progress& progress)
        : still_(gather(project, queryInPlay(project, {.window = {scan, scan}}), progress)) {
        std::map<Label, Samples> objects;
        for (const Sample& sample : still_) {
            if (instanceOf(sample.label) != 0) objects[sample.label].push_back(sample);
        }
        const Play around{
            .window = {std::max(scan - std::min(scan, propagationReach), std::min(scan, pupils.first)),
                       std::min(scan + propagationReach, std::max(scan, pupils.last))}};
        for (const auto& [label, body] : objects) {
            const Track track = follow(project, around, body, progress);
            if (track.empty()) continue;
            std::vector<Vec3> own = positionsOf(body);
            for (Vec3& position : own) position = track.at(scan).toOwn(position);
            movers_.emplace_back(label, track, own);
            std::erase_if(still_, [moved = label](const Sample& sample) { return sample.label == moved; });
        }
        neighbours_.emplace(positionsOf(still_));
    }

    /// Unlabelled points vote too, so that a label does not spread over what the user left alone.
    void vote(const Sample& sample, Neighbours::Found& found, Ballot& ballot) const {
        const auto weightAt = [](double squared) {
            return 1 / (squared + tuning.scannerNoise * tuning.scannerNoise);
        };
        for (const Mover& mover : movers_) {
            if (mover.covers(sample))
                ballot.add(mover.label, tuning.voters * weightAt(tuning.scannerNoise * tuning.scannerNoise));
        }
        const double reach = sample.height.ground ? tuning.reachOnGround : tuning.reachElsewhere;
        neighbours_->nearest(sample.position, tuning.voters, found);
        for (std::size_t place = 0; place < found.places.size(); ++place) {
            const Sample& voter = still_[found.places[place]];
            const double squared = found.squaredDistances[place];
            // The road says nothing of a car that has since driven onto it.
            const bool alike = voter.height.ground == sample.height.ground;
            if (squared < (alike ? reach * reach : clearance * clearance / 4))
                ballot.add(voter.label, weightAt(squared));
        }
    }

private:
    Samples still_;
    std::optional<Neighbours> neighbours_;
    std::list<Mover> movers_;
};

std::set<std::uint32_t> teachersOf(std::uint32_t scan, const std::set<std::uint32_t>& from) {
    std::set<std::uint32_t> nearest;
    const auto after = from.lower_bound(scan);
    if (after != from.end() && *after == scan) return nearest;
    if (after != from.end() && *after - scan <= propagationReach) nearest.insert(*after);
    if (after != from.begin() && scan - *std::prev(after) <= propagationReach)
        nearest.insert(*std::prev(after));
    return nearest;
}

}  // namespace

Proposal propagate(const Project& project, const Play& play, const std::set<std::uint32_t>& from,
                   Progress& progress) {
    if (!project.info().posed) fail("labels cannot be carried between scans that have no poses");
    for (const std::uint32_t scan : from) requireIndexed(project, scan);
    const auto schema = project.schema();
    std::vector<std::uint32_t> pupils = scansIn(project, play.window);
    std::erase_if(pupils, [&](std::uint32_t scan) { return teachersOf(scan, from).empty(); });
    progress.begin("Carrying labels", pupils.size());

    Proposal proposal;
    std::map<std::uint32_t, Teacher> teachers;
    for (const std::uint32_t scan : pupils) {
        const std::set<std::uint32_t> needed = teachersOf(scan, from);
        std::erase_if(teachers, [&](const auto& teacher) { return !needed.contains(teacher.first); });
        for (const std::uint32_t teacher : needed)
            teachers.try_emplace(teacher, project, teacher, play.window, progress);
        const Samples samples = gather(project, queryInPlay(project, withScans(play, scan, scan)), progress);
        const auto choose = [&](const Sample& sample, Neighbours::Found& scratch) {
            Ballot ballot;
            for (const auto& [number, teacher] : teachers) teacher.vote(sample, scratch, ballot);
            const std::optional<Label> label = ballot.winner(tuning.majority);
            return label && !schema->isUnlabelled(classOf(*label)) ? label : std::nullopt;
        };
        proposal.add(samples, chooseLabels(samples, choose, progress));
        progress.advance(1);
    }
    return proposal;
}

}  // namespace stipple
