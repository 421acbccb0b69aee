#include "core/assist/connected.h"

#include "core/base/error.h"
#include "core/columns/stage.h"
#include "core/spatial/disjoint_sets.h"
#include "core/spatial/neighbours.h"

namespace stipple {

double usualConnectingGap(const Project& project) {
    return 2 * stageOf(project)->grain();
}

std::vector<int> clustersOf(std::span<const Vec3> positions, double gap, const Progress& progress) {
    Voxels voxels(positions, gap / 4);
    const Neighbours neighbours(voxels.centres);
    DisjointSets clusters(voxels.centres.size());
    Neighbours::Found found;
    for (int voxel = 0; voxel < std::ssize(voxels.centres); ++voxel) {
        progress.throwIfCancelled();
        neighbours.within(voxels.centres[voxel], gap, found);
        for (const int other : found.places) clusters.join(voxel, other);
    }
    for (int& voxel : voxels.ofPoint) voxel = clusters.find(voxel);
    return std::move(voxels.ofPoint);
}

Selection connectedPoints(const Project& project, const Play& play, const Hit& click, double gap,
                          const Progress& progress) {
    const Vec3 start = stageOf(project)->place(click.position);
    // The box grows until the cluster ends inside it, so the cost follows the cluster.
    for (Box box = grown({start, start}, 16 * gap);;) {
        const Samples samples = gather(project, play, box, progress, WithHeights::No);
        const auto clicked =
            std::ranges::find_if(samples, [&](const Sample& sample) { return sample.is(click); });
        if (clicked == samples.end())
            fail("point {} of scan {} is not in play", click.id.index, click.id.scan);
        const std::vector<int> clusters = clustersOf(positionsOf(samples), gap, progress);
        Samples reached;
        for (std::size_t place = 0; place < samples.size(); ++place) {
            if (clusters[place] == clusters[clicked - samples.begin()]) reached.push_back(samples[place]);
        }
        const Box bounds = boundsOf(positionsOf(reached));
        if (box.contains(grown(bounds, 2 * gap))) return selectionOf(reached);
        box.extend(grown(bounds, 2 * gap + bounds.longestSide() / 2));
    }
}

}  // namespace stipple
