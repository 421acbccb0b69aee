#pragma once

#include <optional>

#include "core/base/error.h"

namespace stipple {

/// From now on, a crash adds its stack to the log, and leaves it for takeCrashReport() too.
void logCrashes();

/// The file that describes the last crash, once only.
std::optional<Path> takeCrashReport();

/// For logCrashes(): on a crash, adds `heading` and the stack to `log`, and makes them the whole of `report`,
/// which is in the same folder.
void writeCrashesTo(const Path& log, const Path& report, const std::string& heading);

}  // namespace stipple
