#pragma once

#include "core/columns/column.h"

namespace stipple {

/// Those of Stipple's own columns that a user can name, and that mean something in this project.
std::vector<std::string> offeredColumns(const Project& project);

/// Nothing for a name that is not one of Stipple's.
std::optional<ColumnRecipe> derivedRecipe(const Project& project, const std::string& name);

}  // namespace stipple
