#include "core/review/unlabelled_rest.h"

#include <algorithm>

#include "core/project/project.h"

namespace stipple {
namespace {

/// In touching distances: how far a rest may reach, the gaps that it may have, and how high the ground may
/// rise.
constexpr double farthest = 15, widestGap = 1.5, groundHeight = 1.5;
constexpr std::size_t fewestPoints = 10;

struct Near {
    struct Point {
        Vec3 position;
        NodeId node = 0;
        std::uint32_t slot = 0;
    };

    std::vector<Vec3> object;
    std::vector<Point> unlabelled;
};

UnlabelledRest restOf(Near& near, const RestProbe& probe, const Vec3& up, double touching) {
    if (near.unlabelled.size() < fewestPoints || near.object.empty()) return {};
    const Box own = boundsOf(near.object);
    const Box reach = grown(own, farthest * touching);
    const double floor = Plane{up}.minOver(own) + groundHeight * touching;
    std::erase_if(near.unlabelled, [&](const Near::Point& point) {
        return up.dot(point.position) < floor || !reach.contains(point.position);
    });

    ClusterGrid grid(widestGap * touching);
    std::vector<ClusterGrid::Cell> objectCells, otherCells;
    objectCells.reserve(near.object.size());
    otherCells.reserve(near.unlabelled.size());
    for (const Vec3& position : near.object) objectCells.push_back(grid.add(position, 0, 0));
    for (const Near::Point& point : near.unlabelled) otherCells.push_back(grid.add(point.position, 0, 0));
    const std::vector<Cluster> clusters = grid.clusters();
    std::vector<bool> belongs(clusters.size());
    for (const ClusterGrid::Cell cell : objectCells)
        belongs[grid.clusterOf(cell)] =
            reach.contains(grown(clusters[grid.clusterOf(cell)].bounds, touching));

    UnlabelledRest rest{.bounds = own};
    std::map<NodeId, Slots> slots;
    std::size_t count = 0;
    for (std::size_t place = 0; place < otherCells.size(); ++place) {
        if (!belongs[grid.clusterOf(otherCells[place])]) continue;
        slots[near.unlabelled[place].node].push_back(near.unlabelled[place].slot);
        rest.bounds.extend(near.unlabelled[place].position);
        ++count;
    }
    // In another scan, what is there must look like all of it.
    if (count < fewestPoints || count * (probe.scan == probe.restScan ? 5 : 2) < near.object.size())
        return {};
    for (const auto& [node, members] : slots) rest.points.add(node, members);
    return rest;
}

}  // namespace

std::vector<UnlabelledRest> findUnlabelledRests(const Project& project, std::span<const NodeId> nodes,
                                                std::span<const RestProbe> probes, double touching) {
    const Project::Snapshot now = project.snapshot();
    std::vector<Near> near(probes.size());
    for (const NodeId id : nodes) {
        NodeAccess node(project, *now.forest, id, false);
        for (std::size_t number = 0; number < probes.size(); ++number) {
            const RestProbe& probe = probes[number];
            const Box reach = grown(probe.bounds, farthest * touching);
            if (reach.intersection(node.node().bounds).empty()) continue;
            for (const ScanRun& run : node.labels().runs) {
                if (run.scan != probe.scan && run.scan != probe.restScan) continue;
                std::optional<Label> last;
                bool unlabelled = false;
                for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                    const Label label = node.labels().labels[slot];
                    if (last != label)
                        unlabelled = run.scan == probe.restScan &&
                                     now.schema->isUnlabelled(classOf(last.emplace(label)));
                    if (!unlabelled && (label != probe.label || run.scan != probe.scan)) continue;
                    const Vec3 position = node.geometry().position(slot);
                    if (unlabelled && reach.contains(position))
                        near[number].unlabelled.push_back({position, id, slot});
                    if (!unlabelled && probe.bounds.contains(position))
                        near[number].object.push_back(position);
                }
            }
        }
    }
    std::vector<UnlabelledRest> rests;
    rests.reserve(probes.size());
    for (std::size_t number = 0; number < probes.size(); ++number)
        rests.push_back(restOf(near[number], probes[number], now.frame.up, touching));
    return rests;
}

}  // namespace stipple
