#include "core/project/project_lock.h"

#include <thread>

#include "core/base/stopwatch.h"

namespace stipple {
namespace {

const Path storeName = Project::storeFile({});
const Path logName = Path(storeName) += "-wal";

}  // namespace

ProjectLock::ProjectLock(const Path& folder, Access access) : folder_(folder) {
    if (access == Access::ReadOnly) {
        // In this order: a writer makes its log before it can touch the file, and asks for readers after.
        holdsFile_ = folder_.joinReaders() && folder_.identityOf(logName) == 0;
        if (!holdsFile_) folder_.leaveReaders();
        return;
    }
    // Long enough for a killed process to be cleared away.
    constexpr double patienceMs = 1000;
    const Stopwatch waited;
    while (!folder_.tryLock()) {
        if (waited.milliseconds() > patienceMs) {
            throw ProjectInUse(folder.string() +
                               ": the project is in use by another Stipple; close that one first, or "
                               "look without changing it with --read-only");
        }
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    storeIdentity_ = folder_.identityOf(storeName);
}

bool ProjectLock::fileHeld() const {
    return folder_.hasReaders();
}

void ProjectLock::requireStoreOnDisk() const {
    if (folder_.identityOf(storeName) == storeIdentity_ && folder_.identityOf(logName) != 0) return;
    failIn(folder_.path(),
           "the project was deleted or moved to another disk while it was open, so this change is not saved; "
           "open it from its new place");
}

}  // namespace stipple
