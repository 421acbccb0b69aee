#include "core/raster/node_loader.h"

#include <algorithm>
#include <map>

#include "core/base/stopwatch.h"
#include "core/project/project.h"
#include "core/store/node_cache.h"

namespace stipple {
namespace {

/// Columns are built a segment at a time, so the segment with the most points in view goes first.
void sortBySegment(std::vector<NodeId>& nodes, const Forest& forest) {
    std::map<std::uint32_t, std::uint64_t> points;
    for (const NodeId node : nodes) points[segmentOf(node)] += forest.node(node).points;
    std::ranges::stable_sort(nodes, std::greater(), [&](NodeId node) {
        return std::pair(points[segmentOf(node)], segmentOf(node));
    });
}

}  // namespace

NodeLoader::NodeLoader(const Project& project, std::function<void()> onLoaded,
                       std::function<void(const std::string&)> onError)
    : project_(project),
      onLoaded_(std::move(onLoaded)),
      onError_(std::move(onError)),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

NodeLoader::~NodeLoader() {
    thread_.request_stop();
    const std::lock_guard lock(mutex_);
    progress_->cancel();
    wake_.notify_one();
}

void NodeLoader::request(std::vector<NodeId> nodes, ColumnList columns) {
    std::vector<Task> queue;
    queue.reserve(2 * nodes.size());
    for (const NodeId node : nodes) queue.push_back({node, false});
    if (std::ranges::any_of(columns, [](const auto& column) {
            return column->recipe().keeping != ColumnRecipe::Keeping::Memory;
        }))
        sortBySegment(nodes, *project_.forest());
    for (const NodeId node : nodes) queue.push_back({node, true});
    std::ranges::reverse(queue);

    const std::lock_guard lock(mutex_);
    const auto dropped = [&](const auto& column) {
        return column->recipe().inBatch && std::ranges::count(columns, column) == 0;
    };
    if (std::ranges::any_of(columns_, dropped))
        std::exchange(progress_, std::make_shared<Progress>())->cancel();
    queue_ = std::move(queue);
    columns_ = std::move(columns);
    if (!queue_.empty()) wake_.notify_one();
}

bool NodeLoader::load(const Task& task, const ColumnList& columns, const Progress& progress) {
    if (unreadable_.contains(task.node)) return false;
    const NodeCache& cache = project_.nodes();
    if (!task.withColumns && cache.residentGeometry(task.node) && cache.residentLabels(task.node))
        return false;
    const auto forest = project_.forest();
    NodeAccess node(project_, *forest, task.node, true, &progress);
    try {
        node.geometry();
        node.labels();
    } catch (const std::exception& error) {
        unreadable_.insert(task.node);
        if (reportedSegments_.insert(segmentOf(task.node)).second) onError_(error.what());
        return false;
    }
    if (!task.withColumns) return true;

    std::erase_if(failedColumns_, [&](std::uint32_t serial) {
        return std::ranges::count(columns, serial, &Column::serial) == 0;
    });
    bool gained = false;
    for (const auto& column : columns) {
        if (failedColumns_.contains(column->serial()) || column->resident(task.node)) continue;
        try {
            column->of(node);
            gained = true;
        } catch (const Cancelled&) {
            return false;
        } catch (const std::exception& error) {
            failedColumns_.insert(column->serial());
            onError_(error.what());
        }
    }
    // Another thread may have loaded the node since the plan, which is then out of date all the same.
    return gained || failedColumns_.empty();
}

void NodeLoader::run(const std::stop_token& stop) {
    // Each report costs a frame, which takes the cores that loading needs.
    constexpr double reportEveryMs = 120;
    bool unreported = false;
    Stopwatch sinceReport;
    std::unique_lock lock(mutex_);
    while (true) {
        // Not the wait that takes the token, which can hang with MinGW's GCC 12.
        wake_.wait(lock, [&] { return !queue_.empty() || stop.stop_requested(); });
        if (stop.stop_requested()) return;
        const Task task = queue_.back();
        queue_.pop_back();
        const ColumnList columns = columns_;
        const auto progress = progress_;
        lock.unlock();
        if (!unreported) sinceReport = {};
        unreported |= load(task, columns, *progress);
        lock.lock();
        // The next batch of a column may take seconds, so what is loaded is shown before it starts.
        const bool pauses = queue_.empty() || queue_.back().withColumns != task.withColumns ||
                            (task.withColumns && segmentOf(queue_.back().node) != segmentOf(task.node) &&
                             std::ranges::any_of(columns, [](const auto& column) {
                                 return column->recipe().inBatch != nullptr;
                             }));
        if (unreported && (pauses || sinceReport.milliseconds() > reportEveryMs)) {
            unreported = false;
            lock.unlock();
            onLoaded_();
            lock.lock();
        }
    }
}

}  // namespace stipple
