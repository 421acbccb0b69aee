#pragma once

// Class names go beside an export wherever it would otherwise reopen with other names.

#include "core/io/output/export_job.h"

namespace stipple {

/// Where the classes of the single file `cloud` go. Call it once the labels are staged.
Path classFileFor(const ExportJob& job, const Path& cloud);

/// Stages the job's classes as `file`, unless what is there already names them all.
void writeClasses(ExportJob& job, const Path& file);
/// For an export in the source's own format, which needs no file while the source's preset names them all.
void writeClassesBeyondPreset(ExportJob& job, const Path& file);

}  // namespace stipple
