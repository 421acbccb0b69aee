#include "core/platform/open_folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>

#include "core/platform/files.h"

namespace stipple {
namespace {

/// Readers use a record lock, which is independent of flock. Returns the lock's type afterwards, or -1 on
/// failure.
int controlRecordLock(const File& folder, int command, short type) {
    struct flock whole{};
    whole.l_type = type;
    return ::fcntl(folder.descriptor(), command, &whole) == 0 ? whole.l_type : -1;
}

}  // namespace

bool OpenFolder::syncWholeDisk() const {
    if (::syncfs(file_.descriptor()) != 0) failWithErrno(path(), "write");
    return true;
}

bool OpenFolder::tryLock() {
    if (::flock(file_.descriptor(), LOCK_EX | LOCK_NB) == 0) return true;
    if (errno != EWOULDBLOCK) failWithErrno(path(), "lock");
    return false;
}

bool OpenFolder::joinReaders() {
    return controlRecordLock(file_, F_OFD_SETLK, F_RDLCK) == F_RDLCK;
}

void OpenFolder::leaveReaders() {
    controlRecordLock(file_, F_OFD_SETLK, F_UNLCK);
}

bool OpenFolder::hasReaders() const {
    return controlRecordLock(file_, F_OFD_GETLK, F_WRLCK) == F_RDLCK;
}

std::uint64_t OpenFolder::identityOf(const Path& entry) const {
    struct stat status{};
    return ::fstatat(file_.descriptor(), entry.c_str(), &status, 0) == 0 ? status.st_ino : 0;
}

bool OpenFolder::mayExchange(const Path& target) {
    struct stat own{}, parent{};
    return target.has_filename() && ::stat(target.c_str(), &own) == 0 &&
           ::stat(target.parent_path().c_str(), &parent) == 0 && own.st_dev == parent.st_dev &&
           own.st_uid == parent.st_uid && mayWrite(target.parent_path());
}

bool OpenFolder::exchangeWith(const Path& target) const {
    namespace fs = std::filesystem;
    std::error_code error;
    if (path().parent_path() == target || fs::equivalent(target, ".", error)) return false;
    for (const auto& entry : fs::directory_iterator(target)) {
        const Path kept = path() / entry.path().filename();
        if (::link(entry.path().c_str(), kept.c_str()) != 0 && errno != EEXIST) return false;
    }
    struct stat old{};
    if (::stat(target.c_str(), &old) != 0 || ::fchown(file_.descriptor(), old.st_uid, old.st_gid) != 0 ||
        ::fchmod(file_.descriptor(), old.st_mode) != 0) {
        return false;
    }
    sync();
    if (::renameat2(AT_FDCWD, path().c_str(), AT_FDCWD, target.c_str(), RENAME_EXCHANGE) != 0) return false;
    // Whatever another program made meanwhile.
    for (const Path& entry : fs::directory_iterator(path()))
        ::renameat2(AT_FDCWD, entry.c_str(), AT_FDCWD, (target / entry.filename()).c_str(), RENAME_NOREPLACE);
    return true;
}

}  // namespace stipple
