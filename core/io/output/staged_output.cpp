#include "core/io/output/staged_output.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <cstdio>
#include <ranges>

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
        const std::string name = entry.filename();
        if (!name.starts_with(stagePrefix) || ::kill(std::atoi(&name[stagePrefix.size()]), 0) == 0 ||
            errno != ESRCH)
            continue;
        const int descriptor = ::open(entry.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
        if (descriptor < 0) continue;
        if (::flock(descriptor, LOCK_EX | LOCK_NB) == 0) fs::remove_all(entry, ignored);
        ::close(descriptor);
    }
}

/// Whether a folder made beside `folder` could be renamed over it.
bool canStageBeside(const Path& folder) {
    struct stat own{}, parent{};
    return folder.has_filename() && ::stat(folder.c_str(), &own) == 0 &&
           ::stat(folder.parent_path().c_str(), &parent) == 0 && own.st_dev == parent.st_dev &&
           own.st_uid == parent.st_uid && ::access(folder.parent_path().c_str(), W_OK) == 0;
}

/// Follows links, even one whose target has yet to be made.
Path resolved(const Path& path) {
    Path file = fs::weakly_canonical(fs::absolute(path));
    while (fs::is_symlink(file)) file = fs::weakly_canonical(file.parent_path() / fs::read_symlink(file));
    return file;
}

void move(const Path& from, const Path& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) failWithErrno(to, "write");
}

/// Replaces all of the files in one step, by linking the folder's other files into the stage and exchanging
/// the two. False where the folder or its file system does not allow that.
bool exchangeFolders(const File& stage, const Path& target) {
    std::error_code error;
    if (stage.path().parent_path() == target || fs::equivalent(target, ".", error)) return false;
    for (const auto& entry : fs::directory_iterator(target)) {
        const Path kept = stage.path() / entry.path().filename();
        if (::link(entry.path().c_str(), kept.c_str()) != 0 && errno != EEXIST) return false;
    }
    struct stat old{};
    if (::stat(target.c_str(), &old) != 0 || ::fchown(stage.descriptor(), old.st_uid, old.st_gid) != 0 ||
        ::fchmod(stage.descriptor(), old.st_mode) != 0) {
        return false;
    }
    stage.sync();
    if (::renameat2(AT_FDCWD, stage.path().c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0)
        return false;
    // Whatever another program made meanwhile.
    for (const Path& entry : fs::directory_iterator(stage.path())) {
        ::renameat2(AT_FDCWD, entry.c_str(), AT_FDCWD, (target / entry.filename()).c_str(), RENAME_NOREPLACE);
    }
    return true;
}

void sync(const File& stage, const std::vector<Path>& files) {
    if (files.size() > fewFiles) {
        if (::syncfs(stage.descriptor()) != 0) failWithErrno(stage.path(), "write");
        return;
    }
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
    if (exists && ::access(target.c_str(), W_OK) != 0) failWithErrno(target, "write");

    const Path home = !exists || (wholeFolders_ && canStageBeside(target)) ? target.parent_path() : target;
    removeAbandonedStages(home);
    static std::atomic<unsigned> serial = 0;
    const Path path = home / fmt::format("{}{}-{}", stagePrefix, ::getpid(), serial++);
    fs::remove_all(path);
    if (::mkdir(path.c_str(), 0777) != 0) failWithErrno(target, "create");
    File folder(path, File::Mode::Read);
    ::flock(folder.descriptor(), LOCK_EX | LOCK_NB);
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
            move(stage.folder.path(), target);
        } else if (stage.files.size() == 1 || !exchangeFolders(stage.folder, target)) {
            for (const Path& file : stage.files) move(stage.folder.path() / file, target / file);
            syncFolder(target);
            continue;
        }
        syncFolder(target.parent_path());
    }
} catch (const fs::filesystem_error& error) {
    failIn(error.path1(), "cannot write: {}", error.code().message());
}

}  // namespace stipple
