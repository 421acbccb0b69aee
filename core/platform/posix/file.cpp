#include "core/base/file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace stipple {

File::File(Path path, Mode mode) : path_(std::move(path)) {
    const int flags = mode == Mode::Read     ? O_RDONLY
                      : mode == Mode::Update ? O_RDWR
                                             : O_RDWR | O_CREAT | O_TRUNC;
    descriptor_ = ::open(path_.c_str(), flags | O_CLOEXEC, 0666);
    if (descriptor_ < 0) failWithErrno(path_, mode == Mode::Create ? "create" : "open");
}

File::~File() {
    if (descriptor_ >= 0) ::close(descriptor_);
}

std::uint64_t File::size() const {
    struct stat status{};
    if (::fstat(descriptor_, &status) != 0) failWithErrno(path_, "read");
    return static_cast<std::uint64_t>(status.st_size);
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pread(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) failWithErrno(path_, "read");
        if (count == 0) failIn(path_, "truncated: it ends {} bytes too early", bytes.size());
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = ::pwrite(descriptor_, bytes.data(), bytes.size(), static_cast<off_t>(offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) failWithErrno(path_, "write");
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::sync() const {
    if (::fsync(descriptor_) == 0) return;
    // Some network file systems cannot sync a folder, and make its names last by themselves.
    struct stat status{};
    if (errno == EINVAL && ::fstat(descriptor_, &status) == 0 && S_ISDIR(status.st_mode)) return;
    failWithErrno(path_, "write");
}

}  // namespace stipple
