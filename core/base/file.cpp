#include "core/base/file.h"

#include <bit>
#include <cerrno>
#include <system_error>
#include <utility>

namespace stipple {

static_assert(std::endian::native == std::endian::little,
              "records are read and written as they lie in memory");

File::File(File&& other) noexcept
    : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}

File& File::operator=(File&& other) noexcept {
    std::swap(path_, other.path_);
    std::swap(descriptor_, other.descriptor_);
    return *this;
}

void syncFolder(const Path& folder) {
    File(folder.empty() ? "." : folder, File::Mode::Read).sync();
}

void failWithErrno(const Path& file, const char* action) {
    const int code = errno;
    failIn(file, "cannot {}: {}", action, std::generic_category().message(code));
}

}  // namespace stipple
