#pragma once

// What std::filesystem and File do not say or do.

#include <array>
#include <memory>
#include <optional>

#include "core/base/file.h"

namespace stipple {

/// The same under any of a file's names, and after a rename.
struct FileIdentity {
    std::uint64_t volume = 0;
    std::uint64_t file = 0;

    bool operator==(const FileIdentity&) const = default;
};

/// Both are empty for a path that cannot be reached.
std::optional<FileIdentity> identityOf(const Path& path);
/// The size and times of a file, of which any write or replacement changes at least one.
std::optional<std::array<std::int64_t, 5>> changeMarksOf(const Path& file);

bool mayWrite(const Path& path);
/// Throws Error unless the user may.
void requireWritable(const Path& path);

enum class Disk {
    Local,
    Network,
    /// FUSE carries sshfs and most cloud drives, but also local disks.
    Doubtful
};

/// Of the nearest folder above that exists, for one that does not.
Disk diskOf(Path folder);

/// Renames in one step, over any file at `to`. Whoever has that file open keeps its old content.
void moveIntoPlace(const Path& from, const Path& to);

/// Starts writing to the disk and returns at once, which leaves a later sync little to wait for.
void startSaving(const File& file);

/// Starts reading from the disk and returns at once, so that many reads can be on their way together.
void startReading(const File& file, std::uint64_t offset, std::uint64_t bytes);

/// A path by which other programs can reach the open folder. Where the system allows, it has none of the
/// folder's own characters.
Path aliasOf(const File& folder);

/// A whole file as read-only memory, which outlasts the File and its name.
class MappedFile {
public:
    explicit MappedFile(const File& file);

    /// Aligned for any type.
    std::span<const std::byte> bytes() const { return {memory_.get(), size_}; }

private:
    std::size_t size_;
    std::shared_ptr<const std::byte> memory_;
};

}  // namespace stipple
