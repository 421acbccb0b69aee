#include "core/project/project_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <thread>

#include "core/base/stopwatch.h"

namespace stipple {
namespace {

const Path storeName = Project::storeFile({});
const Path logName = Path(storeName) += "-wal";

/// Readers use a record lock, which is independent of the writers' flock. Returns the lock's type afterwards,
/// or -1 on failure.
int controlRecordLock(const File& folder, int command, short type) {
    struct flock whole{};
    whole.l_type = type;
    return ::fcntl(folder.descriptor(), command, &whole) == 0 ? whole.l_type : -1;
}

}  // namespace

ProjectLock::ProjectLock(const Path& folder, Access access) : folder_(folder, File::Mode::Read) {
    if (access == Access::ReadOnly) {
        // In this order: a writer makes its log before it can touch the file, and asks for readers after.
        holdsFile_ = controlRecordLock(folder_, F_OFD_SETLK, F_RDLCK) == F_RDLCK && inodeOf(logName) == 0;
        if (!holdsFile_) controlRecordLock(folder_, F_OFD_SETLK, F_UNLCK);
        return;
    }
    // Long enough for a killed process to be cleared away.
    constexpr double patienceMs = 1000;
    const Stopwatch waited;
    while (::flock(folder_.descriptor(), LOCK_EX | LOCK_NB) != 0) {
        if (errno != EWOULDBLOCK) failWithErrno(folder, "lock");
        if (waited.milliseconds() > patienceMs) {
            throw ProjectInUse(folder.string() +
                               ": the project is in use by another Stipple; close that one first, or "
                               "look without changing it with --read-only");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    storeInode_ = inodeOf(storeName);
}

bool ProjectLock::fileHeld() const {
    return controlRecordLock(folder_, F_OFD_GETLK, F_WRLCK) == F_RDLCK;
}

void ProjectLock::requireStoreOnDisk() const {
    if (inodeOf(storeName) == storeInode_ && inodeOf(logName) != 0) return;
    failIn(folder_.path(),
           "the project was deleted or moved to another disk while it was open, so this change is not saved; "
           "open it from its new place");
}

std::uint64_t ProjectLock::inodeOf(const Path& name) const {
    struct stat status{};
    return ::fstatat(folder_.descriptor(), name.c_str(), &status, 0) == 0 ? status.st_ino : 0;
}

}  // namespace stipple
