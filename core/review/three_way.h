#pragma once

// The rule of every three-way merge, for a label, a box or any other value: what they changed is taken,
// unless we changed it too.

#include <map>
#include <mutex>
#include <optional>

#include "core/model/object_table.h"
#include "core/review/merge.h"
#include "core/review/rival_labels.h"

namespace stipple {

/// Who wins where both sides have changed a value.
enum class Winner { Ours, Theirs };

template <typename Value>
Value threeWay(const Value& ours, const Value& base, const Value& theirs, Winner winner) {
    return theirs != base && (ours == base || winner == Winner::Theirs) ? theirs : ours;
}

/// Attribute by attribute and box by box. What belongs to a scan changes only in the scans that are
/// `covered`.
ObjectRecord threeWay(ObjectRecord ours, const ObjectRecord& base, const ObjectRecord& theirs, Winner winner,
                      const std::vector<bool>& covered, const Schema& schema);

/// Makes the remarks that they added, reworded, resolved or deleted part of the edit. Returns how many are
/// new.
std::size_t mergeRemarks(ProjectChange& change, const ProjectInfo& info, const std::vector<Remark>& base,
                         const std::vector<Remark>& theirs, Winner winner);

/// Makes a record part of the edit, under the id of the object that has its label, or else a new one.
void putRecord(ProjectChange& change, ObjectTable& table, const ProjectInfo& info, ObjectRecord record);

/// The points that both sides have changed. Threads may share one.
class LabelConflicts {
public:
    explicit LabelConflicts(Winner winner) : winner_(winner) {}

    /// Those of one node, for one thread.
    class InNode {
    public:
        InNode(LabelConflicts& all, NodeId node, std::size_t points)
            : all_(all), node_(node), points_(points) {}

        /// The label that the point gets.
        Label settle(std::uint32_t slot, Label ours, Label theirs);
        void finish();

    private:
        LabelConflicts& all_;
        NodeId node_;
        std::size_t points_;
        std::vector<Label> losers_;
        decltype(MergeReport::conflicts) counts_;
    };

    void addTo(MergeReport& report) const;

private:
    Winner winner_;
    std::shared_ptr<RivalLabels> losers_ = std::make_shared<RivalLabels>(true);
    std::mutex mutex_;
    /// By node, as a save that is tried again rewrites each once more.
    std::map<NodeId, decltype(MergeReport::conflicts)> counts_;
};

/// Ascending: those with points that may be of the scans that are `wanted`.
std::vector<NodeId> nodesOfScans(const Forest& forest, const std::vector<bool>& wanted);

/// mergeLabels() with a base.
MergeReport mergeThreeWay(Project& project, Editor& editor, const Path& other, const MergeOptions& options,
                          Progress& progress);

}  // namespace stipple
