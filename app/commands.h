#pragma once

// The commands that need no display. Each throws Error when it fails.

#include <functional>

#include "core/io/export.h"
#include "core/io/source.h"
#include "core/sample/sample_drive.h"

namespace stipple {

void runInfo(const Path& path, const SourceOptions& options, bool json);
void runImport(const Path& source, const Path& project, const SourceOptions& options);
/// An empty `script` is standard input.
void runApply(const Path& project, const Path& script, bool readOnly);
/// For the Python package, on standard input and output.
void runServe(const Path& project, bool readOnly);
void runExport(const Path& project, const Path& out, const ExportOptions& options);
void runRelink(const Path& project, const Path& source);
/// Of `changes`, what is not empty replaces the project's own options.
void runReindex(const Path& project, const SourceOptions& changes);
void runSample(const Path& folder, const SampleOptions& options);

}  // namespace stipple
