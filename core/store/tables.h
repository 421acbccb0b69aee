#pragma once

// What the label store's writer and reader must agree on: the project format.

#include "core/store/store.h"

namespace stipple {

inline constexpr std::int64_t formatVersion = 2;

/// The columns of the tables that a migration makes too.
inline constexpr const char* propertyColumns =
    "(name TEXT PRIMARY KEY, value TEXT NOT NULL, sum INTEGER NOT NULL)";
inline constexpr const char* propertyChangeColumns =
    "(edit INTEGER NOT NULL, name TEXT NOT NULL, before TEXT NOT NULL, after TEXT NOT NULL, "
    "sum INTEGER NOT NULL, PRIMARY KEY(edit, name))";

void createTables(Database& database);
/// Throws for a file that is no label store, or has a newer format.
std::int64_t versionOf(Database& database);

/// An empty value removes the property.
void putProperty(Database& database, const std::string& name, const std::string& value);

/// Stands in the `target` column for an edit that has none.
inline constexpr std::int64_t noTarget = -1;

constexpr std::int64_t storedTarget(const EditSummary& edit) {
    return edit.target ? std::int64_t{*edit.target} : noTarget;
}

constexpr std::int64_t changeKey(std::uint64_t edit, NodeId node) {
    return static_cast<std::int64_t>(edit << 32 | node);
}

/// The checksums of rows' plain values. Blobs carry their own.
std::int64_t sumOfProperty(std::string_view name, std::string_view value);
std::int64_t sumOfScan(std::size_t number, const Scan& scan);
std::int64_t sumOfSegment(std::int64_t number, std::int64_t indexedScans);
std::int64_t sumOfEdit(std::uint64_t number, const EditSummary& edit);
std::int64_t sumOfPropertyChange(std::uint64_t edit, const PropertyChange& change);
std::int64_t sumOfHistory(std::uint64_t done);

}  // namespace stipple
