#include "core/assist/connected.h"

#include "core/base/error.h"
#include "core/columns/stage.h"
#include "core/spatial/clusters.h"

namespace stipple {

double usualConnectingGap(const Project& project) {
    return 2 * stageOf(project)->grain();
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
        const std::vector<Vec3> positions = positionsOf(samples);
        Clusters all(gap, start);
        all.add(positions);
        all.join(progress);
        const std::vector<int> clusters = all.of(positions);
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
