#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

/// `options` with each guess about records and labels that all the scans share made explicit. Its edition
/// fixes the rest.
SourceOptions readingOf(const SourceFiles& files, SourceOptions options);

}  // namespace stipple
