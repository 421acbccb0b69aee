#include "core/view/navigation.h"
#include "ui/commands/commands.h"
#include "ui/session/camera_moves.h"
#include "ui/view/cloud_view.h"

namespace stipple::ui {
namespace {

void bindCamera(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("view.fit", {[&session] { fitView(session); }});
    for (const auto& [id, view] : {std::pair{"view.top", StandardView::Top},
                                   {"view.front", StandardView::Front},
                                   {"view.side", StandardView::Side}}) {
        workbench.bind(id, {[&session, view] { session.moveCamera(lookFrom(session.camera(), view)); }});
    }
    workbench.bind(
        "view.orthographic",
        {[&session] { session.moveCamera(withProjection(session.camera(), !session.camera().orthographic)); },
         [&session] { return session.camera().orthographic; }});
}

void bindDisplay(Workbench& workbench) {
    workbench.bindSwitch("display.labels",
                         [](auto& state) -> auto& { return state.workspace.display.labels; });
    workbench.bindSwitch("display.missed",
                         [](auto& state) -> auto& { return state.workspace.display.missed; });
    workbench.bindSwitch("display.eye-dome",
                         [](auto& state) -> auto& { return state.workspace.display.eyeDome; });
    workbench.bindSwitch("display.lit", [](auto& state) -> auto& { return state.litPoints; });
    workbench.bindSwitch("display.trajectory", [](auto& state) -> auto& { return state.showTrajectory; });
    workbench.bindSwitch("display.instances",
                         [](auto& state) -> auto& { return state.workspace.display.byInstance; });
    workbench.bindSwitch("display.colour-blind",
                         [](auto& state) -> auto& { return state.workspace.display.colourBlind; });
    workbench.bindSwitch("view.insets", [](auto& state) -> auto& { return state.showInsets; });
    CloudView& view = workbench.view();
    workbench.bind("display.performance", {[&view] { view.showPerformance(!view.showsPerformance()); },
                                           [&view] { return view.showsPerformance(); }});
    for (const auto& [id, step] : {std::pair{"display.larger", 1}, {"display.smaller", -1}}) {
        workbench.bindChange(id, [step](SessionState& state) {
            int& size = state.workspace.display.pointSize;
            size = std::clamp(size + step, 1, largestPointSize);
        });
    }
}

}  // namespace

void bindViewCommands(Workbench& workbench) {
    bindCamera(workbench);
    bindDisplay(workbench);
}

}  // namespace stipple::ui
