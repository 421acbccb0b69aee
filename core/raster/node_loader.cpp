#include "core/raster/node_loader.h"

#include <algorithm>
#include <set>

#include "core/base/stopwatch.h"
#include "core/columns/normal_cache.h"
#include "core/columns/terrain.h"
#include "core/project/project.h"
#include "core/select/point_query.h"

namespace stipple {

NodeLoader::NodeLoader(const Project& project, std::function<void()> onLoaded,
                       std::function<void(const std::string&)> onError)
    : project_(project),
      onLoaded_(std::move(onLoaded)),
      onError_(std::move(onError)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

void NodeLoader::request(std::vector<NodeId> nodes, const NodeExtras& extras) {
    std::ranges::reverse(nodes);
    const std::lock_guard lock(mutex_);
    queue_ = std::move(nodes);
    extras_ = extras;
    if (!queue_.empty()) wake_.notify_one();
}

void NodeLoader::run(const std::stop_token& stop) {
    // Each report costs a frame, which takes the cores that loading needs.
    constexpr double reportEveryMs = 120;
    std::set<NodeId> unreadable;
    std::set<std::uint32_t> reportedSegments;
    bool unreported = false;
    Stopwatch sinceReport;
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return !queue_.empty(); }) && !stop.stop_requested()) {
        const NodeId node = queue_.back();
        queue_.pop_back();
        const NodeExtras extras = extras_;
        lock.unlock();
        if (!unreported) sinceReport = {};
        try {
            if (!unreadable.contains(node)) {
                const auto forest = project_.forest();
                NodeAccess access(project_, *forest, node, true);
                access.geometry();
                access.labels();
                if (extras.heights) project_.derived<Terrain>().column(access);
                if (extras.normals) project_.derived<NormalCache>().column(access);
                unreported = true;
            }
        } catch (const std::exception& error) {
            unreadable.insert(node);
            if (reportedSegments.insert(segmentOf(node)).second) onError_(error.what());
        }
        lock.lock();
        if (unreported && (queue_.empty() || sinceReport.milliseconds() > reportEveryMs)) {
            unreported = false;
            lock.unlock();
            onLoaded_();
            lock.lock();
        }
    }
}

}  // namespace stipple
