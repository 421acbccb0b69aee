#pragma once

#include <functional>
#include <optional>
#include <span>

#include "core/base/stopwatch.h"
#include "core/edit/object_identity.h"
#include "core/project/entries.h"
#include "core/project/instance_numbers.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {

struct EditResult;
class Transaction;

/// Gives a node's new labels, or none if they stay. Threads call it for different nodes at once.
using NodeRewrite = std::function<std::vector<Label>(NodeAccess&)>;

/// Gives each point of the query `newLabel` of its label. The query must outlive it.
template <typename NewLabel>
NodeRewrite rewriteOf(const PointQuery& query, NewLabel newLabel) {
    return [&query, newLabel](NodeAccess& node) {
        const Slots members = query.slotsIn(node);
        std::vector<Label> labels = members.empty() ? std::vector<Label>() : node.labels().labels;
        for (const std::uint32_t slot : members) labels[slot] = newLabel(labels[slot]);
        return labels;
    };
}

/// One change to a project, from its first read to its commit. While it lives, no other can begin.
///
/// A change that fits in memory is shown first and saved after. A larger one streams into an open
/// transaction, which readers do not see, and is shown once it commits. Either way a failure leaves nothing
/// changed.
class ProjectChange {
public:
    ProjectChange(Project& project, Numbering numbering, const std::function<void()>& onDrawable,
                  Progress& progress);

    /// As it is before the change.
    const Project::Snapshot& project() const { return writer_.next; }

    /// The one place where new objects get their instances.
    InstanceNumbers& numbers();
    /// Says that the edit gives those whole objects those labels, so that ones without points follow too.
    void movesObjects(std::map<Label, Label> labels) { flows_.whole = std::move(labels); }

    /// Says that put() gives every object its record, so that none follows its points.
    void setsAllObjects() { followsPoints_ = false; }

    /// Makes a change of the classes, the frame, a remark or an object part of the coming edit. `detail` says
    /// what it is in the history. A value that is there already is no change.
    void put(const Entry& entry, const std::string& detail);

    /// Makes a new edit, which discards what could be redone, unless it changes nothing. Call this or
    /// moveHistoryTo(), once.
    EditResult edit(const std::string& tool, std::optional<Label> target = {},
                    std::span<const NodeId> nodes = {}, const NodeRewrite& rewrite = {});
    /// Undoes or redoes edits until `done` of them are in effect.
    EditResult moveHistoryTo(std::uint64_t done);

private:
    struct ChangedNode;
    /// It may add to the entries.
    using Finish =
        std::function<void(Transaction&, std::uint64_t changed, std::map<std::string, std::string>& entries)>;

    /// `newEdit` is the number under which to keep the change, if it is to be kept.
    EditResult run(std::span<const NodeId> nodes, const NodeRewrite& rewrite,
                   std::optional<std::uint64_t> newEdit, const Finish& finish);
    std::vector<ChangedNode> rewriteBatch(std::span<const NodeId> nodes, const NodeRewrite& rewrite);
    /// Adds to `counts`, and returns the number of points that differ.
    std::uint64_t putNodes(Transaction& transaction, std::span<const ChangedNode> changed,
                           std::optional<std::uint64_t> newEdit, ScanTallies& counts);
    void followObjects(const LabelCounts& before, std::map<std::string, std::string>& entries);
    void renewFittedObjects();
    void announce() const;

    Stopwatch stopwatch_;
    Project& project_;
    const std::function<void()>& onDrawable_;
    Progress& progress_;
    Project::Writer writer_;
    /// The new values of the entries that change.
    std::map<std::string, std::string> entries_;
    std::string detail_;
    Numbering numbering_;
    std::optional<InstanceNumbers> numbers_;
    LabelFlows flows_;
    bool followsPoints_ = true;
};

}  // namespace stipple
