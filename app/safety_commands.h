#pragma once

// The commands that find and mend damage. Each throws Error when it fails.

#include <string>

#include "core/base/error.h"

namespace stipple {

class Progress;
class Project;

/// Damage is a failure.
void runVerify(const Path& project, bool json);
/// `snapshot` is a name, a number or empty.
void runRepair(const Path& project, const std::string& snapshot);
void runSnapshots(const Path& project, bool json);

/// For after a command's edits, which are saved whether or not this works.
void backUpOrWarn(Project& project, Progress& progress);

}  // namespace stipple
