// Mends for MinGW's own libraries.
#include <cxxabi.h>
#include <dirent.h>

#include <cerrno>
#include <cwchar>

#include "core/platform/windows/win32.h"

namespace {

/// GCC bug 80816: a thread's thread_local objects are freed before their destructors run. Each of the two
/// steps takes its turn by when it was first needed, so this asks for the destructors' first.
[[gnu::constructor(101)]] void destroyThreadLocalsFirst() {
    abi::__cxa_thread_atexit([](void*) {}, nullptr, nullptr);
}

struct Listing : _WDIR {
    HANDLE search = INVALID_HANDLE_VALUE;
    WIN32_FIND_DATAW next{};
    bool ended = false;
};

}  // namespace

// std::filesystem lists a folder through these three. MinGW's own stop at 260 characters.
extern "C" {

_WDIR* _wopendir(const wchar_t* folder) {
    auto listing = std::make_unique<Listing>();
    const std::wstring path = stipple::longPath(folder);
    const DWORD attributes = ::GetFileAttributesW(path.c_str());
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_DIRECTORY)) {
        errno = attributes == INVALID_FILE_ATTRIBUTES ? ENOENT : ENOTDIR;
        return nullptr;
    }
    listing->search =
        ::FindFirstFileW((path + (path.ends_with(L'\\') ? L"*" : L"\\*")).c_str(), &listing->next);
    listing->ended = listing->search == INVALID_HANDLE_VALUE;
    // The top of an empty drive has not even the two dots.
    if (listing->ended && ::GetLastError() != ERROR_FILE_NOT_FOUND) {
        errno = EACCES;
        return nullptr;
    }
    return listing.release();
}

_wdirent* _wreaddir(_WDIR* folder) {
    auto& listing = *static_cast<Listing*>(folder);
    if (listing.ended) return nullptr;
    std::wcscpy(listing.dd_dir.d_name, listing.next.cFileName);
    listing.ended = !::FindNextFileW(listing.search, &listing.next);
    if (listing.ended && ::GetLastError() != ERROR_NO_MORE_FILES) {
        errno = EIO;
        return nullptr;
    }
    return &listing.dd_dir;
}

int _wclosedir(_WDIR* folder) {
    const std::unique_ptr<Listing> listing(static_cast<Listing*>(folder));
    if (listing->search != INVALID_HANDLE_VALUE) ::FindClose(listing->search);
    return 0;
}
}
