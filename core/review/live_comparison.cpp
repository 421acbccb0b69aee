#include "core/review/live_comparison.h"

#include <algorithm>

#include "core/columns/columns.h"
#include "core/edit/project_change.h"
#include "core/raster/shown_labels.h"
#include "core/review/clusters.h"
#include "core/review/object_pairing.h"
#include "core/review/three_way.h"
#include "core/store/store.h"

namespace stipple {
namespace {

LabelPairs pairsOf(const std::vector<Label>& ours, const std::vector<Label>& theirs) {
    LabelPairs pairs;
    for (std::size_t begin = 0, end = 0; begin < theirs.size(); begin = end) {
        while (end < theirs.size() && ours[end] == ours[begin] && theirs[end] == theirs[begin]) ++end;
        if (theirs[begin] != RivalLabels::none) pairs[{ours[begin], theirs[begin]}] += end - begin;
    }
    return pairs;
}

/// Our label for each of their objects among the query's points.
std::map<Label, Label> objectsHere(ProjectChange& change, const Project& project, const RivalLabels& theirs,
                                   const PointQuery& query, Progress& progress) {
    std::set<Label> wanted;
    Box bounds;
    std::mutex mutex;
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        const std::vector<Label> labels = theirs.of(node.id());
        const std::lock_guard lock(mutex);
        for (const std::uint32_t slot : labels.empty() ? Slots() : members) {
            if (instanceOf(labels[slot]) == 0 || !theirs.differ(node.labels().labels[slot], labels[slot]))
                continue;
            wanted.insert(labels[slot]);
            bounds.extend(node.geometry().position(slot));
        }
    });
    if (wanted.empty()) return {};

    // The rest of such an object lies near, in the same scans or in those just before and after.
    constexpr double reach = 15;
    std::vector<NodeId> near =
        queryInPlay(project, {.clip = grown(bounds, reach * touchingDistance(project))}).nodes;
    std::erase_if(near, [&](NodeId node) {
        return project.info().kind == SourceKind::Drive &&
               (segmentOf(node) + 1 < segmentOf(query.nodes.front()) ||
                segmentOf(node) > segmentOf(query.nodes.back()) + 1);
    });
    std::map<Label, Tally> ours;
    forEachNode(project, near, false, progress, [&](NodeAccess& node) {
        const LabelPairs pairs = pairsOf(node.labels().labels, theirs.of(node.id()));
        const std::lock_guard lock(mutex);
        for (const auto& [pair, points] : pairs) {
            if (classOf(pair.first) == classOf(pair.second) && instanceOf(pair.first) != 0)
                ours[pair.second].add(pair.first, static_cast<std::int64_t>(points));
        }
    });
    std::map<Label, Label> names;
    for (const Label label : wanted) {
        const std::vector<Tally::Entry>& shared = ours[label].entries();
        names[label] = shared.empty() ? change.numbers().keepOrTake(label)
                                      : std::ranges::max_element(shared, {}, &Tally::Entry::points)->label;
    }
    return names;
}

}  // namespace

std::shared_ptr<RivalLabels> rivalLabelsOf(const Project& project, LabelSet& other, Progress& progress) {
    std::vector<bool> scans(other.scans().size());
    for (std::uint32_t scan = 0; scan < scans.size(); ++scan) scans[scan] = other.hasScan(scan);
    const std::vector<NodeId> nodes = nodesOfScans(*project.forest(), scans);
    const auto ours = project.schema();
    std::map<ClassId, ClassId> noLabel;
    for (const ClassId id : other.schema().unlabelledIds) {
        if (!ours->isUnlabelled(id)) noLabel[id] = classOf(ours->deletedLabel());
    }
    auto rivals = std::make_shared<RivalLabels>(false);
    SlotLabels bySlot(project, other);
    progress.begin("Comparing", nodes.size());
    const auto keep = [&](NodeAccess& node) {
        std::vector<Label> labels = bySlot.of(node);
        for (const auto& [from, to] : noLabel) std::ranges::replace(labels, makeLabel(from), makeLabel(to));
        for (const ScanRun& run : node.labels().runs) {
            if (!scans[run.scan])
                std::fill_n(labels.begin() + run.range.begin, run.range.size(), RivalLabels::none);
        }
        rivals->put(node.id(), labels);
    };
    // A segment at a time, as threads in many at once would each need another's labels in memory.
    for (std::span<const NodeId> rest = nodes; !rest.empty();) {
        const std::span<const NodeId> some =
            std::ranges::equal_range(rest, segmentOf(rest.front()), {}, segmentOf);
        forEachNode(project, some, false, progress, keep);
        rest = rest.subspan(some.size());
    }
    return rivals;
}

LiveComparison::LiveComparison(const Project& project, std::shared_ptr<const RivalLabels> theirs)
    : project_(project), theirs_(std::move(theirs)) {}

std::vector<NodeId> LiveComparison::staleNodes(const Project::Snapshot& now) const {
    std::vector<NodeId> nodes = theirs_->nodes();
    if (!counts_) return nodes;
    std::vector<bool> edited(counts_->scans());
    for (std::uint32_t scan = 0; scan < edited.size(); ++scan)
        edited[scan] = &counts_->ofScan(scan) != &now.counts->ofScan(scan);
    const std::vector<NodeId> ofScans = nodesOfScans(*now.forest, edited);
    // An edit that swaps labels leaves the counts as they were.
    std::set<NodeId> stale(ofScans.begin(), ofScans.end());
    for (std::uint64_t edit = now.history.done; edit <= std::min(now.history.done + 1, now.history.total);
         ++edit) {
        for (const NodeId node : project_.store().reader().changedNodes(edit)) stale.insert(node);
    }
    std::erase_if(nodes, [&](NodeId node) { return !stale.contains(node); });
    return nodes;
}

LiveComparison::State LiveComparison::update(Progress& progress) {
    const std::lock_guard lock(mutex_);
    const Project::Snapshot now = project_.snapshot();
    Selection added, removed;
    std::mutex results;
    forEachNode(project_, staleNodes(now), false, progress, [&](NodeAccess& node) {
        const std::vector<Label>&ours = node.labels().labels, theirs = theirs_->of(node.id());
        Slots differing;
        for (std::uint32_t slot = 0; slot < theirs.size(); ++slot) {
            if (theirs_->differ(ours[slot], theirs[slot])) differing.push_back(slot);
        }
        LabelPairs pairs = pairsOf(ours, theirs);
        const Slots before = differing_->slotsIn(node.id());
        const std::lock_guard resultsLock(results);
        pairs_[node.id()] = std::move(pairs);
        differingIn_[node.id()] = std::ssize(differing);
        if (before == differing) return;
        if (!before.empty()) removed.add(node.id(), before);
        if (!differing.empty()) added.add(node.id(), differing);
    });
    if (!added.nodes().empty() || !removed.nodes().empty()) {
        auto differing = std::make_shared<Selection>(*differing_);
        differing->combine(Selection::Combine::Subtract, removed);
        differing->combine(Selection::Combine::Add, added);
        differing_ = std::move(differing);
    }
    counts_ = now.counts;
    State state{differing_};
    for (const auto& [node, pairs] : pairs_) {
        for (const auto& [pair, points] : pairs) state.pairs[pair] += points;
    }
    return state;
}

std::vector<MissedPatch> LiveComparison::largestDifferences(const Play& play, std::size_t most,
                                                            Progress& progress) {
    const std::lock_guard lock(mutex_);
    PointQuery query = querySelection(project_, play, differing_);
    const std::vector<NodeId> inPlay = queryInPlay(project_, play).nodes;
    std::vector<std::pair<std::int64_t, NodeId>> fullest;
    for (const NodeId node : query.nodes) {
        if (std::ranges::binary_search(inPlay, node)) fullest.emplace_back(-differingIn_.at(node), node);
    }
    return largestPatches(project_, std::move(query), std::move(fullest), most, progress);
}

Selection LiveComparison::pointsOf(const MissedPatch& patch, Play play, Progress& progress) {
    const std::lock_guard lock(mutex_);
    play.clip = play.clip.value_or(patch.bounds).intersection(patch.bounds);
    PointQuery query = querySelection(project_, play, differing_);
    const std::vector<NodeId> inPlay = queryInPlay(project_, play).nodes;
    std::erase_if(query.nodes, [&](NodeId node) { return !std::ranges::binary_search(inPlay, node); });
    ClusterGrid grid(patchCellOf(project_));
    std::map<NodeId, std::vector<std::pair<std::uint32_t, ClusterGrid::Cell>>> cells;
    std::mutex results;
    forEachMatch(project_, query, progress, [&](NodeAccess& node, const Slots& members) {
        const NodeGeometry& geometry = node.geometry();
        const std::lock_guard resultsLock(results);
        auto& own = cells[node.id()];
        for (const std::uint32_t slot : members)
            own.emplace_back(slot, grid.add(geometry.position(slot), 0, 0));
    });
    const std::vector<Cluster> clusters = grid.clusters();
    const auto largest =
        static_cast<std::size_t>(std::ranges::max_element(clusters, {}, &Cluster::points) - clusters.begin());
    Selection points;
    for (const auto& [node, own] : cells) {
        Slots members;
        for (const auto& [slot, cell] : own) {
            if (grid.clusterOf(cell) == largest) members.push_back(slot);
        }
        if (!members.empty()) points.add(node, members);
    }
    return points;
}

void LiveComparison::show(bool drawn) const {
    auto& columns = project_.derived<Columns>();
    const auto labelsIn = [theirs = theirs_](NodeAccess& node) {
        std::vector<Label> labels = theirs->of(node.id());
        labels.resize(node.node().points, RivalLabels::none);
        return labels;
    };
    columns.define(column::theirClass, [labelsIn](NodeAccess& node) {
        std::vector<float> classes;
        for (const Label label : labelsIn(node))
            classes.push_back(label == RivalLabels::none ? std::nanf("") : classOf(label));
        return ColumnValues(std::move(classes));
    });
    static_assert(RivalLabels::none == ShownLabels::own);
    if (!drawn) return columns.remove(ShownLabels::column);
    columns.define(ShownLabels::column,
                   [labelsIn](NodeAccess& node) { return ColumnValues(labelsIn(node)); });
}

void LiveComparison::hide(const Project& project) {
    for (const char* name : {column::theirClass, ShownLabels::column})
        project.derived<Columns>().remove(name);
}

EditResult takeTheirs(Editor& editor, const Workspace& workspace, const RivalLabels& theirs,
                      std::shared_ptr<const Selection> points, const std::vector<ClassInfo>& classes,
                      Progress& progress) {
    ProjectChange change = editor.begin(progress);
    const PointQuery query =
        withLabels(querySelection(editor.project(), workspace.play, std::move(points)),
                   [&](Label label) { return !workspace.locked.contains(classOf(label)); });
    // The losers of a merge have our numbers already.
    const std::map<Label, Label> names = theirs.instancesCount()
                                             ? std::map<Label, Label>()
                                             : objectsHere(change, editor.project(), theirs, query, progress);
    Schema schema = *change.project().schema;
    std::ranges::copy_if(classes, std::back_inserter(schema.classes),
                         [&](const ClassInfo& info) { return !change.project().schema->find(info.id); });
    if (schema != *change.project().schema) change.put(entryOf(schema), "added their classes");
    return change.edit("take theirs", std::nullopt, query.nodes, [&](NodeAccess& node) {
        const std::vector<Label> other = theirs.of(node.id());
        std::vector<Label> labels = other.empty() ? other : node.labels().labels;
        for (const std::uint32_t slot : other.empty() ? Slots() : query.slotsIn(node)) {
            if (theirs.differ(labels[slot], other[slot])) labels[slot] = renamed(other[slot], names);
        }
        return labels;
    });
}

}  // namespace stipple
