#pragma once

// The commands with which a lead reviews work. Each throws Error when it fails.

#include "core/review/checks.h"
#include "core/review/merge.h"

namespace stipple {

void runCheck(const Path& project, const CheckScope& scope, bool json);
void runCompare(const Path& truth, const Path& other, const Path& classMap, bool json);
void runMerge(const Path& project, const Path& other, const MergeOptions& options, bool json);
void runHistory(const Path& project, bool json);
void runStats(const Path& project);

}  // namespace stipple
