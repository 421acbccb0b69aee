// The JSON that the window keeps: its state and its last export in a project, and the user's keys.

#include <stdexcept>

#include "core/project/importer.h"
#include "tests/fuzz/targets.h"
#include "tests/support/clouds.h"
#include "ui/actions/keymap.h"
#include "ui/dialogs/export_request.h"
#include "ui/kit/text.h"
#include "ui/session/saved_state.h"

namespace stipple::test {
namespace {

FuzzCase stateCase(const std::shared_ptr<Project>& project) {
    ui::SessionState state = ui::restoreState(*project, "");
    state.autoFit = false;
    state.workspace.play.clip = Box{{0, 0, 0}, {1, 2, infinity}};
    state.workspace.play.section = Section{{0, 0, 0}, {1, 1, 0}};
    state.workspace.play.fields["intensity"] = {0, 1};
    state.workspace.play.states.set({10, 2}, PointState::Hide);
    return {ui::toJson(state), [project](std::string_view saved) {
                const ui::SessionState restored = ui::restoreState(*project, std::string(saved));
                // The window uses these unchecked.
                if (restored.scans.window().last >= project->info().scans.size() ||
                    restored.scans.window().stride == 0 ||
                    errorOf([&] { projectionOf(requireCamera(restored.workspace.camera)); }) != "no error")
                    throw std::logic_error(ui::toJson(restored));
            }};
}

FuzzCases windowCases(const Path& folder) {
    Random random(1);
    randomDrive(random, {}, 3, 20).writeSequence(folder / "drive");
    Progress progress;
    Importer importer(folder / "drive", folder / "project", {}, progress, tinyBudgets);
    importer.run(progress);
    const std::shared_ptr<Project> project = importer.project();

    ui::rememberExport(*project, {"out", {.format = "ply", .scans = {{0, 1}}, .onlyClasses = {10, 40}}});
    const FuzzCase request{project->setting("export").value_or(""), [project](std::string_view saved) {
                               project->setSetting("export", std::string(saved));
                               ui::lastExport(*project);
                           }};
    const Path keys = folder / "keys.json";
    writeFile(keys, R"({"tool.lasso": ["Ctrl+L", "F7"], "edit.undo": []})");
    return {stateCase(project), request,
            fileCase(keys, [keys] { ui::Keymap(ui::standardActions(), ui::pathText(keys)).load(); })};
}

}  // namespace

FuzzTargets windowFuzzTargets() {
    return {{"window", windowCases}};
}

}  // namespace stipple::test
