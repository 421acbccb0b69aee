#include "core/cameras/point_colours.h"

#include <unordered_map>
#include <utility>

#include "core/cameras/seen_points.h"
#include "core/colouring/base_colours.h"
#include "core/project/project.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// The top byte is higher for an image that is nearer in time, and 0 for none.
using Painted = std::unordered_map<NodeId, std::vector<Rgb>>;

void paint(Painted& painted, const Project& project, const Shot& shot, const Picture& image, const Play& play,
           const Progress& progress) {
    forEachSeen(project, shot.lens, play, progress, [&](NodeAccess& node, const Slots& members) {
        // An import may have added the node since.
        const auto found = painted.find(node.id());
        if (found == painted.end()) return;
        std::vector<Rgb>& column = found->second;
        column.resize(node.node().points);
        auto run = node.labels().runs.begin();
        for (const std::uint32_t slot : members) {
            while (slot >= run->range.end) ++run;
            const std::uint32_t nearness =
                255 - (std::max(run->scan, shot.scan) - std::min(run->scan, shot.scan));
            const std::optional<Pixel> pixel = shot.lens.pixelOf(node.geometry().position(slot));
            if (nearness <= column[slot] >> 24 || !pixel) continue;
            const std::size_t place =
                static_cast<std::size_t>(pixel->y) * image.width + static_cast<std::size_t>(pixel->x);
            column[slot] = nearness << 24 | (image.pixels[place] & 0xffffff);
        }
    });
}

}  // namespace

PointColours::PointColours(const Project& project, const CameraRig& rig, const Play& play,
                           Progress& progress) {
    const std::vector<NodeId> nodes = queryInPlay(project, play).nodes;
    const auto forest = project.forest();
    std::uint64_t points = 0;
    Painted painted;
    for (const NodeId node : nodes) {
        points += forest->node(node).points;
        painted[node];
    }
    if (points > mostPoints)
        fail("this would colour more than {} points at once; put fewer scans in play", mostPoints);

    const ScanWindow& window = play.window;
    const std::vector<Shot> shots = rig.shots({window.first - std::min(window.first, reach),
                                               window.last + std::min(UINT32_MAX - window.last, reach)},
                                              "");
    progress.begin("Colouring points", shots.size());
    for (const Shot& shot : shots) {
        const Picture image = shot.recorded();
        // The image's own scan goes by itself first: the trail that a moving car leaves in the others would
        // hide the car.
        for (const std::uint32_t scans : {0U, reach})
            paint(painted, project, shot, image, aroundScan(project, play, shot.scan, scans), progress);
        progress.advance(1);
    }
    column_ = std::make_shared<const Column>(
        project, ColumnRecipe{.name = "image colours",
                              .keeping = ColumnRecipe::Keeping::Scratch,
                              .ofNode = [](NodeAccess& node, const Slots*) {
                                  return ColumnValues(std::vector<Rgb>(node.node().points));
                              }});
    for (auto& [node, colours] : painted) {
        coloured_ += colours.size() - std::ranges::count(colours, 0);
        if (!colours.empty()) column_->put(*forest, node, ColumnValues(std::move(colours)));
    }
}

ColourFeed PointColours::inRecordOrder(const Project& project) const {
    return [this, &project, scan = UINT32_MAX, colours = std::vector<Rgb>()](PointId point) mutable {
        if (std::exchange(scan, point.scan) == point.scan) return colours[point.index];
        colours.assign(project.info().scans[scan].records, unseenColour);
        Progress silent;
        forEachMatch(project, queryInPlay(project, {.window = {scan, scan}}), silent,
                     [&](NodeAccess& node, const Slots& members) {
                         const Column::Values values = column_->of(node);
                         const std::span<const Rgb> seen = values->as<Rgb>();
                         const std::vector<std::uint32_t> indices =
                             project.store().reader().indices(node.id());
                         for (const std::uint32_t slot : members) {
                             if (seen[slot] != 0) colours.at(indices.at(slot)) = seen[slot] & 0xffffff;
                         }
                     });
        return colours[point.index];
    };
}

}  // namespace stipple
