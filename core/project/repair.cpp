#include "core/project/repair.h"

#include <algorithm>
#include <ctime>

#include "core/project/carry_labels.h"
#include "core/project/project_lock.h"
#include "core/project/reindex.h"
#include "core/project/scan_matcher.h"
#include "core/project/source_link.h"
#include "core/project/verify.h"
#include "core/store/failures.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// The project keeps each scan's pose, but only a bag knows how the sensor moved during each sweep.
std::unique_ptr<Source> sourceToRebuildFrom(const Project& project, Progress& progress) {
    // The scans that its import never reached have no poses yet.
    if (project.info().options.estimatePoses && !project.complete())
        return reopenSource(project, {}, progress);
    try {
        auto bag = project.info().options.topic.empty() ? nullptr : reopenSource(project, {}, progress);
        const auto placing = [](const Scan& scan) { return std::tie(scan.name, scan.pose); };
        if (bag && std::ranges::equal(bag->info().scans, project.info().scans, {}, placing, placing))
            return bag;
    } catch (const Error&) {
        progress.throwIfCancelled();
    }
    std::vector<std::string> harmless;
    return openLinkedSource(project, progress, harmless);
}

namespace fs = std::filesystem;

using Notes = std::vector<std::string>;

/// A repair that loses anything first copies the store, for whoever can get more out of it.
void setStoreAside(const Path& folder, Notes& notes) {
    const Path aside = folder / fmt::format("damaged-{}", std::time(nullptr));
    fs::create_directories(aside);
    for (const char* ending : {"", "-wal"}) {
        const Path file = Project::storeFile(folder) += ending;
        if (!exists(file)) continue;
        fs::remove(aside / file.filename());
        fs::copy_file(file, aside / file.filename());
        File(aside / file.filename(), File::Mode::Read).sync();
    }
    syncFolder(aside);
    syncFolder(folder);
    notes.push_back(fmt::format("The store as it was is in {}, which may be deleted.", aside.string()));
}

/// Builds repeat, so a new index normally has the same records in the same blocks as the old.
void requireSameBlock(const Project& old, const Project& rebuilt, NodeId node) {
    const auto forest = rebuilt.forest();
    if (segmentOf(node) >= forest->segments.size() ||
        packSegment(forest->segment(node)) != packSegment(old.forest()->segment(node))) {
        throw Damaged(Project::storeFile(old.folder()),
                      fmt::format("node {} cannot be found again in the source", node));
    }
}

/// What a block's labels were, given those that it has in the source. The source has the labels of some
/// moment of the history: the import, or an export onto it. So the edits are replayed from every such moment,
/// and the stored counts tell which was right. None if no result fits them, or more than one.
std::optional<std::vector<Label>> replayHistory(const Project& old, NodeId node,
                                                const std::vector<Label>& inSource) {
    const StoreReader& store = old.store().reader();
    std::set<std::vector<Label>> fitting;
    const auto consider = [&](const std::vector<Label>& labels) {
        Tally tally;
        tally.addAll(labels);
        if (tally == store.tally(node)) fitting.insert(labels);
    };
    const auto replay = [&](std::uint64_t edit, std::vector<Label>& labels) {
        if (!std::ranges::binary_search(store.changedNodes(edit), node)) return;
        const std::vector<Label> change = store.change(edit, node);
        if (change.size() != labels.size())
            throw Damaged(Project::storeFile(old.folder()), "an edit is damaged");
        std::ranges::transform(labels, change, labels.begin(), std::bit_xor());
        consider(labels);
    };
    try {
        consider(inSource);
        const HistoryPosition history = store.history();
        std::vector<Label> labels = inSource;
        for (std::uint64_t edit = history.done; edit > 0; --edit) replay(edit, labels);
        labels = inSource;
        for (std::uint64_t edit = history.done + 1; edit <= history.total; ++edit) replay(edit, labels);
    } catch (const Damaged&) {
        // A moment that cannot be reached might have fitted too, but one that does fit is the best there is.
        return fitting.size() == 1 ? std::optional(*fitting.begin()) : std::nullopt;
    }
    return fitting.size() == 1 ? std::optional(*fitting.begin()) : std::nullopt;
}

LabelPatches patchesFor(const DamageReport& damage, const Project& old, const Project& rebuilt,
                        Notes& notes) {
    LabelPatches patches;
    for (const NodeId node : damage.indices) {
        requireSameBlock(old, rebuilt, node);
        patches.indices[node] = rebuilt.store().reader().indices(node);
    }
    std::size_t lost = 0;
    for (const NodeId node : damage.labels) {
        requireSameBlock(old, rebuilt, node);
        NodeLabels& block = patches.labels[node] = rebuilt.store().reader().labels(node);
        if (auto replayed = replayHistory(old, node, block.labels)) {
            block.labels = std::move(*replayed);
            continue;
        }
        std::ranges::fill(block.labels, old.schema()->deletedLabel());
        lost += block.labels.size();
    }
    if (lost > 0) {
        notes.push_back(
            fmt::format("The labels of {} points could not be read, and they are now unlabelled. "
                        "Merging a snapshot with no-overwrite gives them what they had then.",
                        lost));
    }
    patches.dropHistory = damage.history || lost > 0;
    if (patches.dropHistory) notes.emplace_back("The history is lost, so earlier edits cannot be undone.");
    for (const std::string& name : damage.properties)
        notes.push_back(fmt::format("The property {} is lost.", name));
    if (patches.dropHistory || !damage.properties.empty()) setStoreAside(old.folder(), notes);
    return patches;
}

void retireDamagedSnapshots(const Path& folder, Progress& progress, Notes& notes) {
    for (const SnapshotInfo& snapshot : listSnapshots(folder)) {
        try {
            requireSoundStore(snapshot.folder, progress);
        } catch (const Damaged&) {
            const Path aside = folder / ("damaged-snapshot-" + snapshot.folder.filename().string());
            fs::rename(snapshot.folder, aside);
            notes.push_back(
                fmt::format("Snapshot {} is damaged, and was moved to {}.", snapshot.number, aside.string()));
        }
    }
}

void rebuildIfDamaged(const Path& folder, Progress& progress, const Budgets& budgets, Notes& notes) try {
    Project project(folder, Access::ReadWrite, budgets, Needs::LabelsOnly);
    retireDamagedSnapshots(folder, progress, notes);
    const DamageReport damage = findDamage(project, progress);
    if (damage.findings.empty()) return;
    const std::unique_ptr<Source> source = sourceToRebuildFrom(project, progress);
    Rebuild rebuild(folder, project, *source, progress);
    const LabelPatches patches = patchesFor(damage, project, rebuild.project(), notes);
    carryAll(project, rebuild.project(), patches, progress);
    rebuild.installIn(project);
    notes.push_back(fmt::format("The index was rebuilt from the source{}.",
                                patches.dropHistory ? "" : ", with every label and the history"));
} catch (const Damaged& damage) {
    const std::vector<SnapshotInfo> snapshots = listSnapshots(folder);
    throw BeyondRepair(damage.finding() + "; this cannot be mended, and " +
                       (snapshots.empty()
                            ? "the project has no snapshot"
                            : fmt::format("`stipple repair --from {}` goes back to the newest snapshot",
                                          snapshots.front().number)));
}

/// For a store that may be past opening. The caller holds the folder's lock.
void swapStore(const Path& folder, const Project& with, Notes& notes) {
    const Path store = Project::storeFile(folder);
    const Path draft = Path(store) += ".new";
    fs::remove(draft);
    with.store().frozenReader()->copyTo(draft);
    setStoreAside(folder, notes);
    // The old log must be gone for good before the new store can meet it.
    for (const char* ending : {"-wal", "-shm"}) fs::remove(Path(store) += ending);
    syncFolder(folder);
    fs::rename(draft, store);
    syncFolder(folder);
}

/// Null if not even its scans can be read.
std::unique_ptr<const Project> openIfReadable(const Path& folder, const Budgets& budgets) try {
    if (!Project::isProject(folder)) return nullptr;
    return std::make_unique<const Project>(folder, Access::ReadOnly, budgets, Needs::LabelsOnly);
} catch (const Damaged&) {
    return nullptr;
}

/// Scans that are newer than the snapshot keep their labels, as far as those can be read.
void keepNewerScans(const Project& now, const Project& then, Project& rebuilt, Progress& progress,
                    Notes& notes) {
    const ScanMatcher older(then.info().scans, then.info().sequence);
    std::set<std::uint32_t> newer;
    for (std::uint32_t scan = 0; scan < rebuilt.info().scans.size(); ++scan) {
        if (!older.named(rebuilt.info().scans[scan].name)) newer.insert(scan);
    }
    if (newer.empty()) return;
    try {
        carryLabels(now, rebuilt, newer, progress);
        notes.push_back(fmt::format("Scans added since then ({}) keep their labels.", newer.size()));
    } catch (const Damaged&) {
        notes.push_back(fmt::format(
            "Of the scans added since then ({}), those whose labels are damaged have the source's again.",
            newer.size()));
    }
}

}  // namespace

Notes repairProject(const Path& folder, Progress& progress, const Budgets& budgets) {
    Notes notes;
    rebuildIfDamaged(folder, progress, budgets, notes);
    if (notes.empty()) notes.emplace_back("Nothing is damaged.");
    return notes;
}

Notes repairFromSnapshot(const Path& folder, const SnapshotInfo& snapshot, Progress& progress,
                         const Budgets& budgets) {
    Notes notes{
        fmt::format("The labels, classes, remarks and history are those of snapshot {}.", snapshot.number)};
    requireSoundStore(snapshot.folder, progress);
    const ProjectLock lock(folder, Access::ReadWrite);
    std::unique_ptr<const Project> now = openIfReadable(folder, budgets);
    if (now && !hasSavedPlace(folder)) savePlace(folder, now->info().source);
    const Project then(snapshot.folder, Access::ReadOnly, budgets);
    const auto swap = [&](const Project& with) {
        now.reset();
        swapStore(folder, with, notes);
    };

    const bool sameIndex = !now || now->geometryFolder().filename() == then.geometryFolder().filename();
    if (sameIndex && findDamage(then, progress).findings.empty()) {
        swap(then);
    } else {
        const Project& newest = now ? *now : then;
        const std::unique_ptr<Source> source = sourceToRebuildFrom(newest, progress);
        Rebuild rebuild(folder, newest, *source, progress);
        if (now) keepNewerScans(*now, then, rebuild.project(), progress, notes);
        carryAll(then, rebuild.project(), {}, progress);
        notes.emplace_back(now ? "The index was rebuilt from the source, with the poses and scans of today."
                               : "The poses and scans are the snapshot's too, as the project's own cannot be "
                                 "read; `stipple reindex` takes in newer ones.");
        rebuild.install(swap);
    }
    retireDamagedSnapshots(folder, progress, notes);
    return notes;
}

}  // namespace stipple
