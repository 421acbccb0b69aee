#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

struct Recording;

/// Whether `path` is a bag, one of its files, or a folder that holds the files of one.
bool isBag(const Path& path, const SourceOptions& options);

/// Throws unless the options leave one topic of sound clouds. Doubts are appended to `warnings`.
std::shared_ptr<const Recording> openRecording(const Path& path, const SourceOptions& options,
                                               Progress& progress, std::vector<std::string>& warnings);

/// A scan for each cloud, open already, with the pose that the bag gives it. Sets the options' topic.
SourceFiles findBagScans(const Path& path, SourceOptions& options, Progress& progress);

}  // namespace stipple
