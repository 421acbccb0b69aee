#pragma once

// Stands between this whole program, SQLite included, and the calls that change files.

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>

#include "core/base/error.h"
#include "tests/support/clouds.h"

namespace stipple::test {

enum class DiskCall { Write, Sync, Rename };

/// What survives a power loss, of all that was not synced.
enum class Survivors { Nothing, Names, NamesAndSomeBlocks };

/// Watches the calls under one folder, whose present content counts as synced. One exists at a time.
class WatchedDisk {
public:
    /// Called before each call, one at a time. It returns an errno to fail the call with, or 0.
    using Judge = std::function<int(const WatchedDisk&, DiskCall)>;

    WatchedDisk(const Path& root, Judge judge);
    WatchedDisk(const WatchedDisk&) = delete;
    WatchedDisk& operator=(const WatchedDisk&) = delete;
    ~WatchedDisk();

    /// Makes `image` what the folder would hold if the power failed now.
    void losePower(const Path& image, Survivors survivors, Random& random) const;

    /// For the replaced system calls.
    int judge(DiskCall call, const Path& path) const;
    void noteSynced(const Path& path, bool withAllBelow);

private:
    struct Entry {
        ino_t inode = 0;
        bool folder = false;
    };
    using Listing = std::map<std::string, Entry>;

    Entry hold(const Path& path);
    void copySynced(ino_t folder, const Path& image) const;
    std::string syncedContent(ino_t file) const;

    Path root_;
    Judge judge_;
    ino_t rootInode_ = 0;
    /// An open descriptor keeps an inode's number from being used again.
    std::map<ino_t, int> held_;
    std::map<ino_t, std::string> contents_;
    std::map<ino_t, Listing> listings_;
};

}  // namespace stipple::test
