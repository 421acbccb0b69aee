#pragma once

#include "core/io/sequence/source_files.h"

namespace stipple {

struct SourceClasses {
    Schema schema;
    /// No guess: a flag, a class file or the format itself gave them.
    bool own = false;
};

/// The classes that the scans suggest by themselves, with no flag and no class file.
SourceClasses impliedClasses(const SourceFiles& files);
/// Of a source whose first scan is open.
SourceClasses chooseClasses(const SourceFiles& files, const SourceOptions& options);

}  // namespace stipple
