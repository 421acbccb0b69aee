#pragma once

#include "core/io/output/export_job.h"

namespace stipple {

/// Stages the chosen scans as the one new file `out`, with the classes beside it.
void convertToFile(ExportJob& job, const Path& out, const std::string& format);

/// Stages a new file for each scan under `out`, with their poses, times and classes.
void convertToFolder(ExportJob& job, const Path& out, const std::string& format);

/// Stages a whole SemanticKITTI sequence under `out`, with scans numbered from 0.
void convertToKitti(ExportJob& job, const Path& out);

}  // namespace stipple
