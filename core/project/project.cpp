#include "core/project/project.h"

#include <cstdlib>

#include "core/base/file.h"
#include "core/platform/system.h"
#include "core/project/entries.h"
#include "core/project/project_lock.h"
#include "core/store/failures.h"
#include "core/store/node_cache.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

std::unique_ptr<Store> openStore(const Path& file, Access access, const ProjectLock& lock) {
    if (access == Access::ReadWrite)
        return std::make_unique<Store>(file, Database::Mode::Write, [&lock] { return lock.fileHeld(); });
    return std::make_unique<Store>(file,
                                   lock.holdsFile() ? Database::Mode::ReadFrozen : Database::Mode::Read);
}

Path homeOf(const Path& folder) {
    const Path parent = std::filesystem::canonical(folder).parent_path();
    const bool snapshot = parent.filename() == "snapshots" &&
                          (Project::isProject(parent.parent_path()) || hasSavedPlace(parent.parent_path()));
    return snapshot ? parent.parent_path() : folder;
}

/// A hidden name beside `folder`, from and to which it can be renamed.
Path hiddenBeside(const Path& folder) {
    return folder.parent_path() / fmt::format(".stipple-draft-{}", threadId());
}

Path fullPath(const Path& folder) {
    return (std::filesystem::absolute(folder) / "").parent_path();
}

/// What `read` gives or, if that is damaged and not needed, what `substitute` does.
template <typename Read, typename Substitute>
auto readUnlessSpared(Needs needs, Read read, Substitute substitute) {
    try {
        return read();
    } catch (const Damaged&) {
        if (needs == Needs::Everything) throw;
        return substitute();
    }
}

void writeEmptyProject(const Path& folder, const ProjectInfo& info, const WorldFrame& frame) {
    std::filesystem::create_directories(folder / "geometry-1");
    {
        Store store(Project::storeFile(folder), Database::Mode::Create);
        Transaction transaction = store.begin();
        putInfo(transaction, info);
        for (const Entry& entry : {entryOf(info.importedClasses), entryOf(frame)})
            transaction.putProperty(entry.name, entry.value);
        transaction.putProperty(property::generation, "1");
        transaction.commit();
    }
    savePlace(folder, info.source);
}

}  // namespace

void Project::requireComplete() const {
    if (!complete())
        failIn(folder_, "the import is incomplete ({} of {} scans); import or open it again to finish",
               forest()->indexedScans, info().scans.size());
}

bool Project::isProject(const Path& folder) {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(storeFile(folder), unreadable);
}

void Project::create(const Path& folder, const ProjectInfo& info, const WorldFrame& frame) {
    const Path target = fullPath(folder);
    const Path draft = hiddenBeside(target);
    try {
        std::filesystem::remove_all(draft);
        writeEmptyProject(draft, info, frame);
        std::filesystem::rename(draft, target);
    } catch (const std::exception& error) {
        std::error_code ignored;
        std::filesystem::remove_all(draft, ignored);
        const auto* system = dynamic_cast<const std::system_error*>(&error);
        failIn(folder, "cannot create the project: {}", system ? system->code().message() : error.what());
    }
    syncFolder(target.parent_path());
}

Project::Project(Path folder, Access access, const Budgets& budgets, Needs needs)
    : folder_(std::move(folder)), budgets_(budgets), access_(access) {
    if (!isProject(folder_)) {
        failIn(folder_, "{}",
               std::filesystem::exists(folder_) ? "not a Stipple project; `stipple import` makes one"
                                                : "no such project");
    }
    home_ = homeOf(folder_);
    lock_ = std::make_unique<ProjectLock>(folder_, access);
    store_ = openStore(storeFile(folder_), access, *lock_);
    const StoreReader& reader = store_->reader();
    info_ = &infos_.emplace_back(readInfo(reader, home_));
    if (writable() && !hasSavedPlace(home_) && home_ == folder_) savePlace(home_, info().source);

    const Path geometry = fmt::format(
        "geometry-{}", std::strtol(reader.requiredProperty(property::generation).c_str(), nullptr, 10));
    geometryFolder_ = (exists(folder_ / geometry) ? folder_ : home_) / geometry;
    nodes_ = std::make_unique<NodeCache>(geometryFolder_, reader, budgets_.cacheBytes);

    const auto scans = static_cast<std::uint32_t>(info().scans.size());
    auto counts = std::make_shared<LabelCounts>(scans);
    counts->apply(
        readUnlessSpared(needs, [&] { return reader.scanTallies(scans); }, [] { return ScanTallies(); }));
    Forest forest = readUnlessSpared(
        needs, [&] { return reader.forest(scans); }, [&] { return reader.salvagedForest(scans); });
    snapshot_ = {.forest = std::make_shared<const Forest>(std::move(forest)),
                 .counts = std::move(counts),
                 .history = readUnlessSpared(
                     needs, [&] { return reader.history(); }, [] { return HistoryPosition(); })};
    applyEntries(readEntries(reader, needs), info(), snapshot_);
}

Project::~Project() = default;

Project::Snapshot Project::snapshot() const {
    const std::lock_guard lock(snapshotMutex_);
    return snapshot_;
}

std::vector<EditSummary> Project::edits() const {
    return store_->reader().edits();
}

std::optional<std::string> Project::setting(const std::string& name) const {
    return store_->reader().property(property::settingPrefix + name);
}

void Project::setSetting(const std::string& name, const std::string& value) {
    Writer(*this).save(
        [&](Transaction& transaction) { transaction.putProperty(property::settingPrefix + name, value); });
}

void Project::setSourcePlace(const Path& place) {
    const Writer writer(*this);
    savePlace(home_, place);
    info_ = &infos_.emplace_back(info().movedTo(place));
}

void Project::setScans(std::vector<Scan> scans) {
    Writer writer(*this);
    writer.save([&](Transaction& transaction) { transaction.putScans(scans); });
    ProjectInfo& changed = infos_.emplace_back(info());
    changed.scans = std::move(scans);
    info_ = &changed;
}

void requireScan(const Project& project, std::uint32_t scan) {
    const std::size_t scans = project.info().scans.size();
    if (scan >= scans) failIn(project.folder(), "there is no scan {}; the last is {}", scan, scans - 1);
}

Project::Writer::Writer(Project& project) : project_(project), lock_(project.writerMutex_) {
    if (!project.writable()) failIn(project.folder_, "the project is open read-only");
    if (project.removed_) failIn(project.folder_, "the project has been removed");
    project.lock_->requireStoreOnDisk();
    next = project.snapshot();
}

void Project::Writer::save(const std::function<void(Transaction&)>& fill) {
    const SavePatience& patience = project_.patience_;
    const Snapshot before = next;
    bool waited = false;
    const auto attempt = [&] {
        try {
            Transaction transaction = store().begin();
            fill(transaction);
            transaction.commit();
            project_.lock_->requireStoreOnDisk();
            return true;
        } catch (const WriteFailed& failure) {
            waited = patience.tryAgain != nullptr;
            if (!waited || !patience.tryAgain(failure)) throw;
            return false;
        }
    };
    try {
        while (!attempt()) next = before;
    } catch (...) {
        if (waited) patience.onEnd();
        throw;
    }
    if (waited) patience.onEnd();
}

void Project::Writer::count(Transaction& transaction, const ScanTallies& changes) {
    auto counts = std::make_shared<LabelCounts>(*next.counts);
    counts->apply(changes);
    for (const auto& [scan, change] : changes) transaction.putScanTally(scan, counts->ofScan(scan));
    next.counts = std::move(counts);
}

void Project::Writer::publish() {
    const std::lock_guard lock(project_.snapshotMutex_);
    project_.snapshot_ = next;
}

void Project::Writer::removeProject() {
    project_.removed_ = true;
    // Renamed first, so that a kill never leaves half a project in the way of the next import.
    const Path folder = fullPath(project_.folder_);
    std::error_code error;
    std::filesystem::rename(folder, hiddenBeside(folder), error);
    if (!error) std::filesystem::remove_all(hiddenBeside(folder), error);
}

}  // namespace stipple
