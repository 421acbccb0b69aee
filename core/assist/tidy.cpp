#include "core/assist/tidy.h"

#include "core/assist/ballot.h"
#include "core/assist/connected.h"
#include "core/columns/stage.h"
#include "core/project/project.h"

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
    int fewestPoints = 10;
};
constexpr TidyTuning tuning;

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

std::vector<InstanceId> objectsAmong(std::span<const Sample> samples, double gap, const Progress& progress) {
    const std::vector<int> clusters = clustersOf(positionsOf(samples), gap, progress);
    std::vector<int> sizes(samples.size());
    for (const int cluster : clusters) ++sizes[cluster];
    std::vector<InstanceId> ofCluster(sizes.size());
    InstanceId last = 0;
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
        if (sizes[cluster] < tuning.fewestPoints) continue;
        if (++last == 0)
            fail("that would make more than {} objects of one class; put fewer points in play", UINT16_MAX);
        ofCluster[cluster] = last;
    }
    std::vector<InstanceId> objects(samples.size());
    std::ranges::transform(clusters, objects.begin(), [&](int cluster) { return ofCluster[cluster]; });
    return objects;
}

Proposal splitIntoInstances(const Project& project, const Play& play, ClassId classId, double gap,
                            Progress& progress) {
    if (project.schema()->isUnlabelled(classId))
        fail("class {} means unlabelled, and has no instances", classId);
    const auto wanted = [&](Label label) { return label == makeLabel(classId); };
    const Samples samples = gather(project, queryLabels(project, play, wanted), progress, WithHeights::No);
    std::vector<std::optional<Label>> labels;
    for (const InstanceId object : objectsAmong(samples, gap, progress))
        labels.push_back(object == 0 ? std::nullopt : std::optional(makeLabel(classId, object)));
    Proposal proposal;
    proposal.add(samples, labels);
    proposal.numberAtCommit();
    return proposal;
}

}  // namespace stipple
