#pragma once

// Which of their objects is which of ours, in a merge with a base. Numbers prove nothing: two people who each
// start an object are given the same one, and one who deletes an object frees its number for the next. So an
// object is the base's while it keeps any of the base's points, and all else goes by the points that two
// share.

#include <array>
#include <set>

#include "core/project/instance_numbers.h"
#include "core/review/doubtful_joins.h"
#include "core/review/object_overlaps.h"

namespace stipple {

/// What three labellings say of one point.
struct LabelTriple {
    Label ours = 0, base = 0, theirs = 0;

    auto operator<=>(const LabelTriple&) const = default;
};

using LabelTriples = std::map<LabelTriple, std::int64_t>;

class ObjectPairing {
public:
    /// Once for each scan that they have. One that is not `merged` only helps to tell the objects.
    void addScan(std::uint32_t scan, const LabelTriples& triples, bool merged);
    /// After the last scan. `allScans` says that they have every scan, and every one is merged.
    void settle(const Project::Snapshot& project, InstanceNumbers& numbers, Numbering ofSource, bool allScans,
                const std::set<ClassId>& locked);

    /// Our objects that become another, and theirs that have another label here.
    const std::map<Label, Label>& ours() const { return ours_; }
    const std::map<Label, Label>& theirs() const { return theirs_; }
    const std::set<DoubtfulJoin>& doubts() const { return doubts_; }
    std::size_t joined() const { return joined_; }

    bool theyKept(Label label) const { return theyKept_.contains(label); }
    bool theyHave(Label label) const { return theirPoints_.pointsOf(label) > 0; }
    /// Whether the merge gives all of our points with that label another.
    bool empties(Label label) const { return emptied_.contains(label); }

private:
    class Groups;

    void joinByDescent(Groups& groups, bool allScans, std::set<Label>& retired) const;
    bool wasSplitOff(const ObjectOverlap& overlap) const;

    LabelTriples triples_;
    ObjectOverlaps overlaps_;
    Tally ourPoints_, theirPoints_, leaving_;
    std::set<Label> weKept_, theyKept_, emptied_;
    /// Objects to which that side gave points, in the scans that are merged for theirs.
    std::set<Label> weGrew_, theyGrew_;
    /// From a label of the base to another.
    std::set<std::pair<Label, Label>> ourMoves_, theirMoves_;
    std::map<Label, Label> ours_, theirs_;
    std::set<DoubtfulJoin> doubts_;
    std::size_t joined_ = 0;
};

inline Label renamed(Label label, const std::map<Label, Label>& names) {
    const auto found = instanceOf(label) == 0 ? names.end() : names.find(label);
    return found == names.end() ? label : found->second;
}

}  // namespace stipple
