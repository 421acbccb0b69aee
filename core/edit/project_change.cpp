#include "core/edit/project_change.h"

#include <algorithm>
#include <ctime>
#include <map>
#include <set>

#include "core/base/parallel.h"
#include "core/base/user.h"
#include "core/edit/editor.h"
#include "core/store/failures.h"
#include "core/store/node_cache.h"
#include "core/store/store.h"

namespace stipple {

struct ProjectChange::ChangedNode {
    NodeId id = 0;
    NodeCache::Labels after;
};

namespace {

/// A changed node as the store takes it.
struct PackedChange {
    Blob labels;
    Blob tally;
    Blob change;
    ScanTallies counts;
    decltype(LabelFlows::points) flows;
    std::uint64_t changed = 0;
};

/// The store's reader still sees the node as it was.
PackedChange pack(const StoreReader& store, NodeId node, const NodeLabels& after) {
    PackedChange packed;
    Tally tally = store.tally(node);
    std::vector<Label> change = store.labels(node).labels;
    for (const ScanRun& run : after.runs) {
        Tally ofScan;
        for (std::uint32_t begin = run.range.begin, end = begin; begin < run.range.end; begin = end) {
            const Label was = change.at(begin);
            const Label now = after.labels[begin];
            for (; end < run.range.end && change[end] == was && after.labels[end] == now; ++end)
                change[end] ^= now;
            if (was == now) continue;
            ofScan.add(was, -std::int64_t{end - begin});
            ofScan.add(now, end - begin);
            packed.changed += end - begin;
            if (instanceOf(was | now) != 0) packed.flows[{was, now}] += end - begin;
        }
        tally.add(ofScan);
        if (!ofScan.entries().empty()) packed.counts[run.scan] = std::move(ofScan);
    }
    packed.labels = packLabels(after);
    packed.tally = packTally(tally);
    packed.change = packChange(change);
    return packed;
}

/// The leading nodes that hold at most `points`, and at least one.
std::span<const NodeId> leading(const Forest& forest, std::span<const NodeId> nodes, std::size_t points) {
    std::size_t count = 0;
    for (std::size_t sum = 0; count < nodes.size(); ++count) {
        sum += forest.node(nodes[count]).points;
        if (sum > points && count > 0) break;
    }
    return nodes.first(count);
}

}  // namespace

ProjectChange::ProjectChange(Project& project, Numbering numbering, const std::function<void()>& onDrawable,
                             Progress& progress)
    : project_(project),
      onDrawable_(onDrawable),
      progress_(progress),
      writer_(project),
      numbering_(numbering) {}

InstanceNumbers& ProjectChange::numbers() {
    return numbers_ ? *numbers_ : numbers_.emplace(writer_.next, numbering_);
}

void ProjectChange::put(const Entry& entry, const std::string& detail) {
    if (project_.store().reader().property(entry.name).value_or("") == entry.value) return;
    entries_[entry.name] = entry.value;
    if (!detail.empty()) detail_ += (detail_.empty() ? "" : "; ") + detail;
}

EditResult ProjectChange::edit(const std::string& tool, std::optional<Label> target,
                               std::span<const NodeId> nodes, const NodeRewrite& rewrite) {
    const std::uint64_t number = writer_.next.history.done + 1;
    progress_.begin("Labelling", nodes.size());
    const auto before = writer_.next.counts;
    EditResult result = run(
        nodes, rewrite, number, [&](Transaction& transaction, std::uint64_t changed, Properties& entries) {
            followObjects(*before, entries);
            transaction.putEdit(number, {tool, target, changed, std::time(nullptr), userName(), detail_});
            for (const auto& [name, value] : entries)
                transaction.putPropertyChange(
                    number, {name, project_.store().reader().property(name).value_or(""), value});
            writer_.next.history = {number, number};
        });
    result.target = target.value_or(writer_.next.schema->deletedLabel());
    result.detail = detail_;
    if (writer_.next.forest->indexedScans < project_.info().scans.size())
        result.onlyFirstScans = writer_.next.forest->indexedScans;
    return result;
}

EditResult ProjectChange::moveHistoryTo(std::uint64_t done) {
    const StoreReader& store = project_.store().reader();
    const auto [low, high] = std::minmax({done, writer_.next.history.done});
    std::map<NodeId, std::vector<std::uint64_t>> editsOf;
    for (std::uint64_t edit = low + 1; edit <= high; ++edit) {
        for (const NodeId node : store.changedNodes(edit)) editsOf[node].push_back(edit);
        for (PropertyChange& change : store.propertyChanges(edit)) {
            if (done == low) {
                entries_.emplace(change.name, std::move(change.before));
            } else {
                entries_[change.name] = std::move(change.after);
            }
        }
    }
    std::vector<NodeId> nodes;
    nodes.reserve(editsOf.size());
    for (const auto& [node, edits] : editsOf) nodes.push_back(node);

    const auto rewrite = [&](NodeAccess& node) {
        std::vector<Label> labels = node.labels().labels;
        for (const std::uint64_t edit : editsOf.at(node.id())) {
            const std::vector<Label> change = store.change(edit, node.id());
            if (change.size() != labels.size())
                throw Damaged(Project::storeFile(project_.folder()), fmt::format("edit {} is damaged", edit));
            std::ranges::transform(labels, change, labels.begin(), std::bit_xor());
        }
        return labels;
    };
    progress_.begin(done == low ? "Undoing" : "Redoing", nodes.size());
    return run(nodes, rewrite, std::nullopt,
               [&](Transaction&, std::uint64_t, Properties&) { writer_.next.history.done = done; });
}

std::vector<ProjectChange::ChangedNode> ProjectChange::rewriteBatch(std::span<const NodeId> nodes,
                                                                    const NodeRewrite& rewrite) {
    std::vector<ChangedNode> changed(nodes.size());
    // What is not in memory is read into the same few pages, node after node: fresh memory costs more than
    // the reading does. Drawing is what fills the cache.
    forEachNode(project_, nodes, false, progress_, [&](NodeAccess& node) {
        std::vector<Label> labels = rewrite(node);
        if (labels.empty() || labels == node.labels().labels) return;
        changed[std::ranges::lower_bound(nodes, node.id()) - nodes.begin()] = {
            node.id(), std::make_shared<const NodeLabels>(NodeLabels{node.labels().runs, std::move(labels)})};
    });
    std::erase_if(changed, [](const ChangedNode& node) { return !node.after; });
    return changed;
}

std::uint64_t ProjectChange::putNodes(Transaction& transaction, std::span<const ChangedNode> changed,
                                      std::optional<std::uint64_t> newEdit, ScanTallies& counts) {
    std::vector<PackedChange> packed(changed.size());
    parallelFor(changed.size(), [&](std::size_t place) {
        packed[place] = pack(project_.store().reader(), changed[place].id, *changed[place].after);
    });
    std::uint64_t points = 0;
    for (std::size_t place = 0; place < changed.size(); ++place) {
        transaction.putLabels(changed[place].id, packed[place].labels, packed[place].tally);
        if (newEdit) transaction.putChange(*newEdit, changed[place].id, packed[place].change);
        for (const auto& [scan, tally] : packed[place].counts) counts[scan].add(tally);
        for (const auto& [labels, count] : packed[place].flows) flows_.points[labels] += count;
        points += packed[place].changed;
    }
    return points;
}

EditResult ProjectChange::run(std::span<const NodeId> nodes, const NodeRewrite& rewrite,
                              std::optional<std::uint64_t> newEdit, const Finish& finish) {
    NodeCache& cache = writer_.nodes();
    const auto batchOf = [&](std::span<const NodeId> rest) {
        return leading(*writer_.next.forest, rest, project_.budgets().editPoints);
    };
    EditResult result;
    NodeCache::LabelsByNode saved;
    const bool fits = batchOf(nodes).size() == nodes.size();
    const std::vector<ChangedNode> held = fits ? rewriteBatch(nodes, rewrite) : std::vector<ChangedNode>();
    if (!held.empty()) {
        for (const ChangedNode& node : held) saved[node.id] = node.after;
        cache.showUnsaved(saved);
        result.drawableMs = stopwatch_.milliseconds();
        announce();
    }

    const auto fill = [&](Transaction& transaction) {
        progress_.throwIfCancelled();
        ScanTallies counts;
        flows_.points.clear();
        result.changed = 0;
        result.stepped = !newEdit;
        const auto step = [&] {
            if (!std::exchange(result.stepped, true)) transaction.dropEditsAfter(*newEdit - 1);
        };
        const auto add = [&](std::span<const ChangedNode> changed) {
            if (!changed.empty()) step();
            result.changed += putNodes(transaction, changed, newEdit, counts);
        };
        const auto movesBoxes = [&](const auto& move) {
            return move.first != move.second && writer_.next.objects->find(move.first) != nullptr;
        };
        if (!entries_.empty() || std::ranges::any_of(flows_.whole, movesBoxes)) step();
        add(held);
        for (auto rest = fits ? std::span<const NodeId>() : nodes; !rest.empty();) {
            const std::span<const NodeId> batch = batchOf(rest);
            rest = rest.subspan(batch.size());
            const std::vector<ChangedNode> changed = rewriteBatch(batch, rewrite);
            for (const ChangedNode& node : changed)
                saved[node.id] = cache.residentLabels(node.id) ? node.after : nullptr;
            add(changed);
        }
        if (!result.stepped) return;
        writer_.count(transaction, counts);
        Properties entries = entries_;
        applyEntries(entries, project_.info(), writer_.next);
        finish(transaction, result.changed, entries);
        for (const auto& [name, value] : entries) transaction.putProperty(name, value);
        transaction.putEditsDone(writer_.next.history.done);
        renewFittedObjects();
    };
    try {
        writer_.save(fill);
    } catch (...) {
        cache.showUnsaved({});
        if (!held.empty()) announce();
        throw;
    }
    cache.noteSaved(saved);
    writer_.publish();
    if (held.empty()) result.drawableMs = stopwatch_.milliseconds();
    if (!entries_.empty() || (held.empty() && result.changed > 0)) announce();
    return result;
}

void ProjectChange::followObjects(const LabelCounts& before, Properties& entries) {
    if (!followsPoints_ || (flows_.points.empty() && flows_.whole.empty())) return;
    Properties followed;
    for (const ObjectRecord& object :
         followPoints(*writer_.next.objects, flows_, before, *writer_.next.counts)) {
        Entry entry = entryOf(object, project_.info());
        followed[entry.name] = std::move(entry.value);
    }
    applyEntries(followed, project_.info(), writer_.next);
    for (auto& [name, value] : followed) entries[name] = std::move(value);
}

/// Fitted boxes are cached by their object's record, so one whose points have changed gets an equal, new one.
void ProjectChange::renewFittedObjects() {
    std::set<Label> touched;
    for (const auto& [labels, count] : flows_.points) touched.insert({labels.first, labels.second});
    std::shared_ptr<ObjectTable> renewed;
    for (const Label label : touched) {
        const ObjectTable::Record object = writer_.next.objects->find(label);
        if (!object || object->fitted.empty()) continue;
        if (!renewed) writer_.next.objects = renewed = std::make_shared<ObjectTable>(*writer_.next.objects);
        renewed->put(*object);
    }
}

void ProjectChange::announce() const {
    if (onDrawable_) onDrawable_();
}

}  // namespace stipple
