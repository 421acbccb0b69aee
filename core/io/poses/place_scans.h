#pragma once

#include "core/io/file_source.h"

namespace stipple {

/// Gives the scans their times and poses, and the source its kind.
void placeScans(FileSource& source, const SourceOptions& options, Progress& progress);

}  // namespace stipple
