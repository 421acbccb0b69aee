#include "core/raster/image_points.h"

#include <mutex>

#include "core/colouring/styles.h"
#include "core/project/project.h"

namespace stipple {

std::vector<SeenPoint> seenPoints(const Project& project, const View& view, const Progress& progress) {
    return seenPoints(project, view, Lens(view.camera), progress);
}

std::vector<SeenPoint> seenPoints(const Project& project, const View& view, const Lens& lens,
                                  const Progress& progress) {
    const Camera& camera = lens.ideal();
    Styles styles;
    // The base colour here is by depth, which a tint would only muddy.
    Display display = view.display;
    display.tint = 1;
    styles.update(PaletteCache().of(project.schema(), *project.counts(), view.play.states, display), display);

    std::mutex mutex;
    std::vector<SeenPoint> points;
    // For each pixel, 0 or 1 + its place in `points`.
    std::vector<std::uint32_t> places(static_cast<std::size_t>(camera.width) * camera.height);
    forEachSeen(project, lens, view.play, progress, [&](NodeAccess& node, const Slots& members) {
        const NodeGeometry& geometry = node.geometry();
        const std::vector<Label>& labels = node.labels().labels;
        const std::vector<PointState> states = markedStates(view.marks, node.id(), geometry.points());
        const std::lock_guard lock(mutex);
        for (const std::uint32_t slot : members) {
            const Vec3 position = geometry.position(slot);
            const std::optional<Pixel> pixel = lens.pixelOf(position);
            if (!pixel) continue;
            SeenPoint point{*pixel, lens.depthOf(position), labels[slot]};
            point.colour = styles.colourOf(point.label, depthColour(point.depth), states[slot], slot);
            std::uint32_t& place = places[static_cast<std::size_t>(point.pixel.y) * camera.width +
                                          static_cast<std::size_t>(point.pixel.x)];
            if (place == 0) {
                points.push_back(point);
                place = points.size();
            }
            SeenPoint& kept = points[place - 1];
            if (std::tie(point.depth, point.label) < std::tie(kept.depth, kept.label)) kept = point;
        }
    });
    std::vector<SeenPoint> inRows;
    inRows.reserve(points.size());
    for (const std::uint32_t place : places) {
        if (place != 0) inRows.push_back(points[place - 1]);
    }
    return inRows;
}

}  // namespace stipple
