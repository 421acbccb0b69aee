#pragma once

#include <functional>
#include <nlohmann/json_fwd.hpp>

#include "core/base/error.h"

namespace stipple {

/// One row at a time, because the tables of the full data set take gigabytes.
void forEachRow(const Path& table, const std::function<void(const nlohmann::json&)>& use);

}  // namespace stipple
