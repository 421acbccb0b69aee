#include "core/raster/image_maps.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/session/cameras.h"
#include "ui/session/scenery.h"

namespace stipple::ui {

void bindCameraCommands(Workbench& workbench) {
    Session& session = workbench.session();
    Cameras& cameras = session.cameras();
    const auto any = [&cameras] { return !cameras.names().empty(); };
    workbench.bindChange("panel.camera",
                         [&cameras](SessionState& state) { state.showCamera = !cameras.shown(); });
    workbench.bindSwitch("camera.points", [](auto& state) -> auto& { return state.pointsOnImage; });
    workbench.bind("camera.next", {.run = [&cameras] { cameras.chooseNext(); }, .enabled = any});
    workbench.bind("camera.look-through",
                   {.run = [&cameras] { cameras.toggleLookingThrough(); }, .enabled = any});
    workbench.bind("camera.earlier", {[&cameras] { cameras.browse(-1); }});
    workbench.bind("camera.later", {[&cameras] { cameras.browse(1); }});
    workbench.bind("camera.colour",
                   {.run = [&session] { session.scenery().colourFromImages(); }, .enabled = any});
    const auto exportThem = [&workbench, &session] {
        exportToFolder(workbench, "Export maps",
                       [play = session.state().workspace.play](const Project& project, const Path& out,
                                                               Progress& progress) {
                           return countText(
                               exportMaps(project, CameraRig(project.info()), out, {play}, progress),
                               "image");
                       });
    };
    workbench.bind("camera.export-maps", {.run = exportThem, .enabled = any});
    for (const char* id : {"camera.points", "camera.earlier", "camera.later", "camera.next",
                           "camera.look-through", "camera.colour", "camera.export-maps"})
        workbench.commands().showOnlyIf(id, any);
}

}  // namespace stipple::ui
