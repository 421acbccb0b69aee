#include "tests/faults/posix/watched_disk.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <mutex>

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

std::atomic<WatchedDisk*> watcher = nullptr;
std::mutex watcherMutex;
/// The watcher's own reads and writes pass straight through.
thread_local bool inWatcher = false;

Path pathOf(int descriptor) {
    std::error_code closed;
    return fs::read_symlink(fmt::format("/proc/self/fd/{}", descriptor), closed);
}

struct stat statusOf(const Path& path) {
    struct stat status{};
    ::lstat(path.c_str(), &status);
    return status;
}

template <typename Where, typename Perform>
long intercept(DiskCall call, Where where, Perform perform) {
    if (watcher == nullptr || inWatcher) return perform();
    const std::lock_guard lock(watcherMutex);
    inWatcher = true;
    const int refusal = watcher.load()->judge(call, where());
    const long result = refusal == 0 ? perform() : -1;
    const int code = refusal == 0 ? errno : refusal;
    inWatcher = false;
    errno = code;
    return result;
}

template <typename... Arguments>
long interceptWrite(long number, int descriptor, Arguments... arguments) {
    return intercept(
        DiskCall::Write, [&] { return pathOf(descriptor); },
        [&] { return ::syscall(number, descriptor, arguments...); });
}

/// No sync reaches the real disk, which keeps thousands of trials quick.
int interceptSync(int descriptor, bool everything) {
    return static_cast<int>(intercept(
        DiskCall::Sync, [&] { return pathOf(descriptor); },
        [&] {
            if (inWatcher) watcher.load()->noteSynced(pathOf(descriptor), everything);
            return 0;
        }));
}

}  // namespace

WatchedDisk::WatchedDisk(const Path& root, Judge judge)
    : root_(fs::canonical(root)), judge_(std::move(judge)), rootInode_(statusOf(root_).st_ino) {
    noteSynced(root_, true);
    watcher = this;
}

WatchedDisk::~WatchedDisk() {
    watcher = nullptr;
    for (const auto& [inode, descriptor] : held_) ::close(descriptor);
}

int WatchedDisk::judge(DiskCall call, const Path& path) const {
    return path.native().starts_with(root_.native()) ? judge_(*this, call) : 0;
}

WatchedDisk::Entry WatchedDisk::hold(const Path& path) {
    const int descriptor = ::open(path.c_str(), O_PATH | O_CLOEXEC);
    struct stat status{};
    if (::fstat(descriptor, &status) == 0 && !held_.try_emplace(status.st_ino, descriptor).second)
        ::close(descriptor);
    return {status.st_ino, S_ISDIR(status.st_mode)};
}

void WatchedDisk::noteSynced(const Path& path, bool withAllBelow) {
    if (!path.native().starts_with(root_.native())) return;
    const std::function<void(const Path&)> note = [&](const Path& place) {
        const Entry entry = hold(place);
        if (entry.inode == 0) return;
        if (!entry.folder) {
            contents_[entry.inode] = readFile(place);
            return;
        }
        Listing listing;
        for (const Path& child : fs::directory_iterator(place)) {
            listing[child.filename()] = hold(child);
            if (withAllBelow) note(child);
        }
        listings_[entry.inode] = std::move(listing);
    };
    note(withAllBelow ? root_ : path);
}

std::string WatchedDisk::syncedContent(ino_t file) const {
    return contents_.contains(file) ? contents_.at(file) : "";
}

void WatchedDisk::copySynced(ino_t folder, const Path& image) const {
    fs::create_directories(image);
    if (!listings_.contains(folder)) return;
    for (const auto& [name, entry] : listings_.at(folder)) {
        if (entry.folder) {
            copySynced(entry.inode, image / name);
        } else {
            writeFile(image / name, syncedContent(entry.inode));
        }
    }
}

void WatchedDisk::losePower(const Path& image, Survivors survivors, Random& random) const {
    if (survivors == Survivors::Nothing) {
        copySynced(rootInode_, image);
        return;
    }
    fs::create_directories(image);
    for (const Path& path : fs::recursive_directory_iterator(root_)) {
        const Path copy = image / path.lexically_relative(root_);
        if (fs::is_directory(path)) {
            fs::create_directory(copy);
            continue;
        }
        std::string content = syncedContent(statusOf(path).st_ino);
        const std::string unsynced = survivors == Survivors::Names ? "" : readFile(path);
        constexpr std::size_t blockBytes = 4096;
        for (std::size_t offset = 0; offset < unsynced.size(); offset += blockBytes) {
            if (random.chance(0.3)) continue;
            const std::string block = unsynced.substr(offset, blockBytes);
            content.resize(std::max(content.size(), offset + block.size()));
            content.replace(offset, block.size(), block);
        }
        writeFile(copy, content);
    }
}

}  // namespace stipple::test

using stipple::test::DiskCall;
using stipple::test::intercept;
using stipple::test::interceptSync;
using stipple::test::interceptWrite;

extern "C" {

ssize_t write(int descriptor, const void* bytes, size_t count) {
    return interceptWrite(SYS_write, descriptor, bytes, count);
}

ssize_t pwrite(int descriptor, const void* bytes, size_t count, off_t offset) {
    return interceptWrite(SYS_pwrite64, descriptor, bytes, count, offset);
}

ssize_t pwrite64(int descriptor, const void* bytes, size_t count, off64_t offset) {
    return interceptWrite(SYS_pwrite64, descriptor, bytes, count, offset);
}

int ftruncate64(int descriptor, off64_t size) noexcept {
    return static_cast<int>(interceptWrite(SYS_ftruncate, descriptor, size));
}

int mkdir(const char* path, mode_t mode) noexcept {
    return static_cast<int>(intercept(
        DiskCall::Write, [&] { return path; }, [&] { return ::syscall(SYS_mkdirat, AT_FDCWD, path, mode); }));
}

int fsync(int descriptor) {
    return interceptSync(descriptor, false);
}

int fdatasync(int descriptor) {
    return interceptSync(descriptor, false);
}

int syncfs(int descriptor) noexcept {
    return interceptSync(descriptor, true);
}

int renameat2(int fromFolder, const char* from, int toFolder, const char* to, unsigned flags) noexcept {
    return static_cast<int>(intercept(
        DiskCall::Rename, [&] { return to; },
        [&] { return ::syscall(SYS_renameat2, fromFolder, from, toFolder, to, flags); }));
}

int rename(const char* from, const char* to) noexcept {
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
}
