#pragma once

// Reading a source anew, under other options than its project was made with.

#include "core/project/importer.h"

namespace stipple {

/// Options under which a new import reads the source as `reading` does.
SourceOptions choicesOf(SourceOptions reading);

struct Reimport {
    /// Where the project is now.
    Path folder;
    /// Null where the old project was reindexed, and so is complete.
    std::shared_ptr<Importer> importer;
    std::vector<std::string> notes;
};

/// Loses no work. A project with no history is replaced. Any other is reindexed if only the poses change, and
/// else stays, with a new one beside it. Nothing else may have it open. If this throws, nothing has changed.
Reimport reimport(const Path& source, const Path& folder, const SourceOptions& options, Progress& progress);

}  // namespace stipple
