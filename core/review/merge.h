#pragma once

#include <map>
#include <set>

#include "core/edit/editor.h"
#include "core/review/label_set.h"

namespace stipple {

class RivalLabels;

struct MergeOptions {
    /// Which of our points may take the other's label. Not Delete.
    Mode mode = Mode::NoOverwrite;
    ScanWindow scans;
    std::set<ClassId> locked;
    /// As in IncomingClasses.
    Path classMap;
    /// The labels that both sides started from. With them the merge is three-way, and `mode` only says who
    /// wins a conflict: they do under Overwrite.
    Path base;
};

struct MergeReport {
    EditResult edit;
    /// Points of the merged scans that both had labelled, with different classes: by our class, then theirs.
    /// With a base, those that both had changed, to different labels.
    std::map<std::pair<ClassId, ClassId>, std::uint64_t> conflicts;
    /// Their objects whose ids were in use here for something else, and what they became.
    std::map<Label, Label> renumbered;
    /// Classes that they added, which have other ids here.
    std::map<ClassId, ClassId> renumberedClasses;
    std::vector<ClassInfo> addedClasses;
    std::size_t addedRemarks = 0;
    std::vector<std::string> warnings;
    /// Objects that became one with another by the points that they share, and pairs that nearly did.
    std::size_t joined = 0, doubtful = 0;
    /// At each conflict, the label that lost. Null when there is none.
    std::shared_ptr<const RivalLabels> losers;

    std::uint64_t conflictingPoints() const;
};

/// Brings in the labels at `other`, with the classes that they added and their remarks, as one edit. Where
/// they leave a point unlabelled, ours stays. One of their objects keeps its id when that is free here.
/// Otherwise it takes the id of our object that has most of the same points, or else a new one.
/// With a base, it brings in what they changed instead, deletions included.
MergeReport mergeLabels(Project& project, Editor& editor, const Path& other, const MergeOptions& options,
                        Progress& progress);

}  // namespace stipple
