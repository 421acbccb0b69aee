#pragma once

#include "core/base/error.h"

namespace stipple {

/// Measures this machine on a project, which it only reads, or with none on a synthetic drive. Throws Error
/// when it fails.
void runBench(const Path& project, bool json);

}  // namespace stipple
