#pragma once

// What the Windows twins share.

#define WIN32_LEAN_AND_MEAN
#ifndef NOMINMAX
#define NOMINMAX
#endif
#include <windows.h>

#include <memory>
#include <string>
#include <vector>

#include "core/base/file.h"
#include "core/platform/files.h"

namespace stipple {

using Handle = std::shared_ptr<void>;

/// Null for either of the values by which Windows reports a failure. GetLastError() stays as it was.
Handle own(HANDLE handle);
/// Handles have 32 significant bits, so a File's descriptor is one.
inline HANDLE handleOf(const File& file) {
    return LongToHandle(file.descriptor());
}

/// Absolute, and with the prefix that lifts the limit of 260 characters.
std::wstring longPath(const Path& path);
/// A file or a folder, which others may meanwhile read, write, rename and delete.
HANDLE openShared(const Path& path, DWORD access, DWORD disposition = OPEN_EXISTING);
std::optional<FileIdentity> identityOfHandle(HANDLE handle);

std::wstring widened(const std::string& utf8);
std::string narrowed(const std::wstring& utf16);
std::wstring commandLineOf(const Path& program, const std::vector<std::string>& arguments);

/// Throws "file: cannot `action`: " and the text of GetLastError().
[[noreturn]] void failWithLastError(const Path& file, const char* action);

}  // namespace stipple
