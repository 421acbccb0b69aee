#include "core/cameras/seen_points.h"

#include "core/project/project.h"
#include "core/select/shape_query.h"

namespace stipple {

Play aroundScan(const Project& project, Play play, std::uint32_t scan, std::uint32_t reach) {
    const std::int64_t scans = project.info().posed ? reach : 0;
    ScanWindow& window = play.window;
    const std::int64_t skipped = std::max<std::int64_t>(scan - scans - window.first, 0);
    const std::int64_t first = window.first + (skipped + window.stride - 1) / window.stride * window.stride;
    window.first = static_cast<std::uint32_t>(std::min<std::int64_t>(first, UINT32_MAX));
    window.last = static_cast<std::uint32_t>(std::min<std::int64_t>(window.last, scan + scans));
    return play;
}

void forEachSeen(const Project& project, const Lens& lens, const Play& play, const Progress& progress,
                 const std::function<void(NodeAccess&, const Slots&)>& visit) {
    if (play.window.first > play.window.last) return;
    for (const Camera& camera : lens.views()) {
        const Outline whole = Outline::rectangle({0, 0}, {1.0 * camera.width, 1.0 * camera.height});
        Progress silent;
        forEachMatch(project, queryShape(project, camera, play, whole, true, silent), silent,
                     [&](NodeAccess& node, const Slots& members) {
                         progress.throwIfCancelled();
                         visit(node, members);
                     });
    }
}

}  // namespace stipple
