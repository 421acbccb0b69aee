#pragma once

// Which of their objects is which of ours, in a merge with no base. Numbers and ids prove nothing, as two
// people who each start an object are given the same. Shared points and overlapping boxes do.

#include "core/project/instance_numbers.h"
#include "core/review/compare.h"

namespace stipple {

class SameObjects {
public:
    /// `pairs` are those of all scans, and must outlive this. `theirRecords` is empty for label files.
    SameObjects(const Project::Snapshot& ours, Numbering numbering, const LabelPairs& pairs,
                const std::vector<ObjectRecord>& theirRecords, bool theyKeepBoxes);

    /// Whether they share points or a box, whatever their classes.
    bool overlap(const ObjectRecord& our, const ObjectRecord& their) const;
    /// The label here of each of the `arriving` objects that cannot keep its own.
    std::map<Label, Label> renumber(const std::set<Label>& arriving, InstanceNumbers& numbers) const;

private:
    bool isOurs(Label their) const { return same_.contains(their); }
    void pairByPoints(const Tally& ours);
    void pairByBoxes(const ObjectTable& ours, const std::vector<ObjectRecord>& theirs);

    const LabelPairs& pairs_;
    InstanceNumbers ourNumbers_;
    Tally theirPoints_;
    std::map<Label, Label> same_;
    /// Theirs that have points of an object of ours with the same number.
    std::set<Label> reclassed_;
};

}  // namespace stipple
