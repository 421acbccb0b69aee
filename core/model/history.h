#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/label.h"

namespace stipple {

/// What the history says of one edit.
struct EditSummary {
    /// The tool or operation, such as "lasso".
    std::string tool;
    /// None for an edit that gives many labels, such as a merge, or that changes no label.
    std::optional<Label> target;
    std::uint64_t changed = 0;
    /// Seconds since 1970.
    std::int64_t time = 0;
    /// Empty for an edit from format 1, which kept no author.
    std::string author;
    /// What it did besides labelling, such as "added class carton".
    std::string detail;
};

/// Edits are numbered from 1. Those up to `done` can be undone, and the rest redone.
struct HistoryPosition {
    std::uint64_t done = 0;
    std::uint64_t total = 0;

    bool operator==(const HistoryPosition&) const = default;
};

}  // namespace stipple
