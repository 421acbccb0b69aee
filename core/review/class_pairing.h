#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/review/label_origin.h"

namespace stipple {

/// How another set's class ids become ours. An id means the same on both sides, unless one side has added
/// that class since the import: two people who each add a class are both given the next free id, so those go
/// by name.
struct ClassPairing {
    /// Theirs to ours, where they differ.
    std::map<ClassId, ClassId> ids;
    /// The added classes that we lack, under the ids that they get here.
    std::vector<ClassInfo> added;
    /// Their names for the imported classes that we call otherwise.
    std::map<ClassId, std::string> otherNames;
};

ClassPairing pairClasses(const LabelOrigin& ours, const LabelOrigin& theirs);

}  // namespace stipple
