#pragma once

#include <cstdint>
#include <functional>

#include "core/base/progress.h"
#include "core/edit/label_rule.h"
#include "core/edit/relabelling.h"
#include "core/edit/workspace.h"
#include "core/project/instance_numbers.h"
#include "core/select/point_query.h"
#include "core/select/shape.h"

namespace stipple {

class ProjectChange;
class Project;

struct EditResult {
    /// The points whose label now differs.
    std::uint64_t changed = 0;
    /// Whether the history moved. An edit that changes nothing adds no step.
    bool stepped = false;
    /// What it did besides labelling, as the history says it.
    std::string detail;
    /// What the points became, with any new instance filled in.
    Label target = 0;
    /// From the call until the edit could be drawn.
    double drawableMs = 0;
    /// The scans that were indexed, if an import was still to finish. The edit covered only those.
    std::optional<std::uint32_t> onlyFirstScans;
};

/// The changes to labels that commands are made of. Each call returns once its edit is
/// safely on disk, so the window makes them on a thread of their own. A call that throws, with Error or
/// Cancelled, has changed nothing.
class Editor {
public:
    /// `onDrawable` is called on the editing thread when the labels that a picture would show have changed:
    /// before the edit is saved, and again if saving fails and they change back.
    explicit Editor(Project& project, std::function<void()> onDrawable = {});

    Project& project() const { return project_; }
    /// For the window. Scripts number as the source does.
    void numberAcrossClasses() { numbering_ = Numbering::AcrossClasses; }

    EditResult label(const Workspace& workspace, const Shape& shape, const LabelRule& rule,
                     Progress& progress);
    /// Labels the selected points that are in play. `tool` names the edit in the history.
    EditResult label(const Workspace& workspace, std::shared_ptr<const Selection> selection,
                     const LabelRule& rule, const std::string& tool, Progress& progress);
    /// Labels the points of any query. It is made once no other edit is running.
    EditResult label(const Workspace& workspace, const std::function<PointQuery()>& makeQuery,
                     const LabelRule& rule, const std::string& tool, Progress& progress);
    /// Changes whole objects or classes. Locks apply, but what is in play does not.
    EditResult relabel(const Workspace& workspace, const Relabelling& relabelling, Progress& progress);

    /// All three throw Error when there is no such edit.
    EditResult undo(Progress& progress);
    EditResult redo(Progress& progress);
    /// Undoes or redoes, in one step, until the first `done` edits are in effect.
    EditResult goTo(std::uint64_t done, Progress& progress);

    /// For an edit that gives points different labels, such as a merge, or that changes more than labels.
    ProjectChange begin(Progress& progress);

private:
    Project& project_;
    std::function<void()> onDrawable_;
    Numbering numbering_;
};

}  // namespace stipple
