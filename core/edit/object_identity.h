#pragma once

// Objects follow their points. No edit says what it does to objects: that is read from where its points went,
// so a change of class keeps an object's id whichever tool made it.

#include <map>
#include <vector>

#include "core/model/label_counts.h"
#include "core/model/object_table.h"

namespace stipple {

struct LabelFlows {
    /// The points that went from one label to another, where either is an object's.
    std::map<std::pair<Label, Label>, std::int64_t> points;
    /// What the edit does to whole objects by name. It also moves those that have boxes and no points.
    std::map<Label, Label> whole;
};

/// The records that an edit changes. `table` has those that the edit wrote itself.
std::vector<ObjectRecord> followPoints(ObjectTable table, const LabelFlows& flows, const LabelCounts& before,
                                       const LabelCounts& after);

}  // namespace stipple
