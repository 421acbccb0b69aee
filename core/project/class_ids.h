#pragma once

#include <algorithm>
#include <set>

#include "core/base/error.h"
#include "core/model/schema.h"

namespace stipple {

/// The first id after `near` that means nothing yet. Staying near keeps it within the range that the source's
/// format holds.
inline ClassId freeClassId(const Schema& schema, const std::set<ClassId>& taken, ClassId near) {
    for (auto id = static_cast<ClassId>(near + 1); id != near; ++id) {
        if (!taken.contains(id) && !schema.isUnlabelled(id) && schema.find(id) == nullptr) return id;
    }
    fail("all {} class ids are in use", classIdCount);
}

/// The names of the classes that both lists have, under different ids.
inline std::vector<std::string> movedClasses(const Schema& before, const Schema& after) {
    std::vector<std::string> names;
    for (const ClassInfo& was : before.classes) {
        const ClassInfo* now = after.find(was.id);
        if ((!now || now->name != was.name) &&
            std::ranges::count(after.classes, was.name, &ClassInfo::name) > 0)
            names.push_back(was.name);
    }
    return names;
}

}  // namespace stipple
