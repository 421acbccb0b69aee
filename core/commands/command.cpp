#include "core/commands/command.h"

#include "core/base/stopwatch.h"
#include "core/commands/perform.h"
#include "core/edit/project_change.h"
#include "core/review/restore.h"

namespace stipple {
namespace {

Outcome perform(const CommandContext& context, const command::LabelShape& label) {
    return {context.editor.label(context.workspace, label.shape, label.rule, context.progress)};
}

Outcome perform(const CommandContext& context, const command::LabelSelection& label) {
    return {context.editor.label(context.workspace, label.points, label.rule, "selection", context.progress)};
}

Outcome perform(const CommandContext& context, const command::Relabel& relabel) {
    return {context.editor.relabel(context.workspace, relabel.relabelling, context.progress)};
}

Outcome perform(const CommandContext& context, const command::ApplyDraft& apply) {
    return {apply.draft->apply(context.editor, context.workspace, apply.rule, context.progress)};
}

Outcome perform(const CommandContext& context, const command::RunAssist& assisted) {
    const Stopwatch stopwatch;
    const auto draft = std::make_shared<Draft>();
    draft->find(assisted.assist, context.editor.project(), context.workspace.play, context.progress);
    const double findingMs = stopwatch.milliseconds();
    Outcome outcome = perform(context, command::ApplyDraft{draft, assisted.rule});
    outcome.drawableMs += findingMs;
    return outcome;
}

Outcome perform(const CommandContext& context, const command::Merge& merge) {
    MergeOptions options = merge.options;
    options.locked = context.workspace.locked;
    const MergeReport report =
        mergeLabels(context.editor.project(), context.editor, merge.other, options, context.progress);
    return {report.edit, report};
}

Outcome perform(const CommandContext& context, const command::Restore& restore) {
    return {restoreSnapshot(context.editor.project(), context.editor, restore.snapshot, context.progress)};
}

Outcome perform(const CommandContext& context, const command::Undo& undo) {
    if (undo.optional && context.editor.project().history().done == 0) return {};
    return {context.editor.undo(context.progress)};
}

Outcome perform(const CommandContext& context, const command::Redo& redo) {
    const HistoryPosition history = context.editor.project().history();
    if (redo.optional && history.done == history.total) return {};
    return {context.editor.redo(context.progress)};
}

Outcome perform(const CommandContext& context, const command::GoTo& goTo) {
    return {context.editor.goTo(goTo.done, context.progress)};
}

Outcome perform(const CommandContext& context, const command::SetFrame& set) {
    const WorldFrame& frame = set.frame;
    const auto isLength = [](double metres) { return metres >= 1e-9 && metres <= 1e6; };
    if (!isLength(frame.metresPerUnit) || !isLength(frame.metresPerHeightUnit))
        fail("a unit is from a nanometre to a thousand kilometres long");
    if (frame.up.norm() != 1 || std::abs(frame.up.x) + std::abs(frame.up.y) + std::abs(frame.up.z) != 1)
        fail("up is along one of the three axes");
    ProjectChange change = context.editor.begin(context.progress);
    change.put(entryOf(frame), "set the units and the up axis");
    return {change.edit("frame")};
}

}  // namespace

Outcome run(Editor& editor, const Workspace& workspace, const ProjectCommand& command, Progress& progress) {
    const CommandContext context{editor, workspace, progress};
    return std::visit([&](const auto& kind) { return perform(context, kind); }, command);
}

}  // namespace stipple
