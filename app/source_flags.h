#pragma once

// The flags that say how a source is read and how labels are exported.

#include <cstdint>
#include <functional>
#include <string>

#include "core/io/export.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
}

namespace stipple {

/// CLI11 would read a path through a stream, which stops at a space.
void addPath(CLI::App& command, const std::string& flag, Path& path, const std::string& meaning);
void addScanRange(CLI::App& command, std::function<void(std::uint32_t first, std::uint32_t last)> set,
                  const std::string& flag = "--scans",
                  const std::string& meaning = "Only these scans, counted from 0");

/// Those that a reindex may change.
void addPoseFlags(CLI::App& command, SourceOptions& options);
void addSourceFlags(CLI::App& command, SourceOptions& options);
void addExportFlags(CLI::App& command, ExportOptions& options);

}  // namespace stipple
