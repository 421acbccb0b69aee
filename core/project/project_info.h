#pragma once

// A project's link to its source: where that is, what kind it is and how it is read. Nothing else in Stipple
// guesses at any of that once the project exists. source_link.h opens the source through it.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/io/source.h"

namespace stipple {

class StoreReader;
class Transaction;

struct ProjectInfo {
    /// The likeliest place: where it would be had it moved with the project, or else where it was last seen.
    Path source;
    /// The reading that the project was made with, with the files that it names following `source`.
    SourceOptions options;
    std::vector<Scan> scans;
    /// Tiles or a drive.
    bool sequence = false;
    /// False for a drive with no poses, whose scans each keep their own frame.
    bool posed = true;
    SourceKind kind = SourceKind::Cloud;
    /// Format 1 did not keep them; see fieldsOf().
    std::optional<std::vector<std::string>> fields;
    /// The classes before anyone changed them.
    Schema importedClasses;
    /// What the source's class ids became. Empty where they stayed.
    std::map<ClassId, ClassId> classMap;
    /// Further places that hold something of the source's name, to try if `source` has other points.
    std::vector<Path> otherPlaces;

    /// With the source at `place`. Files that were named inside or beside it are taken to have moved too.
    ProjectInfo movedTo(const Path& place) const;
};

/// Without a class map.
ProjectInfo projectInfoFor(const Source& source);

void putInfo(Transaction& transaction, const ProjectInfo& info);
/// `home` is the project's folder or, for a snapshot, that of its project.
ProjectInfo readInfo(const StoreReader& store, const Path& home);

/// The source's place is a file beside the store, so that every snapshot shares it and no repair takes it
/// back. This replaces that file in one step.
void savePlace(const Path& home, const Path& source);
bool hasSavedPlace(const Path& home);

}  // namespace stipple
