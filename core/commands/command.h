#pragma once

// Everything that changes a project, as plain values. A key in the window and a line of a script each build
// one and run it, so neither can do what the other cannot, or do it differently.
//
//     Editor editor(project);
//     const Outcome outcome = run(editor, workspace, command::LabelShape{lasso, {.target = car}}, progress);

#include <map>
#include <memory>
#include <optional>
#include <variant>

#include "core/assist/draft.h"
#include "core/commands/object_commands.h"
#include "core/commands/review_commands.h"
#include "core/model/remark.h"
#include "core/model/world_frame.h"
#include "core/project/snapshots.h"
#include "core/review/merge.h"

namespace stipple {
namespace command {

struct LabelShape {
    Shape shape;
    LabelRule rule;
};

struct LabelSelection {
    std::shared_ptr<const Selection> points;
    LabelRule rule;
};

struct Relabel {
    Relabelling relabelling;
};

/// Each list is empty, or has a value for each record of the scan. With no instances, a point keeps its own
/// unless its class changes. Locks apply, but what is in play does not.
struct SetScanLabels {
    std::uint32_t scan = 0;
    std::vector<ClassId> classes;
    std::vector<InstanceId> instances;
    /// Where this is 0, the record stays as it is.
    std::vector<std::uint8_t> where;
    Mode mode = Mode::Overwrite;
};

/// Finds and applies in one go.
struct RunAssist {
    Assist assist;
    LabelRule rule;
};

struct ApplyDraft {
    std::shared_ptr<const Draft> draft;
    LabelRule rule;
};

/// The workspace's locks apply.
struct Merge {
    Path other;
    MergeOptions options;
};

struct Restore {
    SnapshotInfo snapshot;
};

/// With nothing to undo it fails, unless it is `optional`, as for a key that may be held down.
struct Undo {
    bool optional = false;
};

struct Redo {
    bool optional = false;
};

/// Undoes or redoes until the first `done` edits are in effect.
struct GoTo {
    std::uint64_t done = 0;
};

/// Changes what is given of the class with that id, which is added if there is none. With no id, it adds a
/// class under the first free one after `near`.
struct PutClass {
    std::optional<ClassId> id;
    std::optional<std::string> name;
    std::optional<Rgb> colour;
    std::optional<std::string> group;
    std::optional<bool> countable;
    /// The class that had this digit loses it. The inner none takes the digit away.
    std::optional<std::optional<int>> digit;
    std::optional<ClassId> near;
};

/// Fails for a class that has points, unless they are to become `into`, which may be an unlabelled id.
struct DeleteClass {
    ClassId id = 0;
    std::optional<ClassId> into;
};

/// Replaces the whole list. The points of each class in `moved` go to its new id; their objects stay apart.
struct SetClasses {
    Schema schema;
    std::map<ClassId, ClassId> moved;
};

struct SetFrame {
    WorldFrame frame;
};

/// Its id, author and time are filled in.
struct AddRemark {
    Remark remark;
};

struct ChangeRemark {
    std::uint32_t id = 0;
    std::optional<std::string> text;
    std::optional<bool> resolved;
};

struct DeleteRemark {
    std::uint32_t id = 0;
};

}  // namespace command

using ProjectCommand =
    std::variant<command::LabelShape, command::LabelSelection, command::Relabel, command::SetScanLabels,
                 command::RunAssist, command::ApplyDraft, command::Merge, command::Restore, command::Undo,
                 command::Redo, command::GoTo, command::PutClass, command::DeleteClass, command::SetClasses,
                 command::SetFrame, command::AddRemark, command::ChangeRemark, command::DeleteRemark,
                 command::FitBoxes, command::SetBox, command::ClearBoxes, command::LabelBoxes,
                 command::ImportBoxes, command::SetAttribute, command::FixFinding, command::IgnoreFinding,
                 command::TakeTheirs, command::Collect>;

/// `target` is also the class that PutClass made or changed.
struct Outcome : EditResult {
    std::optional<MergeReport> merge;
    /// The id that AddRemark gave.
    std::optional<std::uint32_t> remark;
    /// What was passed over.
    std::vector<std::string> notes;
};

/// One step of the history at most. It returns once that is on disk. If it throws, nothing has changed.
Outcome run(Editor& editor, const Workspace& workspace, const ProjectCommand& command, Progress& progress);

}  // namespace stipple
