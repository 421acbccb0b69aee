#pragma once

#include "core/base/progress.h"
#include "core/io/output/output_file.h"

namespace stipple {

/// For where LASzip is missing: writes `path` with its points compressed if they were not, and the reverse.
/// Errors name `subject`.
///
/// PDAL rebuilds a header from what it understood, so it is given only the points, under a bare header, and
/// the real one is put back round its work.
void transcodeByPdal(const Path& path, const Path& subject, OutputFile& out, const Progress& progress);

}  // namespace stipple
