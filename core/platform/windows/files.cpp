#include "core/platform/files.h"

#include <cstring>
#include <vector>

#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// The one rename that replaces a file which is open. It needs Windows 10 and NTFS.
bool renameAsPosixDoes(const Path& from, const std::wstring& to) {
    // MinGW's headers lack these names.
    constexpr auto fileRenameInfoEx = static_cast<FILE_INFO_BY_HANDLE_CLASS>(22);
    constexpr DWORD replaceIfExists = 1, posixSemantics = 2, flags = replaceIfExists | posixSemantics;
    const std::size_t nameBytes = to.size() * sizeof(wchar_t);
    std::vector<std::byte> request(sizeof(FILE_RENAME_INFO) + nameBytes);
    std::memcpy(request.data(), &flags, sizeof flags);
    std::memcpy(&request[offsetof(FILE_RENAME_INFO, FileName)], to.data(), nameBytes);
    reinterpret_cast<FILE_RENAME_INFO*>(request.data())->FileNameLength = static_cast<DWORD>(nameBytes);
    const Handle file = own(openShared(from, DELETE));
    return file && ::SetFileInformationByHandle(file.get(), fileRenameInfoEx, request.data(),
                                                static_cast<DWORD>(request.size()));
}

}  // namespace

std::optional<FileIdentity> identityOf(const Path& path) {
    return identityOfHandle(own(openShared(path, FILE_READ_ATTRIBUTES)).get());
}

std::optional<std::array<std::int64_t, 5>> changeMarksOf(const Path& file) {
    const Handle handle = own(openShared(file, FILE_READ_ATTRIBUTES));
    FILE_BASIC_INFO times{};
    FILE_STANDARD_INFO sizes{};
    if (!handle || !::GetFileInformationByHandleEx(handle.get(), FileBasicInfo, &times, sizeof times) ||
        !::GetFileInformationByHandleEx(handle.get(), FileStandardInfo, &sizes, sizeof sizes))
        return std::nullopt;
    return std::array<std::int64_t, 5>{sizes.EndOfFile.QuadPart, times.LastWriteTime.QuadPart,
                                       times.ChangeTime.QuadPart};
}

/// For a folder, the same bit is the right to add a file.
bool mayWrite(const Path& path) {
    return own(openShared(path, FILE_WRITE_DATA)) != nullptr;
}

void requireWritable(const Path& path) {
    if (!mayWrite(path)) failWithLastError(path, "write");
}

Disk diskOf(Path folder) {
    folder = std::filesystem::absolute(folder);
    if (longPath(folder).starts_with(LR"(\\?\UNC\)")) return Disk::Network;
    return ::GetDriveTypeW(folder.root_path().c_str()) == DRIVE_REMOTE ? Disk::Network : Disk::Local;
}

void moveIntoPlace(const Path& from, const Path& to) {
    // Virus scanners and indexers hold a new file for a moment.
    constexpr int attempts = 40, pauseMs = 25;
    const std::wstring source = longPath(from), target = longPath(to);
    // A folder may not be moved with the flag that replaces.
    const DWORD replacing =
        ::GetFileAttributesW(source.c_str()) & FILE_ATTRIBUTE_DIRECTORY ? 0 : MOVEFILE_REPLACE_EXISTING;
    for (int attempt = 1; !::MoveFileExW(source.c_str(), target.c_str(), replacing | MOVEFILE_WRITE_THROUGH);
         ++attempt) {
        const DWORD error = ::GetLastError();
        const bool inUse = error == ERROR_ACCESS_DENIED || error == ERROR_SHARING_VIOLATION;
        if (inUse && renameAsPosixDoes(from, target)) return File(to, File::Mode::Read).sync();
        ::SetLastError(error);
        if (!inUse || attempt == attempts) failWithLastError(to, "write");
        ::Sleep(pauseMs);
    }
}

/// The cache manager starts by itself within seconds, and takes no hint.
void startSaving(const File&) {}

void startReading(const File&, std::uint64_t, std::uint64_t) {}

Path aliasOf(const File& folder) {
    return folder.path();
}

}  // namespace stipple
