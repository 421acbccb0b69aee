#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "core/base/error.h"
#include "core/model/schema.h"

namespace stipple {

/// Sees a row's text, and says whether it is worth parsing.
using RowFilter = std::function<bool(std::string_view)>;

/// One row at a time, because the tables of the full data set take gigabytes.
void forEachRow(const Path& table, const std::function<void(const nlohmann::json&)>& use,
                const RowFilter& wanted = {});

/// A string or a word in the text of a row. Nothing where only parsing can tell.
std::optional<std::string_view> peekAt(std::string_view row, std::string_view key);

/// The classes of category.json, unless they are nuScenes's own. Those with no index are numbered from 1.
std::optional<Schema> ownCategories(const Path& tables, bool labelled);

}  // namespace stipple
