#include "ui/team/team_feature.h"

#include "ui/team/unit_panel.h"
#include "ui/team/work_units.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

using Role = UnitBoard::Role;

void install(Workbench& workbench) {
    auto* units = new WorkUnits(workbench);
    const auto is = [units](Role role) { return units->board().role == role; };
    const auto bind = [&](const char* id, const std::function<void()>& run,
                          const std::function<bool()>& applies) {
        workbench.bind(id, {run});
        workbench.commands().showOnlyIf(id, applies);
    };
    const auto alone = [is] { return is(Role::Alone); };
    const auto lead = [is] { return is(Role::Lead); };
    const auto labeller = [is] { return is(Role::Labeller); };
    const auto whole = [is] { return !is(Role::Labeller); };
    const auto divided = [units, whole] { return whole() && !units->board().units.empty(); };
    bind("units.divide", [units] { units->askToDivide(); }, alone);
    workbench.bind("units.next", {[units] { units->step(1); }});
    bind("units.previous", [units] { units->step(-1); }, divided);
    bind(
        "units.finish", [units] { units->finish(); },
        [units, is] { return !is(Role::Lead) && !units->board().units.empty(); });
    bind("units.approve", [units] { units->approve(); }, divided);
    bind("units.return", [units] { units->askToReturn(); }, divided);
    bind("team.plan", [units] { units->askToPlan(); }, whole);
    bind("team.collect", [units] { units->collectWaiting(); }, lead);
    bind("team.collect-file", [units] { units->askToCollect(); }, lead);
    bind("team.assign", [units] { units->askToAssign(); }, lead);
    bind("team.release", [units] { units->askToRelease(); }, [alone] { return !alone(); });
    bind("team.hand-in-to", [units] { units->askToHandIn(); }, labeller);
    bind("team.report", [units] { units->askToReport(); }, lead);
    bind("team.relink", [units] { units->askToRelink(); }, [alone] { return !alone(); });
    workbench.addPanel("units", "Units", makeUnitPanel(workbench, *units), PanelPlace::Away);
}

}  // namespace

Feature teamFeature() {
    return {{{"Team",
              {{"panel.units", "Units panel"},
               {"units.divide", "Divide into work units…"},
               {"units.next", "Next work unit", "Ctrl+N"},
               {"units.previous", "Previous work unit", "Ctrl+Shift+N"},
               {"units.finish", "Finish the unit: mark it done, or hand it in", "Ctrl+Return"},
               {"units.approve", "Approve the unit"},
               {"units.return", "Return the unit with its remarks…"}}},
             {"Team",
              {{"team.take", "Take a unit of a job…", "", "open"},
               {"team.hand-in-to", "Hand in to another folder…"},
               {"team.release", "Release the unit…"}}},
             {"Team",
              {{"team.plan", "Plan a job for several people…"},
               {"team.collect", "Collect what is handed in"},
               {"team.collect-file", "Collect one file…"},
               {"team.assign", "Assign the unit…"},
               {"team.report", "Save the report of the job…"},
               {"team.relink", "Find the job's folder…"}}}},
            install};
}

}  // namespace stipple::ui
