#include "ui/session/scenery.h"

#include "core/cameras/point_colours.h"
#include "core/raster/ray_sketch.h"
#include "core/rays/array_files.h"
#include "core/rays/mesh_file.h"
#include "core/rays/mesh_region.h"
#include "ui/kit/text.h"
#include "ui/session/camera_moves.h"
#include "ui/session/cameras.h"
#include "ui/session/edits.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

QString hitsText(std::size_t rays, std::size_t hits, const char* what) {
    if (hits == 0) return QString("Every ray misses the %1").arg(what);
    return QString("%1 of %2 hit the %3")
        .arg(countText(hits, "ray"), QLocale().toString(qulonglong{rays}), what);
}

std::shared_ptr<const MeshTracer> tracerOf(const Mesh& mesh, const Placement& placement) {
    return std::make_shared<const MeshTracer>(mesh, placement.poseFor(mesh));
}

}  // namespace

Scenery::Scenery(Session& session) : session_(session) {
    connect(&session, &Session::stateChanged, this, &Scenery::followVoxels);
    connect(&session, &Session::projectChanged, this, &Scenery::followVoxels);
}

Props Scenery::props() const {
    Props props = props_;
    props.litPoints = session_.state().litPoints;
    for (const auto& mesh : meshes_) props.meshes.push_back(mesh->placed);
    return props;
}

VoxelOptions Scenery::voxelOptions() const {
    const SessionState& state = session_.state();
    return {state.voxelSize, state.workspace.display.base, props_.imageColours};
}

void Scenery::followVoxels() {
    if (!session_.state().showVoxels) {
        voxelInputs_ = {};
        if (std::exchange(props_.voxels, nullptr)) Q_EMIT changed();
        return;
    }
    const VoxelCache::Inputs inputs{session_.project()->counts(), session_.state().workspace.play,
                                    voxelOptions()};
    if (voxelising_ || std::exchange(voxelInputs_, inputs) == inputs) return;
    voxelising_ = true;
    const auto work = [this, inputs, project = session_.project()](Progress& progress) {
        return [this, grid = std::make_shared<const VoxelGrid>(
                          voxelise(*project, inputs.play, inputs.options, progress))] {
            voxelising_ = false;
            props_.voxels = grid;
            Q_EMIT changed();
        };
    };
    session_.jobs().run(Lane::Queries, "Voxels", work, [this] {
        const bool failed = std::exchange(voxelising_, false);
        if (failed) session_.change([](SessionState& state) { state.showVoxels = false; });
        followVoxels();
    });
}

void Scenery::colourFromImages() {
    const auto work = [this, project = session_.project(),
                       play = session_.state().workspace.play](Progress& progress) {
        return [this, colours = std::make_shared<const PointColours>(*project, CameraRig(project->info()),
                                                                     play, progress)] {
            props_.imageColours = colours;
            session_.change([](SessionState& state) {
                state.workspace.display.base = {.column = column::rgb, .fitted = true};
            });
            Q_EMIT changed();
            Q_EMIT session_.noted(countText(colours->coloured(), "point") +
                                  " coloured. With labels off, the labelled ones show it too");
        };
    };
    session_.jobs().run(Lane::Transfers, "Colouring", work);
}

RayRequest Scenery::rayRequest() const {
    const SessionState& state = session_.state();
    RayRequest request{.sampling = state.rays.sampling};
    const auto& image = session_.cameras().image();
    switch (state.rays.source) {
        case RayChoices::Source::Shown:
            request.single = image ? image->shot.camera : session_.camera();
            break;
        case RayChoices::Source::InPlay: request.images = state.workspace.play.window; break;
        case RayChoices::Source::Frames: request.frames = state.rays.frames; break;
    }
    return request;
}

void Scenery::showRays(const RaySketch& sketch, const QString& outcome) {
    props_.rays = std::make_shared<const RaySketch>(sketch);
    Q_EMIT changed();
    Q_EMIT session_.noted(outcome);
}

void Scenery::castAtVoxels(const Path& out) {
    session_.change([](SessionState& state) { state.showVoxels = true; });
    const auto work = [this, out, project = session_.project(), request = rayRequest(),
                       options = voxelOptions(), play = session_.state().workspace.play,
                       fill = session_.state().rays.fillMisses](Progress& progress) {
        const CameraRays rays = raysFor(*project, request);
        const RayBatch batch{rays.size(), std::cref(rays)};
        const VoxelGrid grid = voxelise(*project, play, options, progress);
        const std::vector<RayBounds> bounds = castRays(grid, batch, progress);
        if (!out.empty()) writeRays(rays, bounds, fill, out);
        return std::bind_front(
            &Scenery::showRays, this, sketchRays(batch, bounds, grid),
            hitsText(rays.size(), std::ranges::count_if(bounds, &RayBounds::hit), "voxels") +
                (out.empty() ? "" : ". Exported to " + pathText(out)));
    };
    session_.jobs().runAfterEdits(Lane::Transfers, "Casting rays", work);
}

void Scenery::castAtMesh() {
    const auto work = [this, project = session_.project(), request = rayRequest(), mesh = chosen_->placed,
                       maxDistance = session_.state().rays.maxDistance](Progress& progress) {
        const CameraRays rays = raysFor(*project, request);
        const RayBatch batch{rays.size(), std::cref(rays)};
        const std::vector<Crossings> crossings = castRays(*mesh, batch, maxDistance, progress);
        return std::bind_front(
            &Scenery::showRays, this, sketchRays(batch, crossings, *mesh),
            hitsText(rays.size(), std::ranges::count_if(crossings, &Crossings::count), "mesh"));
    };
    session_.jobs().run(Lane::Transfers, "Casting rays", work);
}

void Scenery::clearRays() {
    props_.rays.reset();
    Q_EMIT changed();
}

void Scenery::loadMesh(const Path& file) {
    session_.jobs().run(Lane::Transfers, "Loading the mesh", [this, file](Progress& progress) {
        const auto mesh = std::make_shared<const Mesh>(readMesh(file, progress));
        return [this, loaded = LoadedMesh{file, mesh, {}, std::make_shared<const MeshTracer>(*mesh)}] {
            chosen_ = meshes_.emplace_back(std::make_shared<LoadedMesh>(loaded));
            Q_EMIT changed();
            flyTo(session_, loaded.placed->bounds());
            Q_EMIT session_.noted("Loaded " + countText(loaded.original->triangles.size(), "triangle"));
        };
    });
}

void Scenery::chooseMesh(std::size_t place) {
    chosen_ = meshes_.at(place);
    Q_EMIT changed();
}

// Among the edits, so that placements keep their order.
void Scenery::placeMesh(const Placement& placement) {
    chosen_->placement = placement;
    Q_EMIT changed();
    session_.jobs().run(Lane::Edits, {}, [this, placement, mesh = chosen_](Progress&) {
        return [this, mesh, placed = tracerOf(*mesh->original, placement)] {
            mesh->placed = placed;
            Q_EMIT changed();
        };
    });
}

void Scenery::labelInsideMesh() {
    session_.edits().run("Mesh", session_.state().workspace,
                         [mesh = *chosen_, rule = session_.edits().takeRule()] {
                             const auto placed = tracerOf(*mesh.original, mesh.placement);
                             return command::LabelShape{
                                 MeshShape{std::make_shared<const MeshRegion>(placed, mesh.file)}, rule};
                         });
}

void Scenery::removeMesh() {
    std::erase(meshes_, chosen_);
    chosen_ = meshes_.empty() ? nullptr : meshes_.back();
    Q_EMIT changed();
}

}  // namespace stipple::ui
