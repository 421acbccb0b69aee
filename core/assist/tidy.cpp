#include "core/assist/tidy.h"

#include "core/assist/ballot.h"
#include "core/project/project.h"
#include "core/spatial/disjoint_sets.h"

namespace stipple {

Proposal fillSpecks(const Project& project, const Play& play, Progress& progress) {
    constexpr int voters = 16;
    constexpr double reachMetres = 1;
    // A point at the edge of a large unlabelled patch has half of its neighbours labelled, and must stay.
    constexpr double majority = 0.65;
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
            neighbours.nearest(sample.position, voters, found);
            Ballot ballot;
            for (std::size_t place = 0; place < found.places.size(); ++place) {
                if (found.squaredDistances[place] < reachMetres * reachMetres)
                    ballot.add(samples[found.places[place]].label, 1);
            }
            const std::optional<Label> label = ballot.winner(majority);
            return label && !unlabelled(*label) ? label : std::nullopt;
        };
        proposal.add(samples, chooseLabels(samples, choose, progress));
    }
    return proposal;
}

Proposal splitIntoInstances(const Project& project, const Play& play, ClassId classId, double gap,
                            Progress& progress) {
    // A smaller cluster is a stray, and keeps no instance.
    constexpr int fewestPoints = 10;
    if (project.schema()->isUnlabelled(classId))
        fail("class {} means unlabelled, and has no instances", classId);
    const auto wanted = [&](Label label) { return label == makeLabel(classId); };
    const Samples samples = gather(project, queryLabels(project, play, wanted), progress, WithHeights::No);
    const Voxels voxels(positionsOf(samples), gap / 4);
    const Neighbours neighbours(voxels.centres);
    DisjointSets clusters(voxels.centres.size());
    Neighbours::Found found;
    for (int voxel = 0; voxel < std::ssize(voxels.centres); ++voxel) {
        progress.throwIfCancelled();
        neighbours.within(voxels.centres[voxel], gap, found);
        for (const int other : found.places) clusters.join(voxel, other);
    }

    std::vector<int> sizes(voxels.centres.size());
    for (const int voxel : voxels.ofPoint) ++sizes[clusters.find(voxel)];
    std::vector<std::optional<Label>> ofCluster(sizes.size());
    Tally inUse = project.counts()->total();
    for (std::size_t cluster = 0; cluster < sizes.size(); ++cluster) {
        if (sizes[cluster] >= fewestPoints)
            inUse.add(ofCluster[cluster].emplace(makeLabel(classId, inUse.freeInstance(classId))), 1);
    }
    std::vector<std::optional<Label>> labels(samples.size());
    std::ranges::transform(voxels.ofPoint, labels.begin(),
                           [&](int voxel) { return ofCluster[clusters.find(voxel)]; });
    Proposal proposal;
    proposal.add(samples, labels);
    return proposal;
}

}  // namespace stipple
