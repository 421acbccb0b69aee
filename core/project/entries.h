#pragma once

// What the history covers besides labels: the classes, the frame, remarks and objects. Each is a named text
// in the store, so that an edit keeps, undoes and redoes all of them in one way.

#include <map>
#include <string>

#include "core/model/object_table.h"
#include "core/project/project.h"

namespace stipple {

class StoreReader;

struct Entry {
    std::string name;
    /// Empty for one that is removed.
    std::string value;
};

Entry entryOf(const Schema& schema);
Entry entryOf(const WorldFrame& frame);
Entry entryOf(const Remark& remark, const ProjectInfo& info);
Entry entryOf(const ObjectRecord& object, const ProjectInfo& info);
Entry removalOf(const Remark& remark);

/// All that a store holds, by name. With Needs::LabelsOnly, it leaves out damaged ones other than the
/// classes.
std::map<std::string, std::string> readEntries(const StoreReader& store, Needs needs);

/// Gives `snapshot` those values. Throws Error for one that cannot be read.
void applyEntries(const std::map<std::string, std::string>& entries, const ProjectInfo& info,
                  Project::Snapshot& snapshot);

}  // namespace stipple
