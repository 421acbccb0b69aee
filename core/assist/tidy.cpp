#include "core/assist/tidy.h"

#include "core/assist/ballot.h"
#include "core/columns/stage.h"
#include "core/project/project.h"
#include "core/spatial/clusters.h"

namespace stipple {
namespace {

/// Lengths are in metres, for a street.
struct TidyTuning {
    int voters = 16;
    double votingReach = 1;
    /// A point at the edge of a large unlabelled patch has half of its neighbours labelled, and must stay.
    double majority = 0.65;
    double instanceGap = 0.5;
    /// A smaller cluster is a stray, and keeps no instance.
    std::uint64_t fewestPoints = 10;
};
constexpr TidyTuning tuning;

/// Calls `visit` on all cores with the points of each node, on the stage.
void forEachPlaced(const Project& project, const PointQuery& query, Progress& progress,
                   const std::function<void(NodeAccess&, const Slots&, const std::vector<Vec3>&)>& visit) {
    const auto stage = stageOf(project);
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& slots) {
        const NodeGeometry& geometry = node.geometry();
        std::vector<Vec3> positions(slots.size());
        std::ranges::transform(slots, positions.begin(),
                               [&](std::uint32_t slot) { return stage->place(geometry.position(slot)); });
        visit(node, slots, positions);
    });
}

/// A few points of the objects that there are, with their labels.
struct KnownObjects {
    std::vector<Vec3> positions;
    std::vector<Label> labels;
};

KnownObjects addKnown(const Project& project, const PointQuery& known, double gap, Clusters& clusters,
                      Progress& progress) {
    // In order, so that the result repeats.
    std::map<std::pair<std::array<double, 3>, Label>, Vec3> cubes;
    std::mutex mutex;
    forEachPlaced(project, known, progress,
                  [&](NodeAccess& node, const Slots& slots, const std::vector<Vec3>& positions) {
                      clusters.add(positions);
                      const std::vector<Label>& labels = node.labels().labels;
                      const std::lock_guard lock(mutex);
                      for (std::size_t place = 0; place < slots.size(); ++place) {
                          const Vec3& at = positions[place];
                          const std::array cube{std::floor(at.x / gap), std::floor(at.y / gap),
                                                std::floor(at.z / gap)};
                          Vec3& kept = cubes.try_emplace({cube, labels[slots[place]]}, at).first->second;
                          if (std::tie(at.x, at.y, at.z) < std::tie(kept.x, kept.y, kept.z)) kept = at;
                      }
                  });
    KnownObjects objects;
    for (const auto& [key, position] : cubes) {
        objects.positions.push_back(position);
        objects.labels.push_back(key.second);
    }
    return objects;
}

}  // namespace

Proposal fillSpecks(const Project& project, const Play& play, Progress& progress) {
    const double reachMetres = tuning.votingReach * stageOf(project)->smallness();
    const Project::Snapshot now = project.snapshot();
    const auto unlabelled = [&](Label label) { return now.schema->isUnlabelled(classOf(label)); };
    const std::vector<std::uint32_t> scans = scansIn(project, play.window);
    progress.begin("Filling specks", scans.size());

    Proposal proposal;
    for (const std::uint32_t scan : scans) {
        progress.advance(1);
        const auto& labels = now.counts->ofScan(scan).entries();
        const auto kinds = std::ranges::count_if(labels, unlabelled, &Tally::Entry::label);
        if (kinds == 0 || kinds == std::ssize(labels)) continue;
        const Samples samples =
            gather(project, queryInPlay(project, withScans(play, scan, scan)), progress, WithHeights::No);
        const Neighbours neighbours(positionsOf(samples));
        const auto choose = [&](const Sample& sample, Neighbours::Found& found) -> std::optional<Label> {
            if (!unlabelled(sample.label)) return std::nullopt;
            neighbours.nearest(sample.position, tuning.voters, found);
            Ballot ballot;
            for (std::size_t place = 0; place < found.places.size(); ++place) {
                if (found.squaredDistances[place] < reachMetres * reachMetres)
                    ballot.add(samples[found.places[place]].label, 1);
            }
            const std::optional<Label> label = ballot.winner(tuning.majority);
            return label && !unlabelled(*label) ? label : std::nullopt;
        };
        proposal.add(samples, chooseLabels(samples, choose, progress));
    }
    return proposal;
}

double usualInstanceGap(const Project& project) {
    return tuning.instanceGap * stageOf(project)->smallness();
}

void proposeObjects(const Project& project, const PointQuery& loose, const PointQuery& known, ClassId classId,
                    double gap, Proposal& proposal, Progress& progress) {
    progress.begin("Finding objects", 2 * loose.nodes.size() + known.nodes.size());
    Clusters clusters(gap, stageOf(project)->middle());
    forEachPlaced(
        project, loose, progress,
        [&](NodeAccess&, const Slots&, const std::vector<Vec3>& positions) { clusters.add(positions); });
    const KnownObjects objects = addKnown(project, known, gap, clusters, progress);
    clusters.join(progress);

    constexpr std::size_t none = SIZE_MAX;
    constexpr std::size_t nearestKnown = SIZE_MAX - 1;
    std::vector<std::size_t> ofCluster(clusters.size(), none);
    for (const int cluster : clusters.of(objects.positions)) ofCluster[cluster] = nearestKnown;
    std::map<Label, std::size_t> ofKnown;
    for (const Label label : std::set(objects.labels.begin(), objects.labels.end()))
        ofKnown[label] = proposal.addObject(label);
    std::size_t added = 0;
    for (int cluster = 0; cluster < std::ssize(ofCluster); ++cluster) {
        if (ofCluster[cluster] != none || clusters.pointsIn(cluster) < tuning.fewestPoints) continue;
        if (++added > UINT16_MAX)
            fail("that would make more than {} objects of one class; put fewer points in play", UINT16_MAX);
        ofCluster[cluster] = proposal.addObject(makeLabel(classId));
    }

    const Neighbours neighbours(objects.positions);
    std::mutex mutex;
    forEachPlaced(project, loose, progress,
                  [&](NodeAccess& node, const Slots& slots, const std::vector<Vec3>& positions) {
                      const std::vector<int> ofPoint = clusters.of(positions);
                      std::map<std::size_t, Slots> parts;
                      Neighbours::Found found;
                      for (std::size_t place = 0; place < slots.size(); ++place) {
                          std::size_t object = ofCluster[ofPoint[place]];
                          if (object == nearestKnown) {
                              neighbours.nearest(positions[place], 1, found);
                              object = ofKnown.at(objects.labels[found.places.front()]);
                          }
                          if (object != none) parts[object].push_back(slots[place]);
                      }
                      const std::lock_guard lock(mutex);
                      for (auto& [object, members] : parts)
                          proposal.addTo(object, node.id(), std::move(members));
                  });
}

Proposal splitIntoInstances(const Project& project, const Play& play, ClassId classId, double gap,
                            Progress& progress) {
    if (project.schema()->isUnlabelled(classId))
        fail("class {} means unlabelled, and has no instances", classId);
    const auto wanted = [&](Label label) { return label == makeLabel(classId); };
    Proposal proposal;
    proposeObjects(project, queryLabels(project, play, wanted), {}, classId, gap, proposal, progress);
    return proposal;
}

}  // namespace stipple
