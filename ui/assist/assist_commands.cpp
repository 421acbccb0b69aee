#include "ui/assist/assist_commands.h"
#include "ui/assist/stack_dialog.h"
#include "ui/view/cloud_view.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// The key previews, and the same key again applies.
void bindAssist(Workbench& workbench, const QString& id, const QString& title,
                const std::function<Assist(const SessionState&)>& assistFor) {
    workbench.bind(id, {[&workbench, title, assistFor] {
                       Assistant& assistant = workbench.view().tools().assistant();
                       if (assistant.title() == title) {
                           assistant.apply();
                       } else {
                           assistant.begin(title, assistFor(workbench.session().state()));
                       }
                   }});
}

void openStack(Workbench& workbench) {
    Assistant& assistant = workbench.view().tools().assistant();
    if (assistant.title() != objectTitle) {
        Q_EMIT workbench.session().noted("Click an object with the object tool first");
        return;
    }
    const auto stack = std::make_shared<std::optional<ObjectStack>>();
    const auto keep = [&assistant, stack] {
        assistant.refine([stack](Draft& draft, const Project&, const Play&, Progress&) {
            draft.found.points = (*stack)->selection();
        });
    };
    assistant.refine([stack](Draft& draft, const Project& project, const Play& play,
                             Progress& progress) { stack->emplace(project, play, draft.found, progress); },
                     [&workbench, stack, keep] { showStack(workbench, {stack, &**stack}, keep); });
}

}  // namespace

void bindAssistCommands(Workbench& workbench) {
    bindAssist(workbench, "assist.ground", "Ground", [](const SessionState&) { return assist::Ground{}; });
    bindAssist(workbench, "assist.propagate", "Propagate",
               [](const SessionState& state) { return assist::Propagate{{state.scans.current()}, true}; });
    bindAssist(workbench, "assist.fill", "Fill", [](const SessionState&) { return assist::Fill{}; });
    bindAssist(workbench, "assist.instances", "Instances",
               [](const SessionState& state) { return assist::Instances{classOf(state.rule.target)}; });
    workbench.bindTool(connectedTool);
    workbench.bind("assist.stack", {[&workbench] { openStack(workbench); }});
    workbench.bindSwitch("assist.without-ground",
                         [](auto& state) -> auto& { return state.workspace.play.withoutGround; });
}

}  // namespace stipple::ui
