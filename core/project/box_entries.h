#pragma once

#include <vector>

#include "core/io/boxes/box_set.h"
#include "core/project/entries.h"
#include "core/project/instance_numbers.h"

namespace stipple {

inline BoxedScans boxedScansOf(const Project& project) {
    const ProjectInfo& info = project.info();
    return {info.source, info.scans, info.options.calibration, project.frame()};
}

/// What a project gains by the tracks of a box file: an object for each, and the classes and attributes that
/// it lacks.
std::vector<Entry> entriesFor(const BoxSet& boxes, const Project::Snapshot& project, const ProjectInfo& info);

}  // namespace stipple
