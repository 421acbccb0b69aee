#include "core/rays/array_files.h"
#include "core/rays/completion.h"
#include "core/rays/mesh_tracer.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/scenery.h"

namespace stipple::ui {
namespace {

Path besideProject(const Session& session) {
    return session.project()->folder().parent_path();
}

void bindVoxels(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bindSwitch("voxels.show", [](auto& state) -> auto& { return state.showVoxels; });
    const auto exportVoxels = [&workbench, &session] {
        exportToFolder(workbench, "Export voxels",
                       [play = session.state().workspace.play, options = session.scenery().voxelOptions()](
                           const Project& project, const Path& out, Progress& progress) {
                           const VoxelGrid grid = voxelise(project, play, options, progress);
                           writeVoxels(grid, out);
                           return countText(grid.voxels().size(), "voxel");
                       });
    };
    const auto complete = [&workbench, &session] {
        exportToFolder(workbench, "Export scene completion",
                       [scans = session.state().scans.window()](const Project& project, const Path& out,
                                                                Progress& progress) {
                           return countText(exportCompletion(project, out, {scans}, progress), "scan");
                       });
    };
    workbench.bind("voxels.export", {exportVoxels});
    workbench.bind("voxels.completion", {complete});
}

void bindRays(Workbench& workbench) {
    Session& session = workbench.session();
    Scenery& scenery = session.scenery();
    const auto useFrames = [&session](const Path& file) {
        session.change([&](SessionState& state) {
            state.rays.source = RayChoices::Source::Frames;
            state.rays.frames = file;
        });
    };
    const auto exportRays = [&workbench, &session, &scenery] {
        askFolder(workbench, "Export rays", besideProject(session),
                  [&scenery](const Path& out) { scenery.castAtVoxels(out); });
    };
    workbench.bind("rays.frames", {[&workbench, &session, useFrames] {
                       askFile(workbench, "Take rays from frames", besideProject(session), "JSON (*.json)",
                               useFrames);
                   }});
    workbench.bind("rays.cast", {[&scenery] { scenery.castAtVoxels(); }});
    workbench.bind("rays.export", {exportRays});
    workbench.bindSwitch("rays.fill", [](auto& state) -> auto& { return state.rays.fillMisses; });
    workbench.bind("rays.clear", {.run = [&scenery] { scenery.clearRays(); },
                                  .enabled = [&scenery] { return scenery.props().rays != nullptr; }});
}

void bindMeshes(Workbench& workbench) {
    Session& session = workbench.session();
    Scenery& scenery = session.scenery();
    workbench.bind("mesh.load", {[&workbench, &session, &scenery] {
                       askFile(workbench, "Load a mesh", besideProject(session), "Meshes (*.obj *.stl *.ply)",
                               [&scenery](const Path& file) { scenery.loadMesh(file); });
                   }});
    const auto bindForMesh = [&](const char* id, std::function<void()> run) {
        workbench.bind(
            id, {.run = std::move(run), .enabled = [&scenery] { return scenery.chosenMesh() != nullptr; }});
    };
    bindForMesh("mesh.centre", [&session, &scenery] {
        Placement placement = scenery.chosenMesh()->placement;
        placement.shift = session.camera().target - scenery.chosenMesh()->original->bounds().centre();
        scenery.placeMesh(placement);
    });
    bindForMesh("mesh.label", [&scenery] { scenery.labelInsideMesh(); });
    bindForMesh("mesh.intersect", [&scenery] { scenery.castAtMesh(); });
    bindForMesh("mesh.remove", [&scenery] { scenery.removeMesh(); });
}

}  // namespace

void exportToFolder(Workbench& workbench, const QString& title, const FolderExport& write) {
    Session& session = workbench.session();
    askFolder(workbench, title, besideProject(session), [&session, title, write](const Path& out) {
        session.jobs().runAfterEdits(Lane::Transfers, title, [&session, write, out](Progress& progress) {
            return [&session, out, what = write(*session.project(), out, progress)] {
                Q_EMIT session.noted("Exported " + what + " to " + pathText(out));
            };
        });
    });
}

void bindRayCommands(Workbench& workbench) {
    bindVoxels(workbench);
    bindRays(workbench);
    bindMeshes(workbench);
}

}  // namespace stipple::ui
