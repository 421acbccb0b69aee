#pragma once

// Pointcept's layout. A single cloud's scene is `out` itself, and a sequence has a scene for each scan under
// it. Pointcept takes every entry of that folder for a scene, so the classes go inside each.

#include "core/io/output/export_job.h"

namespace stipple {

void convertToScenes(ExportJob& job, const Path& out);
/// For a source in that layout: its own files, with only the labels changed.
void patchScenes(ExportJob& job, const Path& out);

}  // namespace stipple
