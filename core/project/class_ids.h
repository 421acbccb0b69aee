#pragma once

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

}  // namespace stipple
