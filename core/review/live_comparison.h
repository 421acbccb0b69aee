#pragma once

#include "core/edit/editor.h"
#include "core/review/compare.h"
#include "core/review/missed.h"
#include "core/review/rival_labels.h"

namespace stipple {

namespace column {
/// While a comparison lasts, the class that the other side gives each point.
inline constexpr const char* theirClass = "their_class";
}  // namespace column

/// `other` was opened with the project as its reference. It says nothing of the scans that it lacks.
std::shared_ptr<RivalLabels> rivalLabelsOf(const Project& project, LabelSet& other, Progress& progress);

/// A project's labels beside another side's, as edits go on. The project must outlive it. Threads may share
/// one.
class LiveComparison {
public:
    struct State {
        std::shared_ptr<const Selection> differing;
        /// Ours, then theirs, of the points of which they say anything.
        LabelPairs pairs;
    };

    LiveComparison(const Project& project, std::shared_ptr<const RivalLabels> theirs);

    const std::shared_ptr<const RivalLabels>& theirs() const { return theirs_; }
    /// It reads again only the scans that were edited since the last call.
    State update(Progress& progress);
    /// Of the differences in play at the last update, the largest first.
    std::vector<MissedPatch> largestDifferences(const Play& play, std::size_t most, Progress& progress);
    /// The points of one of those, without others that lie within its bounds.
    Selection pointsOf(const MissedPatch& patch, Play play, Progress& progress);

    /// Offers column::theirClass, and with `drawn` has the views draw their labels in place of ours.
    void show(bool drawn) const;
    static void hide(const Project& project);

private:
    std::vector<NodeId> staleNodes(const Project::Snapshot& now) const;

    const Project& project_;
    std::shared_ptr<const RivalLabels> theirs_;
    std::mutex mutex_;
    std::shared_ptr<const LabelCounts> counts_;
    std::map<NodeId, LabelPairs> pairs_;
    std::map<NodeId, std::int64_t> differingIn_;
    std::shared_ptr<const Selection> differing_ = std::make_shared<const Selection>();
};

/// Gives those points, where they are in play and differ, the other side's label, as one edit. Locks apply.
/// Each of their objects becomes ours that has most of its points in the nodes concerned, or else a new one.
/// `classes` has those of theirs that the project may lack.
EditResult takeTheirs(Editor& editor, const Workspace& workspace, const RivalLabels& theirs,
                      std::shared_ptr<const Selection> points, const std::vector<ClassInfo>& classes,
                      Progress& progress);

}  // namespace stipple
