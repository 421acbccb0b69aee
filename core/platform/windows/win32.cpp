#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// As the C library splits a command line: backslashes count double only before a quote.
std::wstring quotedArgument(const std::wstring& argument) {
    std::wstring text = L"\"";
    std::size_t backslashes = 0;
    for (const wchar_t letter : argument) {
        if (letter == L'"') text.append(backslashes + 1, L'\\');
        backslashes = letter == L'\\' ? backslashes + 1 : 0;
        text += letter;
    }
    return text.append(backslashes, L'\\') + L'"';
}

}  // namespace

Handle own(HANDLE handle) {
    if (handle == nullptr || handle == INVALID_HANDLE_VALUE) return nullptr;
    const DWORD error = ::GetLastError();
    Handle owned(handle, ::CloseHandle);
    ::SetLastError(error);
    return owned;
}

std::wstring longPath(const Path& path) {
    if (path.empty() || path.native().starts_with(LR"(\\?\)")) return path.native();
    // Behind the prefix, Windows resolves neither dots nor forward slashes.
    std::wstring full(::GetFullPathNameW(path.c_str(), 0, nullptr, nullptr), 0);
    full.resize(::GetFullPathNameW(path.c_str(), static_cast<DWORD>(full.size()), full.data(), nullptr));
    if (full.starts_with(LR"(\\.\)")) return full;
    return full.starts_with(LR"(\\)") ? LR"(\\?\UNC)" + full.substr(1) : LR"(\\?\)" + full;
}

HANDLE openShared(const Path& path, DWORD access, DWORD disposition) {
    return ::CreateFileW(longPath(path).c_str(), access,
                         FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, disposition,
                         FILE_FLAG_BACKUP_SEMANTICS, nullptr);
}

std::optional<FileIdentity> identityOfHandle(HANDLE handle) {
    BY_HANDLE_FILE_INFORMATION info{};
    if (handle == nullptr || !::GetFileInformationByHandle(handle, &info)) return std::nullopt;
    return FileIdentity{info.dwVolumeSerialNumber,
                        std::uint64_t{info.nFileIndexHigh} << 32 | info.nFileIndexLow};
}

std::wstring widened(const std::string& utf8) {
    std::wstring wide(utf8.size(), 0);
    const int size = static_cast<int>(utf8.size());
    wide.resize(::MultiByteToWideChar(CP_UTF8, 0, utf8.data(), size, wide.data(), size));
    return wide;
}

std::string narrowed(const std::wstring& utf16) {
    std::string narrow(3 * utf16.size(), 0);
    narrow.resize(::WideCharToMultiByte(CP_UTF8, 0, utf16.data(), static_cast<int>(utf16.size()),
                                        narrow.data(), static_cast<int>(narrow.size()), nullptr, nullptr));
    return narrow;
}

std::wstring commandLineOf(const Path& program, const std::vector<std::string>& arguments) {
    std::wstring line = quotedArgument(program.native());
    for (const std::string& argument : arguments) line += L' ' + quotedArgument(widened(argument));
    return line;
}

void failWithLastError(const Path& file, const char* action) {
    const DWORD code = ::GetLastError();
    std::wstring text(512, 0);
    text.resize(::FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, nullptr, code, 0,
                                 text.data(), static_cast<DWORD>(text.size()), nullptr));
    text.erase(text.find_last_not_of(L" .\r\n") + 1);
    failIn(file, "cannot {}: {} ({})", action, narrowed(text), code);
}

}  // namespace stipple
