// Windows cannot lock a folder. Each lock is therefore a named event, which exists for just as long as some
// process has it open. It holds on this machine alone, as does a project.
#include "core/platform/open_folder.h"

#include "core/platform/windows/win32.h"

namespace stipple {
namespace {

/// Global, so that it holds between the users of one machine.
std::wstring nameOfLock(const File& folder, const char* kind) {
    const auto identity = identityOfHandle(handleOf(folder));
    if (!identity) failWithLastError(folder.path(), "lock");
    return widened(fmt::format(R"(Global\stipple-{}-{:x}-{:x})", kind, identity->volume, identity->file));
}

Handle createEvent(const std::wstring& name) {
    ::SetLastError(ERROR_SUCCESS);
    return own(::CreateEventW(nullptr, TRUE, FALSE, name.c_str()));
}

}  // namespace

/// That takes an administrator.
bool OpenFolder::syncWholeDisk() const {
    return false;
}

bool OpenFolder::tryLock() {
    if (lock_) return true;
    Handle event = createEvent(nameOfLock(file_, "lock"));
    // Access is denied to another user's.
    if (::GetLastError() == ERROR_ALREADY_EXISTS || ::GetLastError() == ERROR_ACCESS_DENIED) return false;
    if (!event) failWithLastError(path(), "lock");
    lock_ = std::move(event);
    return true;
}

bool OpenFolder::joinReaders() {
    reader_ = createEvent(nameOfLock(file_, "readers"));
    return reader_ != nullptr;
}

void OpenFolder::leaveReaders() {
    reader_.reset();
}

bool OpenFolder::hasReaders() const {
    const std::wstring name = nameOfLock(file_, "readers");
    return own(::OpenEventW(SYNCHRONIZE, FALSE, name.c_str())) || ::GetLastError() == ERROR_ACCESS_DENIED;
}

/// By the path, since Windows renames no folder that has an open file in it.
std::uint64_t OpenFolder::identityOf(const Path& entry) const {
    return stipple::identityOf(path() / entry).value_or(FileIdentity()).file;
}

/// Windows has no call that exchanges two names.
bool OpenFolder::mayExchange(const Path&) {
    return false;
}

bool OpenFolder::exchangeWith(const Path&) const {
    return false;
}

}  // namespace stipple
