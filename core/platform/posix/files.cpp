#include "core/platform/files.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace stipple {

std::optional<FileIdentity> identityOf(const Path& path) {
    struct stat status{};
    if (::stat(path.c_str(), &status) != 0) return std::nullopt;
    return FileIdentity{status.st_dev, status.st_ino};
}

std::optional<std::array<std::int64_t, 5>> changeMarksOf(const Path& file) {
    struct stat status{};
    if (::stat(file.c_str(), &status) != 0) return std::nullopt;
    return std::array<std::int64_t, 5>{status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                                       status.st_ctim.tv_sec, status.st_ctim.tv_nsec};
}

bool mayWrite(const Path& path) {
    return ::access(path.c_str(), W_OK) == 0;
}

void requireWritable(const Path& path) {
    if (!mayWrite(path)) failWithErrno(path, "write");
}

Disk diskOf(Path folder) {
    // NFS, SMB, CIFS, SMB2, Ceph, AFS, 9P and Lustre.
    constexpr std::array<std::uint32_t, 8> networkKinds{0x6969,     0x517b,     0xff534d42, 0xfe534d42,
                                                        0x00c36400, 0x5346414f, 0x01021997, 0x0bd00bd0};
    constexpr std::uint32_t fuse = 0x65735546;
    struct statfs system{};
    while (::statfs(folder.c_str(), &system) != 0 && folder.has_relative_path())
        folder = folder.parent_path();
    const auto kind = static_cast<std::uint32_t>(system.f_type);
    return std::ranges::count(networkKinds, kind) > 0 ? Disk::Network
           : kind == fuse                             ? Disk::Doubtful
                                                      : Disk::Local;
}

void moveIntoPlace(const Path& from, const Path& to) {
    if (std::rename(from.c_str(), to.c_str()) != 0) failWithErrno(to, "write");
}

void startSaving(const File& file) {
    ::sync_file_range(file.descriptor(), 0, 0, SYNC_FILE_RANGE_WRITE);
}

void startReading(const File& file, std::uint64_t offset, std::uint64_t bytes) {
    ::posix_fadvise(file.descriptor(), static_cast<off_t>(offset), static_cast<off_t>(bytes),
                    POSIX_FADV_WILLNEED);
}

Path aliasOf(const File& folder) {
    return fmt::format("/proc/{}/fd/{}", ::getpid(), folder.descriptor());
}

}  // namespace stipple
