#include "core/select/shape_query.h"

#include "core/platform/files.h"
#include "core/project/project.h"
#include "core/select/pick.h"
#include "core/select/screen_region.h"
#include "core/select/visible_surface.h"
#include "core/store/node_cache.h"

namespace stipple {
namespace {

/// A stroke needs a few hundred nodes from all over the disk. Asked for together, they come in about the time
/// of the slowest, rather than one after another.
void askForGeometry(const Project& project, std::span<const NodeId> nodes) {
    if (!fitsCache(project, nodes)) return;
    const auto forest = project.forest();
    std::optional<File> file;
    for (const NodeId id : nodes) {
        if (project.nodes().residentGeometry(id)) continue;
        try {
            const Path path = geometryFile(project.geometryFolder(), segmentOf(id));
            if (!file || file->path() != path) file.emplace(path, File::Mode::Read);
        } catch (const Error&) {
            // The read itself will say what is wrong.
            return;
        }
        const Node& node = forest->node(id);
        startReading(*file, node.offset,
                     NodeGeometry::byteSize(node.points, forest->segment(id).header.hasColour != 0));
    }
}

}  // namespace

PointQuery queryShape(const Project& project, const std::optional<Camera>& viewer, const Play& play,
                      const Shape& shape, bool visibleOnly, Progress& progress) {
    if (const auto* mesh = std::get_if<MeshShape>(&shape)) return queryInPlay(project, play, mesh->inside);
    const Camera& camera = requireCamera(viewer);
    if (const auto* point = std::get_if<PointShape>(&shape)) {
        const std::optional<Hit> hit = pick(project, camera, play, *point);
        if (!hit) return {};
        return {{hit->node}, [slot = hit->slot](NodeAccess&) { return Slots{slot}; }};
    }
    const Projection projection = projectionOf(camera);
    const auto* brush = std::get_if<Brush>(&shape);
    const auto region = std::make_shared<const ScreenRegion>(
        projection, brush ? ScreenMask(*brush, camera.width, camera.height)
                          : ScreenMask(std::get<Outline>(shape), camera.width, camera.height));
    PointQuery query = queryInPlay(project, play, region);
    askForGeometry(project, query.nodes);
    if (!visibleOnly || query.nodes.empty()) return query;

    const auto surface =
        std::make_shared<const VisibleSurface>(project, projection, play, region->mask().rect(), progress);
    query.slotsIn = [surface, slotsIn = std::move(query.slotsIn)](NodeAccess& node) {
        Slots members = slotsIn(node);
        std::erase_if(members,
                      [&](std::uint32_t slot) { return surface->hides(node.geometry().position(slot)); });
        return members;
    };
    return query;
}

}  // namespace stipple
