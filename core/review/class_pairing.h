#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "core/model/schema.h"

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

/// One side's classes.
struct ClassSide {
    const Schema& now;
    /// Before anyone added to them.
    const Schema& imported;
    const std::set<ClassId>& idsInUse;
};

ClassPairing pairClasses(const ClassSide& ours, const ClassSide& theirs);
/// With those classes, and those of the attributes that it lacks.
Schema withAdditions(Schema schema, const std::vector<ClassInfo>& classes,
                     const std::vector<AttributeInfo>& attributes);

}  // namespace stipple
