#include "core/review/missed.h"

#include <algorithm>
#include <mutex>

#include "core/project/project.h"
#include "core/review/clusters.h"
#include "core/select/point_query.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// Enough for a tenth of a second.
constexpr std::uint64_t mostMissedPoints = 2'000'000;
constexpr std::size_t nodesAtOnce = 64;

}  // namespace

double patchCellOf(const Project& project) {
    return 2 * touchingDistance(project);
}

std::vector<MissedPatch> findMissed(const Project& project, const Play& play, std::size_t most,
                                    Progress& progress) {
    const auto schema = project.schema();
    const auto missed = [&](Label label) {
        return schema->isUnlabelled(classOf(label)) && play.states.of(label) != PointState::Hide;
    };
    PointQuery query = withLabels(queryInPlay(project, play), missed);

    std::vector<std::pair<std::int64_t, NodeId>> fullest;
    project.store().frozenReader()->forEachTally([&](NodeId node, const Tally& tally) {
        std::int64_t sum = 0;
        for (const auto& [label, points] : tally.entries()) sum += missed(label) ? points : 0;
        if (sum > 0 && std::ranges::binary_search(query.nodes, node)) fullest.emplace_back(-sum, node);
    });
    return largestPatches(project, std::move(query), std::move(fullest), most, progress);
}

std::vector<MissedPatch> largestPatches(const Project& project, PointQuery query,
                                        std::vector<std::pair<std::int64_t, NodeId>> fullest,
                                        std::size_t most, Progress& progress) {
    std::ranges::sort(fullest);
    ClusterGrid grid(patchCellOf(project));
    std::uint64_t found = 0;
    std::mutex mutex;
    progress.begin("Finding the largest patches", fullest.size());
    for (std::size_t next = 0; next < fullest.size() && found < mostMissedPoints;) {
        query.nodes.clear();
        for (; next < fullest.size() && query.nodes.size() < nodesAtOnce; ++next)
            query.nodes.push_back(fullest[next].second);
        std::ranges::sort(query.nodes);
        forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
            const NodeGeometry& geometry = node.geometry();
            const std::lock_guard lock(mutex);
            for (const std::uint32_t slot : members)
                grid.add(geometry.position(slot), 0, node.labels().scanAt(slot));
            found += members.size();
        });
    }

    std::vector<MissedPatch> patches;
    for (const Cluster& cluster : grid.clusters())
        patches.push_back({cluster.bounds, cluster.points, cluster.firstScan, cluster.lastScan});
    std::ranges::sort(patches, std::greater(), [](const MissedPatch& patch) {
        return std::tuple(patch.points, patch.bounds.min.x, patch.bounds.min.y);
    });
    patches.resize(std::min(most, patches.size()));
    return patches;
}

}  // namespace stipple
