#include "core/base/file.h"

#include <algorithm>

#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// With this, a transfer needs no shared file position.
OVERLAPPED placeAt(std::uint64_t offset) {
    OVERLAPPED place{};
    place.Offset = static_cast<DWORD>(offset);
    place.OffsetHigh = static_cast<DWORD>(offset >> 32);
    return place;
}

DWORD portionOf(std::size_t bytes) {
    return static_cast<DWORD>(std::min<std::size_t>(bytes, 1 << 30));
}

}  // namespace

File::File(Path path, Mode mode) : path_(std::move(path)) {
    const HANDLE handle = openShared(path_, mode == Mode::Read ? GENERIC_READ : GENERIC_READ | GENERIC_WRITE,
                                     mode == Mode::Create ? CREATE_ALWAYS : OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE) failWithLastError(path_, mode == Mode::Create ? "create" : "open");
    descriptor_ = HandleToLong(handle);
}

File::~File() {
    if (descriptor_ != -1) ::CloseHandle(handleOf(*this));
}

std::uint64_t File::size() const {
    LARGE_INTEGER size{};
    if (!::GetFileSizeEx(handleOf(*this), &size)) failWithLastError(path_, "read");
    return static_cast<std::uint64_t>(size.QuadPart);
}

void File::read(std::uint64_t offset, std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        OVERLAPPED place = placeAt(offset);
        DWORD count = 0;
        if (!::ReadFile(handleOf(*this), bytes.data(), portionOf(bytes.size()), &count, &place) &&
            ::GetLastError() != ERROR_HANDLE_EOF)
            failWithLastError(path_, "read");
        if (count == 0) failIn(path_, "truncated: it ends {} bytes too early", bytes.size());
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        OVERLAPPED place = placeAt(offset);
        DWORD count = 0;
        if (!::WriteFile(handleOf(*this), bytes.data(), portionOf(bytes.size()), &count, &place))
            failWithLastError(path_, "write");
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::sync() const {
    if (::FlushFileBuffers(handleOf(*this))) return;
    if (::GetLastError() == ERROR_ACCESS_DENIED) {
        // Unlike fsync(), it needs a handle that can write.
        const Handle writable = own(openShared(path_, GENERIC_WRITE));
        if (writable && ::FlushFileBuffers(writable.get())) return;
    }
    const DWORD error = ::GetLastError();
    // Windows promises nothing for a folder, and some of its file systems refuse.
    BY_HANDLE_FILE_INFORMATION info{};
    if (::GetFileInformationByHandle(handleOf(*this), &info) &&
        (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY))
        return;
    ::SetLastError(error);
    failWithLastError(path_, "write");
}

}  // namespace stipple
