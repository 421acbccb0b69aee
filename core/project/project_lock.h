#pragma once

#include "core/platform/open_folder.h"
#include "core/project/project.h"

namespace stipple {

/// Another process has the project open. It can still be opened read-only.
class ProjectInUse : public Error {
public:
    using Error::Error;
};

/// Keeps two processes from writing one project. A reader keeps nobody out, and writes nothing: it reads the
/// store's file as it stands, and while it does, a writer leaves its commits in the log. The system releases
/// both kinds of lock when their process ends, even in a crash.
class ProjectLock {
public:
    /// For ReadWrite it may throw ProjectInUse.
    ProjectLock(const Path& folder, Access access);

    /// For a reader. False if there is a log, which must then be read too.
    bool holdsFile() const { return holdsFile_; }
    /// For a writer: whether any reader does.
    bool fileHeld() const;
    /// For a writer. Throws Error if the store or its log has been deleted, as a move to another disk does.
    void requireStoreOnDisk() const;

private:
    OpenFolder folder_;
    std::uint64_t storeIdentity_ = 0;
    bool holdsFile_ = false;
};

}  // namespace stipple
