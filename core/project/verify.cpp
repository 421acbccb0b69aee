#include "core/project/verify.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/project/snapshots.h"
#include "core/store/failures.h"
#include "core/store/node_cache.h"
#include "core/store/store.h"

namespace stipple {
namespace {

class Inspector {
public:
    Inspector(const Project& project, Progress& progress)
        : project_(project),
          store_(project.store().reader()),
          forest_(project.forest()),
          progress_(progress) {}

    void inspectStore() {
        const auto scans = static_cast<std::uint32_t>(project_.info().scans.size());
        sound([&] { store_.checkPages(); });
        const bool treesSound = sound([&] { store_.forest(scans); });
        sound([&] { store_.properties("", &report.properties); });
        for (const std::string& name : report.properties)
            sound([&] { require(false, "the property {} is damaged", name); });

        progress_.begin("Checking the labels", forest_->segments.size());
        for (std::uint32_t segment = 0; segment < forest_->segments.size(); ++segment) {
            parallelFor(forest_->segments[segment]->blocks(),
                        [&](std::size_t place) { inspectBlock(makeNodeId(segment, place)); });
            progress_.advance(1);
        }
        sound([&] {
            ScanTallies stored = store_.scanTallies(scans);
            for (std::uint32_t scan = 0; scan < scans && treesSound && report.labels.empty(); ++scan)
                require(stored[scan] == counted_[scan], "the counts of scan {} differ from its labels", scan);
        });
        report.history = !sound([&] { inspectHistory(); });
    }

    void inspectGeometry() {
        progress_.begin("Checking the geometry", forest_->segments.size());
        for (std::uint32_t segment = 0; segment < forest_->segments.size(); ++segment) {
            parallelFor(forest_->segments[segment]->nodes.size(), [&](std::size_t place) {
                const NodeId node = makeNodeId(segment, place);
                if (forest_->node(node).points > 0)
                    sound([&] { project_.nodes().geometry(*forest_, node, NodeCache::Keep::No); });
            });
            progress_.advance(1);
        }
    }

    DamageReport report;

private:
    /// Runs a check, and notes what it finds, once.
    bool sound(const std::function<void()>& check) {
        try {
            check();
            return true;
        } catch (const Damaged& damage) {
            const std::lock_guard lock(mutex_);
            if (noted_.insert(damage.finding()).second) report.findings.push_back(damage.finding());
            return false;
        }
    }

    template <typename... Args>
    void require(bool holds, fmt::format_string<Args...> fault, Args&&... args) const {
        if (!holds)
            throw Damaged(Project::storeFile(project_.folder()),
                          fmt::format(fault, std::forward<Args>(args)...));
    }

    void inspectBlock(NodeId node) {
        const Segment& segment = forest_->segment(node);
        const bool inTree = placeOf(node) < segment.nodes.size();
        NodeLabels labels;
        const bool labelsSound = sound([&] { labels = store_.labels(*forest_, node); });
        const bool indicesSound = sound([&] {
            const std::size_t records = store_.indices(node).size();
            require(!labelsSound || records == labels.labels.size(),
                    "the records of node {} do not fit its labels", node);
        });
        ScanTallies byScan;
        Tally all;
        for (const ScanRun& run : labels.runs) byScan[run.scan].addAll(labels.labelsOf(run));
        for (const auto& [scan, tally] : byScan) all.add(tally);
        sound([&] {
            require(store_.tally(node) == all || !labelsSound, "the counts of node {} differ from its labels",
                    node);
        });

        const std::lock_guard lock(mutex_);
        if (!labelsSound) report.labels.insert(node);
        if (!indicesSound) report.indices.insert(node);
        if (!inTree) return;
        for (const auto& [scan, tally] : byScan) counted_[scan].add(tally);
    }

    void inspectHistory() {
        store_.history();
        const std::vector<EditSummary> edits = store_.edits();
        progress_.begin("Checking the history", edits.size());
        for (std::uint64_t edit = 1; edit <= edits.size(); ++edit) {
            const std::vector<NodeId> nodes = store_.changedNodes(edit);
            std::atomic<std::uint64_t> changed = 0;
            parallelFor(nodes.size(), [&](std::size_t place) {
                const std::vector<Label> change = store_.change(edit, nodes[place]);
                changed += change.size() - std::ranges::count(change, 0);
            });
            const bool changesAnything = !store_.propertyChanges(edit).empty() || changed > 0;
            require(changesAnything && changed == edits[edit - 1].changed,
                    "edit {} lacks some of its changes", edit);
            progress_.advance(1);
        }
    }

    const Project& project_;
    const StoreReader& store_;
    std::shared_ptr<const Forest> forest_;
    Progress& progress_;
    std::mutex mutex_;
    std::set<std::string> noted_;
    ScanTallies counted_;
};

std::vector<std::string> findingsIn(const Path& folder, bool withGeometry, Progress& progress) try {
    const Project project(folder, Access::ReadOnly, {}, Needs::LabelsOnly);
    Inspector inspector(project, progress);
    inspector.inspectStore();
    if (withGeometry) inspector.inspectGeometry();
    return inspector.report.findings;
} catch (const Damaged& damage) {
    return {damage.finding()};
}

}  // namespace

DamageReport findDamage(const Project& project, Progress& progress) {
    Inspector inspector(project, progress);
    inspector.inspectStore();
    inspector.inspectGeometry();
    return inspector.report;
}

void requireSoundStore(const Path& folder, Progress& progress) {
    const std::vector<std::string> findings = findingsIn(folder, false, progress);
    const Path file = Project::storeFile(folder);
    if (!findings.empty()) throw Damaged(file, findings.front().substr(file.string().size() + 2));
}

std::vector<std::string> verifyProject(const Path& folder, Progress& progress) {
    std::vector<std::string> findings = findingsIn(folder, true, progress);
    for (const SnapshotInfo& snapshot : listSnapshots(folder))
        std::ranges::move(findingsIn(snapshot.folder, false, progress), std::back_inserter(findings));
    return findings;
}

}  // namespace stipple
