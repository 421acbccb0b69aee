#include "ui/commands/commands.h"
#include "ui/kit/banner.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

/// Each press undoes one level of what is going on, the most passing first.
void cancel(Workbench& workbench) {
    Session& session = workbench.session();
    ToolBox& tools = workbench.view().tools();
    if (tools.cancel() || session.jobs().cancelSlowEdit() || tools.dropPending()) return;
    workbench.banner().hideAdvice();
    session.change([](SessionState& state) {
        if (state.splitting) {
            state.splitting = false;
        } else if (state.selected) {
            state.select({});
        } else if (state.tool != navigateTool) {
            state.tool = navigateTool;
        } else {
            state.aimAt(makeLabel(classOf(state.rule.target)));
        }
    });
}

}  // namespace

void bindToolCommands(Workbench& workbench) {
    Session& session = workbench.session();
    ToolBox& tools = workbench.view().tools();
    workbench.bind("edit.undo",
                   {[&session] { session.edits().travel("Undo", command::Undo{.optional = true}); }});
    workbench.bind("edit.redo",
                   {[&session] { session.edits().travel("Redo", command::Redo{.optional = true}); }});

    const auto mode = [](auto& state) -> auto& { return state.rule.mode; };
    workbench.bindChoice("mode.overwrite", mode, Mode::Overwrite);
    workbench.bindChoice("mode.no-overwrite", mode, Mode::NoOverwrite);
    workbench.bindChoice("mode.update", mode, Mode::Update);
    workbench.bindChoice("mode.delete", mode, Mode::Delete);

    for (const Tool tool : {navigateTool, lassoTool, polygonTool, rectangleTool, pointTool, brushTool,
                            aboveLineTool, belowLineTool, clipTool, sectionTool, objectTool, surfaceTool})
        workbench.bindTool(tool);
    workbench.bindSwitch("tool.visible-only",
                         [](auto& state) -> auto& { return state.workspace.visibleOnly; });
    workbench.bindSwitch("tool.preview", [](auto& state) -> auto& { return state.showPreview; });
    workbench.bindChange("brush.larger", [](SessionState& state) { state.resizeBrush(1); });
    workbench.bindChange("brush.smaller", [](SessionState& state) { state.resizeBrush(-1); });
    workbench.bind("tool.confirm", {[&tools] { tools.confirm(); }});
    workbench.bind("tool.step-back", {[&tools] { tools.stepBack(); }});
    workbench.bind("tool.cancel", {[&workbench] { cancel(workbench); }});
}

}  // namespace stipple::ui
