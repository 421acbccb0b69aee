#include <nlohmann/json.hpp>

#include "core/cameras/recorded_view.h"
#include "core/edit/preview.h"
#include "core/io/paths.h"
#include "core/project/project.h"
#include "core/raster/picture.h"
#include "core/review/reports.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"
#include "core/select/pick.h"

namespace stipple {
namespace {

Workspace workspaceForShape(const ScriptState& state, Fields& fields) {
    Workspace workspace = state.workspace;
    const auto visible = fields.optional("visible");
    workspace.visibleOnly = visible && visible->boolean();
    return workspace;
}

Shape inCamera(const ScriptState& state, Shape shape) {
    return state.recordedView ? state.recordedView->straightened(std::move(shape)) : std::move(shape);
}

Work label(ScriptState& state, Fields& fields) {
    const LabelRule rule = readRule(fields);
    const Argument shape = fields["shape"];
    if (shape.isText() && shape.text() == "selection") {
        if (!state.selection) fail("there is no selection yet; make one with the `select` operation");
        return commandWork(state, command::LabelSelection{state.selection, rule});
    }
    const Workspace workspace = workspaceForShape(state, fields);
    return commandWork(state, command::LabelShape{inCamera(state, readShape(shape, state.progress)), rule},
                       workspace);
}

Work selectOperation(ScriptState& state, Fields& fields) {
    std::optional<Selection::Combine> how;
    if (const auto combine = fields.optional("combine"))
        how = static_cast<Selection::Combine>(combine->choice({"add", "subtract", "intersect"}));
    return [&state, how, workspace = workspaceForShape(state, fields),
            shape = inCamera(state, readShape(fields["shape"], state.progress))](Reply& reply) {
        Selection selection = how && state.selection ? *state.selection : Selection();
        selection.combine(how.value_or(Selection::Combine::Add),
                          selectShape(state.project, workspace, shape, state.progress));
        reply["selected"] = selection.size();
        state.selection = std::make_shared<const Selection>(std::move(selection));
    };
}

Work relabel(ScriptState& state, Fields& fields) {
    Relabelling relabelling;
    for (const Argument& match : fields["from"].list(1, classIdCount))
        relabelling.from.push_back(readMatch(match));
    if (!fields.mentions("to")) fail("`to` is missing; null makes the points unlabelled");
    if (const auto to = fields.optional("to")) {
        const LabelMatch target = readMatch(*to);
        relabelling.toClass = target.classId;
        relabelling.toInstance = target.instance;
    }
    if (const auto scans = fields.optional("scans"))
        relabelling.scans = readScans(*scans, state.project.info().scans.size());
    return commandWork(state, command::Relabel{relabelling});
}

Work merge(ScriptState& state, Fields& fields) {
    MergeOptions options;
    const auto base = fields.optional("base");
    if (base) options.base = base->text();
    if (const auto mode = base ? fields.optional("mode") : fields["mode"]) options.mode = readMode(*mode);
    if (const auto scans = fields.optional("scans"))
        options.scans = readScans(*scans, state.project.info().scans.size());
    if (const auto classMap = fields.optional("class_map")) options.classMap = classMap->text();
    return commandWork(state, command::Merge{fields["other"].text(), options});
}

Work undo(ScriptState& state, Fields&) {
    return commandWork(state, command::Undo{});
}

Work redo(ScriptState& state, Fields&) {
    return commandWork(state, command::Redo{});
}

Work goTo(ScriptState& state, Fields& fields) {
    return commandWork(state, command::GoTo{fields["edit"].whole(UINT32_MAX)});
}

Work pickOperation(ScriptState& state, Fields& fields) {
    return [&state, shape = PointShape{fields["pixel"].pixel(), fields["radius"].number()}](Reply& reply) {
        const std::optional<Hit> hit =
            pick(state.project, requireCamera(state.workspace.camera), state.workspace.play,
                 std::get<PointShape>(inCamera(state, shape)));
        reply["hit"] = !hit ? Reply()
                            : Reply{{"scan", hit->id.scan},
                                    {"index", hit->id.index},
                                    {"position", {hit->position.x, hit->position.y, hit->position.z}},
                                    {"class", classOf(hit->label)},
                                    {"instance", instanceOf(hit->label)}};
    };
}

Work render(ScriptState& state, Fields& fields) {
    return [&state, file = fields["file"].text()](Reply& reply) {
        if (std::filesystem::is_regular_file(file) && extensionOf(file) != ".png")
            failIn(file, "a picture replaces only a .png file");
        const Workspace& workspace = state.workspace;
        View view{requireCamera(workspace.camera), workspace.play, workspace.display, {}, state.props};
        if (state.shownVoxelSize) view.props.voxels = state.voxels(*state.shownVoxelSize);
        Picture picture = renderInFull(state.project, view);
        if (state.recordedView) picture = state.recordedView->recorded(picture);
        writePng(picture, file);
        reply["points"] = picture.points;
    };
}

}  // namespace

void runAndReply(ScriptState& state, const ProjectCommand& command, Reply& reply,
                 const std::optional<Workspace>& workspace) {
    const Outcome outcome =
        run(state.editor, workspace ? *workspace : state.workspace, command, state.progress);
    reply["ms"] = outcome.drawableMs;
    reply["changed"] = outcome.changed;
    if (std::holds_alternative<command::PutClass>(command)) reply["class"] = classOf(outcome.target);
    if (instanceOf(outcome.target) != 0) reply["instance"] = instanceOf(outcome.target);
    if (outcome.onlyFirstScans) reply["indexed_scans"] = *outcome.onlyFirstScans;
    if (outcome.remark) reply["remark"] = *outcome.remark;
    if (!outcome.notes.empty()) reply["notes"] = outcome.notes;
    if (outcome.merge) reply.update(Reply::parse(toJson(*outcome.merge)));
}

Work commandWork(ScriptState& state, ProjectCommand command, std::optional<Workspace> workspace) {
    return [&state, command = std::move(command), workspace = std::move(workspace)](Reply& reply) {
        runAndReply(state, command, reply, workspace);
    };
}

Operations labelOperations() {
    return {{"label", label},     {"select", selectOperation},
            {"relabel", relabel}, {"merge", merge},
            {"undo", undo},       {"redo", redo},
            {"goto", goTo},       {"pick", pickOperation},
            {"render", render}};
}

}  // namespace stipple
