#include "core/select/point_query.h"

#include <algorithm>
#include <mutex>

#include "core/base/parallel.h"
#include "core/project/project.h"
#include "core/select/sieve.h"
#include "core/store/node_cache.h"
#include "core/store/store.h"

namespace stipple {
namespace {

std::vector<SlotRange> rangesInWindow(NodeAccess& node, const ScanWindow& window) {
    if (window.covers(node.node().firstScan, node.node().lastScan)) return {{0, node.node().points}};
    return node.labels().slotsIn(window);
}

/// For slots that are in the window.
void keepInPlay(NodeAccess& node, const Sieve& sieve, Slots& members) {
    if (!members.empty()) sieve.applyStates(node.labels(), members);
    if (members.empty() || sieve.overlap(node.segment(), node.node()) == Overlap::All) return;
    const Play& play = sieve.play();
    if (play.clip || play.slab) sieve.applyBox(node.geometry(), members);
    if (play.range || play.section) sieve.applyFurther(node.geometry(), node.labels(), members);
    sieve.applyColumns(node, members);
}

}  // namespace

PointQuery queryInPlay(const Project& project, const Play& play, std::shared_ptr<const Region> region) {
    const auto forest = project.forest();
    const auto sieve = std::make_shared<const Sieve>(play, project);
    PointQuery query;
    auto wholly = std::make_shared<std::vector<NodeId>>();
    const auto descend = [&](const auto& self, NodeId id, Overlap above) -> void {
        const Node& node = forest->node(id);
        if (sieve->overlap(forest->segment(id), node) == Overlap::None) return;
        const Overlap overlap = above == Overlap::All ? above : region->overlap(node.bounds);
        if (overlap == Overlap::None) return;
        if (node.points > 0) query.nodes.push_back(id);
        if (overlap == Overlap::All) wholly->push_back(id);
        forest->forEachChild(id, [&](NodeId child) { self(self, child, overlap); });
    };
    for (const NodeId root : forest->roots()) descend(descend, root, region ? Overlap::Part : Overlap::All);
    std::ranges::sort(query.nodes);
    std::ranges::sort(*wholly);

    query.slotsIn = [sieve, wholly, region = std::move(region)](NodeAccess& node) {
        const std::vector<SlotRange> ranges = rangesInWindow(node, sieve->play().window);
        Slots members;
        if (std::ranges::binary_search(*wholly, node.id())) {
            members = slotsOf(ranges);
        } else {
            for (const SlotRange& range : ranges) region->collect(node.geometry(), range, members);
        }
        keepInPlay(node, *sieve, members);
        return members;
    };
    return query;
}

PointQuery querySelection(const Project& project, const Play& play,
                          std::shared_ptr<const Selection> selection) {
    const auto sieve = std::make_shared<const Sieve>(play, project);
    return {selection->nodes(), [sieve, selection = std::move(selection)](NodeAccess& node) {
                Slots members;
                std::ranges::set_intersection(selection->slotsIn(node.id()),
                                              slotsOf(rangesInWindow(node, sieve->play().window)),
                                              std::back_inserter(members));
                keepInPlay(node, *sieve, members);
                return members;
            }};
}

PointQuery withLabels(PointQuery query, std::function<bool(Label)> wanted) {
    query.slotsIn = [slotsIn = std::move(query.slotsIn), wanted = std::move(wanted)](NodeAccess& node) {
        Slots members = slotsIn(node);
        if (members.empty()) return members;
        const std::vector<Label>& labels = node.labels().labels;
        std::optional<Label> last;
        bool kept = false;
        std::erase_if(members, [&](std::uint32_t slot) {
            if (last != labels[slot]) kept = wanted(last.emplace(labels[slot]));
            return !kept;
        });
        return members;
    };
    return query;
}

PointQuery queryLabels(const Project& project, const Play& play, const std::function<bool(Label)>& wanted) {
    PointQuery query = withLabels(queryInPlay(project, play), wanted);
    std::vector<NodeId> holders;
    // A reader of its own, so that this pass does not hold up the loading of nodes.
    project.store().frozenReader()->forEachTally([&](NodeId node, const Tally& tally) {
        if (std::ranges::any_of(tally.entries(), wanted, &Tally::Entry::label)) holders.push_back(node);
    });
    std::erase_if(query.nodes, [&](NodeId node) { return !std::ranges::binary_search(holders, node); });
    return query;
}

void forEachNode(const Project& project, std::span<const NodeId> nodes, bool keepInCache, Progress& progress,
                 const std::function<void(NodeAccess&)>& visit) {
    const auto forest = project.forest();
    parallelFor(nodes.size(), [&](std::size_t place) {
        NodeAccess node(project, *forest, nodes[place], keepInCache, &progress);
        visit(node);
        progress.advance(1);
    });
}

bool fitsCache(const Project& project, std::span<const NodeId> nodes) {
    const auto forest = project.forest();
    double share = 0;
    for (const NodeId node : nodes) share += project.nodes().shareOf(forest->node(node));
    return share < 0.2;
}

void forEachMatch(const Project& project, const PointQuery& query, Progress& progress,
                  const std::function<void(NodeAccess&, const Slots&)>& visit) {
    forEachNode(project, query.nodes, fitsCache(project, query.nodes), progress, [&](NodeAccess& node) {
        const Slots members = query.slotsIn(node);
        if (!members.empty()) visit(node, members);
    });
}

Selection select(const Project& project, const PointQuery& query, Progress& progress) {
    Selection selection;
    std::mutex mutex;
    progress.begin("Selecting", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        const std::lock_guard lock(mutex);
        selection.add(node.id(), members);
    });
    return selection;
}

}  // namespace stipple
