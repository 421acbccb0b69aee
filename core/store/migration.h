#pragma once

// From format 1 to the present one.

#include "core/store/database.h"

namespace stipple {

/// Changes the file, in one transaction.
void migrate(Database& database);

/// Writes nothing: temporary tables, which only this connection sees, stand in front of those that differ.
void migrateInMemory(Database& database);

/// Format 1 stored a target for every edit, which for these tools means nothing.
bool gaveManyLabels(std::string_view tool);

}  // namespace stipple
