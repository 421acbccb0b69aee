#include "core/select/scan_records.h"

#include <atomic>

#include "core/project/project.h"
#include "core/store/failures.h"
#include "core/store/store.h"

namespace stipple {
namespace {

bool spans(const auto& holder, std::uint32_t scan) {
    return holder.firstScan <= scan && scan <= holder.lastScan;
}

std::size_t bytesOf(const std::vector<std::uint32_t>& indices) {
    return std::span(indices).size_bytes();
}

std::size_t bytesOf(const NodeLabels& labels) {
    return bytesOf(labels.labels);
}

}  // namespace

ScanRecords::ScanRecords(const Project& project)
    : project_(project),
      indices_(project.budgets().cacheBytes / 8),
      looseLabels_(project.budgets().cacheBytes / 32) {}

template <typename Value, typename Load>
std::shared_ptr<const Value> ScanRecords::cached(LruCache<Value>& cache, NodeId node, Load load) {
    std::unique_lock lock(mutex_);
    if (auto found = cache.find(node)) return found;
    lock.unlock();
    auto loaded = std::make_shared<const Value>(load());
    lock.lock();
    cache.put(node, loaded, bytesOf(*loaded));
    return loaded;
}

std::vector<NodeId> ScanRecords::nodesOf(std::uint32_t scan) const {
    requireScan(project_, scan);
    const auto forest = project_.forest();
    if (scan >= forest->indexedScans) failIn(project_.folder(), "scan {} is not imported yet", scan);
    std::vector<NodeId> nodes;
    for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
        if (!spans(forest->segments[number]->header, scan)) continue;
        std::ranges::copy_if(nodesWithPoints(*forest, number), std::back_inserter(nodes),
                             [&](NodeId node) { return spans(forest->node(node), scan); });
    }
    return nodes;
}

ScanRecords::Part ScanRecords::partOf(std::uint32_t scan, NodeId node, const NodeLabels& labels) {
    const auto run = std::ranges::find(labels.runs, scan, &ScanRun::scan);
    if (run == labels.runs.end()) return {};
    const auto all = cached(indices_, node, [&] { return project_.store().reader().indices(node); });
    if (all->size() == labels.labels.size()) {
        const auto indices = std::span(*all).subspan(run->range.begin, run->range.size());
        const std::uint32_t records = project_.info().scans[scan].records;
        if (std::ranges::all_of(indices, [records](std::uint32_t index) { return index < records; }))
            return {run->range.begin, indices, all};
    }
    throw Damaged(Project::storeFile(project_.folder()),
                  fmt::format("the labels of node {} do not fit its records", node));
}

void ScanRecords::readLabels(std::uint32_t scan, std::span<Label> records, Progress& progress) {
    std::atomic<std::size_t> filled = 0;
    const auto take = [&](NodeId node, const NodeLabels& labels) {
        const Part part = partOf(scan, node, labels);
        const Label* next = labels.labels.data() + part.firstSlot;
        for (const std::uint32_t index : part.indices) records[index] = *next++;
        filled += part.indices.size();
    };
    const std::vector<NodeId> nodes = nodesOf(scan);
    progress.begin("Reading labels", nodes.size());
    forEachNode(project_, nodes, fitsCache(project_, nodes), progress,
                [&](NodeAccess& node) { take(node.id(), node.labels()); });

    const auto forest = project_.forest();
    for (std::uint32_t number = 0; number < forest->segments.size(); ++number) {
        const Segment& segment = *forest->segments[number];
        if (!spans(segment.header, scan)) continue;
        for (auto place = segment.nodes.size(); place < segment.blocks(); ++place) {
            const NodeId block = makeNodeId(number, place);
            take(block, *cached(looseLabels_, block,
                                [&] { return project_.store().reader().labels(*forest, block); }));
        }
    }
    if (filled != records.size())
        throw Damaged(Project::storeFile(project_.folder()), fmt::format("it does not cover scan {}", scan));
}

void ScanRecords::readColumn(std::uint32_t scan, const Column& column, std::span<double> records,
                             Progress& progress) {
    std::ranges::fill(records, std::numeric_limits<double>::quiet_NaN());
    const std::vector<NodeId> nodes = nodesOf(scan);
    progress.begin("Reading a field", nodes.size());
    forEachNode(project_, nodes, fitsCache(project_, nodes), progress, [&](NodeAccess& node) {
        const Part part = partOf(scan, node.id(), node.labels());
        if (part.indices.empty()) return;
        column.of(node)->read([&](auto valueAt) {
            std::uint32_t slot = part.firstSlot;
            for (const std::uint32_t index : part.indices) records[index] = valueAt(slot++);
        });
    });
}

}  // namespace stipple
