#pragma once

// A project's objects and boxes for other programs.

#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/project/project.h"

namespace stipple {

/// Writes the boxes into the folder `out` in one of boxFormats(), and returns notes for the user. It replaces
/// the source's own box files only if `force` is given.
std::vector<std::string> exportBoxes(const Project& project, const Path& out, const std::string& format,
                                     bool force, Progress& progress);

/// What `stipple objects` prints.
std::string objectsAsJson(const Project& project, Progress& progress);
std::string objectsAsText(const Project& project, Progress& progress);

}  // namespace stipple
