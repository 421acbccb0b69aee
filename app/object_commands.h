#pragma once

// The commands for objects and their boxes. Each throws Error when it fails.

#include <string>

#include "core/base/error.h"

namespace stipple {

void runObjects(const Path& project, bool json);
void runBoxes(const Path& project, const Path& out, const std::string& format, bool force);

}  // namespace stipple
