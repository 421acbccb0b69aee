#include "core/select/depth_map.h"

#include <algorithm>
#include <atomic>

#include "core/select/screen_region.h"

namespace stipple {

DepthMap::DepthMap(const PixelRect& rect)
    : rect_(rect), depths_(static_cast<std::size_t>(rect.width()) * rect.height(), empty) {}

void DepthMap::draw(const Project& project, const Projection& projection, const Play& play,
                    Progress& progress) {
    const Outline outline =
        Outline::rectangle({1.0 * rect_.left, 1.0 * rect_.top}, {1.0 * rect_.right, 1.0 * rect_.bottom});
    const PointQuery query =
        queryInPlay(project, play,
                    std::make_shared<const ScreenRegion>(
                        projection, ScreenMask(outline, projection.width, projection.height)));
    progress.begin("Finding the visible surface", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        const NodeGeometry& geometry = node.geometry();
        for (const std::uint32_t slot : members) {
            const Vec3 point = geometry.position(slot);
            const auto depth = static_cast<float>(projection.depth.at(point));
            const auto [column, row] = rect_.nearestTo(projection.pixelOf(point));
            const std::atomic_ref nearest(at(column, row));
            for (float seen = nearest.load(); depth < seen && !nearest.compare_exchange_weak(seen, depth);) {
            }
        }
    });
}

/// A minimum over a window, by doubling, first along rows and then along columns. Values that wrap round from
/// the next row land only in the right margin, where no square starts.
void DepthMap::spread(int reach) {
    for (const std::size_t stride : {std::size_t{1}, static_cast<std::size_t>(rect_.width())}) {
        for (int covered = reach_ + 1; covered <= reach;) {
            const int shift = std::min(covered, reach + 1 - covered);
            for (std::size_t pixel = 0; pixel + shift * stride < depths_.size(); ++pixel)
                depths_[pixel] = std::min(depths_[pixel], depths_[pixel + shift * stride]);
            covered += shift;
        }
    }
    reach_ = reach;
}

float DepthMap::coverAt(int column, int row) const {
    const std::size_t here = offsetOf(column, row);
    const std::size_t above = offsetOf(column, row - reach_);
    return std::max({depths_[here], depths_[here - reach_], depths_[above], depths_[above - reach_]});
}

}  // namespace stipple
