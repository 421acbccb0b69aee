#include <nlohmann/json.hpp>

#include "core/cameras/camera_rig.h"
#include "core/cameras/point_colours.h"
#include "core/project/project.h"
#include "core/raster/ray_sketch.h"
#include "core/rays/mesh_file.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

constexpr std::size_t mostRaysInALine = 1'000'000;
constexpr std::size_t mostMeshes = 100;

RayBatch readRays(Fields& fields) {
    std::vector<Vec3> origins = fields["origins"].vec3s(mostRaysInALine);
    std::vector<Vec3> directions = fields["directions"].vec3s(mostRaysInALine);
    if (origins.size() != directions.size())
        fail("there are {} `origins` but {} `directions`", origins.size(), directions.size());
    for (std::size_t ray = 0; ray < directions.size(); ++ray) {
        // Rounded digits are forgiven.
        if (!(std::abs(directions[ray].norm() - 1) < 0.01))
            fail("`directions[{}]` must be of unit length", ray);
        if (!(origins[ray].norm() < 1e39)) fail("`origins[{}]` must lie within 1e39 of the origin", ray);
        directions[ray] = normalised(directions[ray]);
    }
    return {origins.size(), [origins = std::move(origins), directions = std::move(directions)](
                                std::size_t ray) { return Ray{origins[ray], directions[ray]}; }};
}

bool readSwitch(Fields& fields, const std::string& name) {
    const auto field = fields.optional(name);
    return field && field->boolean();
}

Work rays(ScriptState& state, Fields& fields) {
    return [&state, batch = readRays(fields), size = fields["voxel"].number(),
            fill = readSwitch(fields, "fill_misses"), draw = readSwitch(fields, "draw")](Reply& reply) {
        const std::shared_ptr<const VoxelGrid> grid = state.voxels(size);
        const std::vector<RayBounds> bounds = castRays(*grid, batch, state.progress);
        // JSON writes infinity as null.
        const RayBounds missed = fill ? boundsForMisses(bounds) : RayBounds();
        Reply::array_t near, far, hit;
        for (const RayBounds& one : bounds) {
            near.emplace_back((one.hit() ? one : missed).near);
            far.emplace_back((one.hit() ? one : missed).far);
            if (fill) hit.emplace_back(one.hit());
        }
        reply["near"] = std::move(near);
        reply["far"] = std::move(far);
        if (fill) reply["hit"] = std::move(hit);
        if (draw) state.props.rays = std::make_shared<const RaySketch>(sketchRays(batch, bounds, *grid));
    };
}

Work intersect(ScriptState& state, Fields& fields) {
    const auto limit = fields.optional("max_distance");
    if (limit && limit->number() < 0) limit->reject("0 or more");
    return [&state, batch = readRays(fields), maxDistance = limit ? limit->number() : infinity,
            draw = readSwitch(fields, "draw"), mesh = readPlacedMesh(fields, state.progress)](Reply& reply) {
        const std::vector<Crossings> crossings = castRays(*mesh, batch, maxDistance, state.progress);
        Reply::array_t counts, nearest;
        for (const Crossings& one : crossings) {
            counts.emplace_back(one.count);
            nearest.emplace_back(one.distance);
        }
        reply["hits"] = std::move(counts);
        reply["nearest"] = std::move(nearest);
        if (draw) state.props.rays = std::make_shared<const RaySketch>(sketchRays(batch, crossings, *mesh));
    };
}

/// Replaces all that `render` shows besides the points.
Work scene(ScriptState& state, Fields& fields) {
    Props props{.litPoints = readSwitch(fields, "lit")};
    if (const auto meshes = fields.optional("meshes")) {
        for (const Argument& item : meshes->list(0, mostMeshes)) {
            Fields mesh(item);
            props.meshes.push_back(readPlacedMesh(mesh, state.progress));
            mesh.finish();
        }
    }
    const auto voxel = fields.optional("voxel");
    const std::optional<double> size = voxel ? std::optional(voxel->number()) : std::nullopt;
    if (size) checkVoxelSize(*size);
    return [&state, props, size, fromImages = readSwitch(fields, "image_colours")](Reply&) mutable {
        if (fromImages) {
            props.imageColours = std::make_shared<const PointColours>(
                state.project, CameraRig(state.project.info()), state.workspace.play, state.progress);
            state.workspace.display.base = {column::rgb};
        }
        state.props = props;
        state.shownVoxelSize = size;
    };
}

}  // namespace

std::shared_ptr<const VoxelGrid> ScriptState::voxels(double size) {
    const VoxelOptions options{
        .size = size, .colouring = workspace.display.base, .imageColours = props.imageColours};
    return voxelCache.of(project, workspace.play, options, progress);
}

Operations rayOperations() {
    return {{"rays", rays}, {"intersect", intersect}, {"scene", scene}};
}

}  // namespace stipple
