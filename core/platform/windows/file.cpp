#include "core/base/file.h"

#include <algorithm>

#include "core/platform/windows/win32.h"

// It needs windows.h before it.
#include <winternl.h>

// These take the place in the file as an argument. ReadFile() takes it as an overlapped operation, which
// under Wine costs a call to another process. MinGW's headers lack them.
using Transfer = NTSTATUS NTAPI(HANDLE file, HANDLE event, void* routine, void* context,
                                IO_STATUS_BLOCK* outcome, void* bytes, ULONG count, LARGE_INTEGER* offset,
                                ULONG* key);
extern "C" Transfer NtReadFile, NtWriteFile;

namespace stipple {
namespace {

/// Returns how many of the bytes it moved, which is 0 at the end of the file.
std::size_t transfer(Transfer& call, const char* action, const File& file, std::uint64_t offset,
                     std::span<const std::byte> bytes) {
    LARGE_INTEGER place{.QuadPart = static_cast<LONGLONG>(offset)};
    IO_STATUS_BLOCK outcome{};
    const auto count = static_cast<ULONG>(std::min<std::size_t>(bytes.size(), 1 << 30));
    const NTSTATUS status = call(handleOf(file), nullptr, nullptr, nullptr, &outcome,
                                 const_cast<std::byte*>(bytes.data()), count, &place, nullptr);
    if (NT_SUCCESS(status)) return outcome.Information;
    ::SetLastError(::RtlNtStatusToDosError(status));
    if (::GetLastError() != ERROR_HANDLE_EOF) failWithLastError(file.path(), action);
    return 0;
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
        const std::size_t count = transfer(NtReadFile, "read", *this, offset, bytes);
        if (count == 0) failIn(path_, "truncated: it ends {} bytes too early", bytes.size());
        bytes = bytes.subspan(count);
        offset += count;
    }
}

void File::write(std::uint64_t offset, std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const std::size_t count = transfer(NtWriteFile, "write", *this, offset, bytes);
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
