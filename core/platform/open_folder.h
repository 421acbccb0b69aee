#pragma once

#include <memory>

#include "core/base/file.h"

namespace stipple {

/// A folder that is held open, with two locks that know nothing of each other. The system releases both when
/// this goes or its process ends, even in a crash. Neither writes anything.
class OpenFolder {
public:
    explicit OpenFolder(Path path) : file_(std::move(path), File::Mode::Read) {}

    const Path& path() const { return file_.path(); }
    void sync() const { file_.sync(); }
    /// Syncs all that is on the folder's disk. False where the system has no such call.
    bool syncWholeDisk() const;

    /// False while another OpenFolder has it. Throws Error where the disk has no locks.
    bool tryLock();

    /// Any number may be readers at once. False where that cannot be recorded.
    bool joinReaders();
    void leaveReaders();
    /// For one that is not a reader itself.
    bool hasReaders() const;

    /// Changes when the entry is replaced, and is 0 when there is none. It follows a folder that is renamed.
    std::uint64_t identityOf(const Path& entry) const;

    /// Whether a folder made beside `target` could take its place.
    static bool mayExchange(const Path& target);
    /// Takes the place of `target` in one step, with those of its files that this folder lacks. The old
    /// folder is then at this one's path. False where the folder or its file system does not allow that.
    bool exchangeWith(const Path& target) const;

private:
    File file_;
    /// Where the locks are objects of their own rather than part of the open folder.
    std::shared_ptr<void> lock_;
    std::shared_ptr<void> reader_;
};

}  // namespace stipple
