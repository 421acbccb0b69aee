#include "core/exporting/newer_labels.h"

#include <algorithm>
#include <map>
#include <mutex>
#include <utility>

#include "core/base/parallel.h"
#include "core/io/sequence/source_files.h"
#include "core/project/project.h"
#include "core/project/source_labels.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// By scan.
using Digests = std::map<std::uint32_t, std::uint64_t>;

/// Of the scans whose labels the journal does not know, in the project's class ids.
Digests unknownLabels(const Project& project, const Source& source, std::span<const std::uint32_t> scans,
                      Progress& progress) {
    const KnownLabels known(project.home());
    const auto& classMap = project.info().classMap;
    Digests unknown;
    std::mutex mutex;
    progress.begin("Looking for newer labels in the source", scans.size());
    parallelFor(scans.size(), [&](std::size_t place) {
        const std::uint32_t scan = scans[place];
        progress.advance(1);
        if (!source.labelled(scan)) return;
        const bool mapped = !classMap.empty() && !known.exported(source.info(), scan);
        std::uint64_t asStored = 0, asOurs = 0;
        readLabels(source, scan, [&](std::uint32_t index, std::span<const Label> labels) {
            for (const Label label : labels) {
                if (mapped) asOurs += digestOf(index, renumbered(label, classMap));
                asStored += digestOf(index++, label);
            }
        });
        const std::lock_guard lock(mutex);
        if (!known.has(source.info(), scan, asStored)) unknown[scan] = mapped ? asOurs : asStored;
    });
    return unknown;
}

/// The digests of some scans at every moment of a project's history, without undoing anything.
class PastLabels {
public:
    PastLabels(const Project& project, const Digests& wanted, Progress& progress)
        : wanted_(wanted), store_(project.store().frozenReader()), history_(store_->history()) {
        for (std::uint64_t edit = 1; edit <= history_.total; ++edit) {
            for (const NodeId node : store_->changedNodes(edit)) editsOf_[node].push_back(edit);
        }
        const auto forest = project.forest();
        progress.begin("Comparing them with the history", forest->segments.size());
        for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
            const Segment& segment = *forest->segments[number];
            const auto scan = wanted.lower_bound(segment.header.firstScan);
            if (scan != wanted.end() && scan->first <= segment.header.lastScan)
                parallelFor(segment.blocks(),
                            [&](std::size_t place) { addBlock(makeNodeId(number, place)); });
            progress.advance(1);
        }
    }

    bool had(std::uint32_t scan, std::uint64_t digest) {
        std::uint64_t then = 0;
        return std::ranges::any_of(steps_[scan],
                                   [&](const auto& step) { return (then += step.second) == digest; });
    }

private:
    /// Adds the sum of `stepOf(slot)` over each wanted scan's slots to that scan's step at `edit`.
    template <typename StepOf>
    void addSteps(const NodeLabels& block, std::uint64_t edit, StepOf stepOf) {
        for (const ScanRun& run : block.runs) {
            if (!wanted_.contains(run.scan)) continue;
            std::uint64_t sum = 0;
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) sum += stepOf(slot);
            const std::lock_guard lock(mutex_);
            if (sum != 0) steps_[run.scan][edit] += sum;
        }
    }

    void addBlock(NodeId node) {
        NodeLabels block = store_->labels(node);
        std::vector<Label>& labels = block.labels;
        const std::vector<std::uint32_t> indices = store_->indices(node);
        const auto found = editsOf_.find(node);
        const auto edits = found == editsOf_.end() ? std::span<const std::uint64_t>() : found->second;
        for (const std::uint64_t edit : edits) {
            if (edit > history_.done) break;
            const std::vector<Label> change = store_->change(edit, node);
            for (std::size_t slot = 0; slot < labels.size(); ++slot) labels[slot] ^= change.at(slot);
        }
        addSteps(block, 0, [&](std::uint32_t slot) { return digestOf(indices.at(slot), labels[slot]); });
        for (const std::uint64_t edit : edits) {
            const std::vector<Label> change = store_->change(edit, node);
            addSteps(block, edit, [&](std::uint32_t slot) -> std::uint64_t {
                if (change.at(slot) == 0) return 0;
                const Label before = std::exchange(labels[slot], labels[slot] ^ change[slot]);
                return digestOf(indices[slot], labels[slot]) - digestOf(indices[slot], before);
            });
        }
    }

    const Digests& wanted_;
    std::shared_ptr<const StoreReader> store_;
    HistoryPosition history_;
    std::map<NodeId, std::vector<std::uint64_t>> editsOf_;
    std::mutex mutex_;
    /// By scan, what each edit adds to its digest. The import is edit 0.
    std::map<std::uint32_t, std::map<std::uint64_t, std::uint64_t>> steps_;
};

}  // namespace

void requireNoNewerLabels(const Project& project, const Source& source, std::span<const std::uint32_t> scans,
                          Progress& progress) {
    const Digests unknown = unknownLabels(project, source, scans, progress);
    if (unknown.empty()) return;
    PastLabels past(project, unknown, progress);
    std::vector<std::uint32_t> newer;
    for (const auto& [scan, digest] : unknown) {
        if (project.info().scans[scan].records > 0 && !past.had(scan, digest)) newer.push_back(scan);
    }
    if (newer.empty()) return;
    const ScanFiles& first = source.files()->scans[newer.front()];
    throw NewerLabels(
        fmt::format("{}{}: the labels there have changed since the import, to ones that this project does "
                    "not have, and the "
                    "export would undo that. Take them in with `stipple merge {} {} --mode overwrite`, "
                    "export elsewhere, or give --force",
                    (first.labels.empty() ? first.points : first.labels).string(),
                    newer.size() > 1 ? fmt::format(" and {} more", newer.size() - 1) : "",
                    project.folder().string(), source.info().path.string()));
}

}  // namespace stipple
