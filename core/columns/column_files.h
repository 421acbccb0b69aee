#pragma once

#include <mutex>
#include <optional>

#include "core/base/error.h"
#include "core/columns/column_values.h"
#include "core/index/forest.h"

namespace stipple {

/// One column in a folder: a file for each segment, which has a table of its nodes and then their values in
/// the order that they were built. It is a cache, so nothing is synced, and whatever fails its checksum
/// counts as absent. Any thread may call any member.
class ColumnFiles {
public:
    /// Values that were written under another `key` count as absent too.
    ColumnFiles(Path folder, std::uint64_t key) : folder_(std::move(folder)), key_(key) {}

    std::optional<ColumnValues> read(const Forest& forest, NodeId node) const;
    /// The folder must exist. Throws Error.
    void write(const Forest& forest, NodeId node, const ColumnValues& values) const;

private:
    Path fileOf(NodeId node) const;
    bool hasFileOf(NodeId node) const;

    Path folder_;
    std::uint64_t key_;
    mutable std::mutex writing_;
};

}  // namespace stipple
