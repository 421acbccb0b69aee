#include "core/project/snapshots.h"

#include <algorithm>
#include <ctime>

#include "core/base/file.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"
#include "core/project/verify.h"
#include "core/store/store.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

constexpr std::int64_t secondsBetweenBackups = 900;
constexpr std::size_t keptBackups = 4;
constexpr std::size_t longestName = 1000;

/// Threads take turns with the one draft, and the project's lock keeps other processes out.
std::mutex draftMutex;

Path homeOf(const Path& project) {
    return project / "snapshots";
}

void writeCopy(const Project& project, const Path& folder, const std::string& name, Progress& progress) {
    fs::create_directories(folder);
    project.store().frozenReader()->copyTo(Project::storeFile(folder));
    // A damaged copy must never push out a sound one.
    requireSoundStore(folder, progress);
    if (!name.empty()) {
        const File file(folder / "name", File::Mode::Create);
        file.write(0, std::as_bytes(std::span(name)));
        file.sync();
    }
    syncFolder(folder);
}

SnapshotInfo addSnapshot(const Project& project, const std::string& name, Progress& progress) {
    const std::vector<SnapshotInfo> earlier = listSnapshots(project.folder());
    const Path home = homeOf(project.folder());
    SnapshotInfo snapshot{
        .number = earlier.empty() ? 1 : earlier.front().number + 1, .time = std::time(nullptr), .name = name};
    snapshot.folder = home / fmt::format("{}-{}", snapshot.number, snapshot.time);
    const Path draft = home / "draft";
    fs::remove_all(draft);
    try {
        writeCopy(project, draft, name, progress);
        fs::rename(draft, snapshot.folder);
    } catch (...) {
        std::error_code ignored;
        fs::remove_all(draft, ignored);
        throw;
    }
    syncFolder(home);
    syncFolder(project.folder());
    return snapshot;
}

}  // namespace

std::vector<SnapshotInfo> listSnapshots(const Path& project) {
    std::vector<SnapshotInfo> snapshots;
    std::error_code none;
    for (const Path& folder : fs::directory_iterator(homeOf(project), none)) {
        const std::string stamp = folder.filename().string();
        const Cells parts = cellsOf(stamp, '-');
        if (parts.size() != 2 || !Project::isProject(folder)) continue;
        const auto number = parseCount(parts[0]);
        const auto time = parseCount(parts[1]);
        if (!number || !time) continue;
        snapshots.push_back({folder, *number, static_cast<std::int64_t>(*time),
                             exists(folder / "name") ? readSmallFile(folder / "name") : ""});
    }
    std::ranges::sort(snapshots, std::greater(), &SnapshotInfo::number);
    return snapshots;
}

SnapshotInfo findSnapshot(const Path& project, const std::string& nameOrNumber) {
    const std::vector<SnapshotInfo> snapshots = listSnapshots(project);
    auto found = std::ranges::find(snapshots, nameOrNumber, &SnapshotInfo::name);
    if (found == snapshots.end() || nameOrNumber.empty())
        found = std::ranges::find(snapshots, parseCount(nameOrNumber).value_or(0), &SnapshotInfo::number);
    if (found == snapshots.end())
        failIn(project, "has no snapshot \"{}\"; `stipple snapshots` lists them", excerpt(nameOrNumber));
    return *found;
}

SnapshotInfo takeSnapshot(Project& project, const std::string& name, Progress& progress) {
    if (name.empty() || name.size() > longestName) fail("a snapshot's name takes 1 to {} bytes", longestName);
    if (!project.writable()) failIn(project.folder(), "the project is open read-only");
    if (!project.complete()) failIn(project.folder(), "a snapshot must wait until the import is complete");
    const std::lock_guard lock(draftMutex);
    return addSnapshot(project, name, progress);
}

void backUpIfDue(Project& project, Progress& progress) {
    const std::unique_lock lock(draftMutex, std::try_to_lock);
    if (!lock || !project.writable() || !project.complete()) return;
    std::vector<SnapshotInfo> backups = listSnapshots(project.folder());
    std::erase_if(backups, [](const SnapshotInfo& snapshot) { return !snapshot.name.empty(); });
    if (!backups.empty() && std::abs(std::time(nullptr) - backups.front().time) < secondsBetweenBackups)
        return;
    addSnapshot(project, "", progress);
    for (; backups.size() >= keptBackups; backups.pop_back()) fs::remove_all(backups.back().folder);
}

}  // namespace stipple
