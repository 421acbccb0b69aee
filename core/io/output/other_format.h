#pragma once

#include "core/io/output/export_job.h"

namespace stipple {

/// Among the source's scans, new files would be taken for more of them, and new poses for theirs.
void stayOutOfSource(const ExportJob& job, const Path& out);
/// The pose of coordinates that are measured from `origin`.
Pose measuredFrom(const Vec3& origin, Pose pose);

/// Stages the chosen scans as the one new file `out`, with the classes beside it.
void convertToFile(ExportJob& job, const Path& out, const std::string& format);

/// Stages a new file for each scan under `out`, with their poses, times and classes.
void convertToFolder(ExportJob& job, const Path& out, const std::string& format);

/// Stages a whole SemanticKITTI sequence under `out`, with scans numbered from 0.
void convertToKitti(ExportJob& job, const Path& out);

}  // namespace stipple
