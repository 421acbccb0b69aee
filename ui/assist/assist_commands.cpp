#include "ui/assist/assist_commands.h"
#include "core/assist/ground.h"
#include "core/assist/propagate.h"
#include "core/assist/tidy.h"
#include "ui/assist/stack_dialog.h"
#include "ui/view/cloud_view.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// The key previews, and the same key again applies.
void bindAssist(Workbench& workbench, const QString& id, const QString& title,
                const std::function<Assistant::Step(const SessionState&)>& stepFor) {
    workbench.bind(id, {[&workbench, title, stepFor] {
                       Assistant& assistant = workbench.view().tools().assistant();
                       if (assistant.title() == title) {
                           assistant.apply();
                       } else {
                           assistant.begin(title, stepFor(workbench.session().state()));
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
    bindAssist(workbench, "assist.ground", "Ground", [](const SessionState&) {
        return [](Draft& draft, const Project& project, const Play& play, Progress& progress) {
            draft.found.points = select(project, queryGround(project, play), progress);
        };
    });
    bindAssist(workbench, "assist.propagate", "Propagate", [](const SessionState& state) {
        return [scan = state.scans.current()](Draft& draft, const Project& project, const Play& play,
                                              Progress& progress) {
            if (scansIn(project, play.window).size() < 2)
                fail("put the scans that are to get the labels in play too");
            draft.proposal = propagate(project, play, {scan}, progress);
        };
    });
    bindAssist(workbench, "assist.fill", "Fill", [](const SessionState&) {
        return [](Draft& draft, const Project& project, const Play& play, Progress& progress) {
            draft.proposal = fillSpecks(project, play, progress);
            draft.mode = Mode::NoOverwrite;
        };
    });
    bindAssist(workbench, "assist.instances", "Instances", [](const SessionState& state) {
        return [classId = classOf(state.rule.target)](Draft& draft, const Project& project, const Play& play,
                                                      Progress& progress) {
            draft.proposal = splitIntoInstances(project, play, classId, usualInstanceGap, progress);
            draft.mode = Mode::Update;
        };
    });
    workbench.bind("assist.stack", {[&workbench] { openStack(workbench); }});
    workbench.bindSwitch("assist.without-ground",
                         [](auto& state) -> auto& { return state.workspace.play.withoutGround; });
    workbench.bindChoice(
        "base.above-ground", [](auto& state) -> auto& { return state.workspace.display.base.column; },
        column::aboveGround);
}

}  // namespace stipple::ui
