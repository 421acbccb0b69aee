#include "core/io/output/staged_output.h"

#include <atomic>
#include <cstdlib>
#include <ranges>

#include "core/platform/files.h"
#include "core/platform/system.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

/// Up to this many, files are synced one by one; more are worth syncing the whole file system.
constexpr std::size_t fewFiles = 3;

/// The process's id follows it.
constexpr std::string_view stagePrefix = ".stipple-export-";

/// The id covers the moment before a stage is locked, and the lock covers a process on another machine.
void removeAbandonedStages(const Path& folder) {
    std::error_code ignored;
    for (const Path& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.filename().string();
        if (!name.starts_with(stagePrefix) ||
            processExists(std::strtoul(&name[stagePrefix.size()], nullptr, 10)) ||
            !fs::is_directory(fs::symlink_status(entry, ignored)))
            continue;
        try {
            if (OpenFolder stage(entry); stage.tryLock()) fs::remove_all(entry, ignored);
        } catch (const Error&) {
            continue;
        }
    }
}

/// A disk that has no locks can still take an export.
void lockIfPossible(OpenFolder& stage) try { stage.tryLock(); } catch (const Error&) {
    return;
}

/// Follows links, even one whose target has yet to be made.
Path resolved(const Path& path) {
    Path file = fs::weakly_canonical(fs::absolute(path));
    while (fs::is_symlink(file)) file = fs::weakly_canonical(file.parent_path() / fs::read_symlink(file));
    return file;
}

void sync(const OpenFolder& stage, const std::vector<Path>& files) {
    if (files.size() > fewFiles && stage.syncWholeDisk()) return;
    for (const Path& file : files) {
        File(stage.path() / file, File::Mode::Read).sync();
        for (Path folder = file.parent_path(); !folder.empty(); folder = folder.parent_path()) {
            syncFolder(stage.path() / folder);
        }
    }
    stage.sync();
}

}  // namespace

StagedOutput::~StagedOutput() {
    std::error_code ignored;
    for (const auto& [target, stage] : stages_) fs::remove_all(stage.folder.path(), ignored);
}

StagedOutput::Stage& StagedOutput::stageFor(const Path& target) {
    if (const auto found = stages_.find(target); found != stages_.end()) return found->second;
    const bool exists = fs::exists(target);
    if (exists && !fs::is_directory(target)) failIn(target, "is a file, and the export needs a folder there");
    if (exists) requireWritable(target);

    const Path home =
        !exists || (wholeFolders_ && OpenFolder::mayExchange(target)) ? target.parent_path() : target;
    removeAbandonedStages(home);
    static std::atomic<unsigned> serial = 0;
    const Path path = home / fmt::format("{}{}-{}", stagePrefix, processId(), serial++);
    fs::remove_all(path);
    std::error_code error;
    fs::create_directory(path, error);
    if (error) failIn(target, "cannot create: {}", error.message());
    OpenFolder folder(path);
    lockIfPossible(folder);
    return stages_.emplace(target, Stage{std::move(folder)}).first->second;
}

Path StagedOutput::stage(const Path& destination) try {
    const Path file = resolved(destination), folder = file.parent_path();
    if (!destinations_.insert(file).second)
        failIn(destination, "two of the export's files would have this name");
    if (fs::is_directory(file)) failIn(destination, "is a folder, and the export needs a file there");
    if (fs::is_other(file)) failIn(destination, "is a device or a pipe, and the export needs a file there");
    Path target = folder;
    while (!fs::exists(target) && !fs::exists(target.parent_path())) target = target.parent_path();

    Stage& stage = stageFor(target);
    Path staged = stage.folder.path() / stage.files.emplace_back(file.lexically_relative(target));
    if (target != folder) fs::create_directories(staged.parent_path());
    return staged;
} catch (const fs::filesystem_error& error) {
    failIn(destination, "cannot write: {}", error.code().message());
}

bool StagedOutput::replaces(const Path& file) const {
    return destinations_.contains(resolved(file));
}

void StagedOutput::commit() try {
    for (const auto& [target, stage] : stages_) {
        for (const Path& file : stage.files) {
            const fs::file_status old = fs::status(target / file);
            if (fs::exists(old)) fs::permissions(stage.folder.path() / file, old.permissions());
        }
        sync(stage.folder, stage.files);
    }
    // Inner folders go first: a stage may lie in the folder above its target.
    for (const auto& [target, stage] : std::views::reverse(stages_)) {
        if (!fs::exists(target)) {
            moveIntoPlace(stage.folder.path(), target);
        } else if (stage.files.size() == 1 || !stage.folder.exchangeWith(target)) {
            for (const Path& file : stage.files) moveIntoPlace(stage.folder.path() / file, target / file);
            syncFolder(target);
            continue;
        }
        syncFolder(target.parent_path());
    }
} catch (const fs::filesystem_error& error) {
    failIn(error.path1(), "cannot write: {}", error.code().message());
}

}  // namespace stipple
