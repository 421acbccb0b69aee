#pragma once

#include <map>

#include "core/assist/samples.h"
#include "core/edit/editor.h"

namespace stipple {

/// New labels for some points, from an assist that gives different points different labels.
class Proposal {
public:
    /// `labels` has one for each sample, or none where the sample is to stay as it is.
    void add(std::span<const Sample> samples, std::span<const std::optional<Label>> labels);

    void add(Label label, const Selection& points) {
        byLabel_[label].combine(Selection::Combine::Add, points);
    }

    const std::map<Label, Selection>& byLabel() const { return byLabel_; }

    /// Gives the number by which addTo() knows the object. With no instance it is a new one, which gets a
    /// free instance when the proposal is applied.
    std::size_t addObject(Label object);
    /// This beats a label that add() gave the same point.
    void addTo(std::size_t object, NodeId node, Slots slots) {
        parts_[node].push_back({object, std::move(slots)});
    }

    /// The points that applying it would change.
    Selection changes(const Project& project, const Workspace& workspace, Mode mode,
                      Progress& progress) const;
    /// One edit, under the mode and the locks. `tool` names it in the history.
    EditResult apply(Editor& editor, const Workspace& workspace, Mode mode, const std::string& tool,
                     Progress& progress) const;

private:
    /// Objects are many and small, so a list of slots takes less room than a Selection.
    struct Part {
        std::size_t object;
        Slots slots;
    };

    std::vector<NodeId> nodes() const;
    /// The node's labels afterwards. `objects` has a label for each object.
    std::vector<Label> rewritten(NodeAccess& node, const Relabeller& relabeller, Mode mode,
                                 std::span<const Label> objects) const;

    std::map<Label, Selection> byLabel_;
    std::vector<Label> objects_;
    std::map<NodeId, std::vector<Part>> parts_;
};

}  // namespace stipple
