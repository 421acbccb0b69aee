#pragma once

#include <mutex>

#include "core/columns/column.h"
#include "core/select/point_query.h"
#include "core/store/lru_cache.h"

namespace stipple {

/// One scan at a time in record order, as arrays want it. Neighbouring scans share their nodes, so it keeps
/// the indices of the last few segments. Get it by `project.derived<ScanRecords>()`. Any thread may call any
/// member.
class ScanRecords {
public:
    explicit ScanRecords(const Project& project);

    /// Those that may hold points of the scan, ascending. Throws Error for a scan that is not imported yet.
    std::vector<NodeId> nodesOf(std::uint32_t scan) const;

    struct Part {
        std::uint32_t firstSlot = 0;
        /// The record of each slot from there on.
        std::span<const std::uint32_t> indices;
        std::shared_ptr<const void> owner;
    };
    /// What a node or a loose block, whose labels are given, holds of the scan.
    Part partOf(std::uint32_t scan, NodeId node, const NodeLabels& labels);

    /// Both fill a place for each record. A column has NaN for the records that are no points.
    void readLabels(std::uint32_t scan, std::span<Label> records, Progress& progress);
    void readColumn(std::uint32_t scan, const Column& column, std::span<double> records, Progress& progress);

private:
    template <typename Value, typename Load>
    std::shared_ptr<const Value> cached(LruCache<Value>& cache, NodeId node, Load load);

    const Project& project_;
    std::mutex mutex_;
    LruCache<std::vector<std::uint32_t>> indices_;
    /// No edit changes these, and the node cache does not hold them.
    LruCache<NodeLabels> looseLabels_;
};

}  // namespace stipple
