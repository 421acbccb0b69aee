#pragma once

#include <string>
#include <vector>

#include "core/io/export.h"
#include "core/project/project.h"

namespace stipple {

/// Writes the labels as they stand when it starts; edits may go on meanwhile. Returns notes for the user.
/// Throws SourceMissing if the source has moved, and Error if its points have changed.
std::vector<std::string> exportProject(const Project& project, const Path& out, const ExportOptions& options,
                                       Progress& progress);

}  // namespace stipple
