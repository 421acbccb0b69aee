#include "core/select/scan_bounds.h"

#include "core/columns/node_access.h"

namespace stipple {

void extendScanBounds(const Project& project, const Forest& forest, std::size_t firstSegment,
                      std::map<std::uint32_t, Box>& bounds, const Progress& progress) {
    std::vector<NodeId> waiting = forest.roots();
    std::erase_if(waiting, [&](NodeId root) { return segmentOf(root) < firstSegment; });
    while (!waiting.empty()) {
        progress.throwIfCancelled();
        NodeAccess access(project, forest, waiting.back(), false);
        waiting.pop_back();
        const Node& node = access.node();
        if (node.firstScan == node.lastScan) {
            bounds[node.firstScan].extend(node.bounds);
            continue;
        }
        forest.forEachChild(access.id(), [&](NodeId child) { waiting.push_back(child); });
        if (node.points == 0) continue;
        for (const ScanRun& run : access.labels().runs) {
            Box& box = bounds[run.scan];
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot)
                box.extend(access.geometry().position(slot));
        }
    }
}

}  // namespace stipple
