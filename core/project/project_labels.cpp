#include "core/project/project_labels.h"

#include <algorithm>
#include <atomic>

#include "core/base/parallel.h"
#include "core/store/failures.h"
#include "core/store/store.h"

namespace stipple {

RecordNumbering::RecordNumbering(const std::vector<Scan>& scans) : starts_{0} {
    for (const Scan& scan : scans) starts_.push_back(starts_.back() + scan.records);
}

std::uint64_t RecordNumbering::numberOf(PointId point) const {
    if (point.scan >= starts_.size() - 1 || point.index >= starts_[point.scan + 1] - starts_[point.scan]) {
        fail("there is no point {} in scan {}", point.index, point.scan);
    }
    return starts_[point.scan] + point.index;
}

ProjectLabels::ProjectLabels(const Project& project)
    : file_(Project::storeFile(project.folder())),
      forest_(project.forest()),
      store_(project.store().frozenReader()),
      numbering_(project.info().scans),
      mostRecords_(project.budgets().exportRecords) {
    project.requireComplete();
}

void ProjectLabels::read(PointId first, std::span<Label> labels) {
    while (!labels.empty()) {
        const std::uint64_t number = numbering_.numberOf(first);
        if (number < gatheredStart_ || number >= gatheredStart_ + gathered_.size()) gatherFrom(first);
        const std::size_t count = std::min(labels.size(), gatheredStart_ + gathered_.size() - number);
        std::copy_n(&gathered_[number - gatheredStart_], count, labels.begin());
        labels = labels.subspan(count);
        first.index += count;
    }
}

/// Gathers to the end of the segments that hold `first`'s scan, as far as the budget goes.
void ProjectLabels::gatherFrom(PointId first) {
    std::vector<NodeId> blocks;
    std::uint32_t lastScan = first.scan;
    for (std::uint32_t number = 0; number < forest_->segments.size(); ++number) {
        const Segment& segment = *forest_->segments[number];
        if (first.scan < segment.header.firstScan || first.scan > segment.header.lastScan) continue;
        lastScan = segment.header.lastScan;
        for (std::uint32_t place = 0; place < segment.blocks(); ++place)
            blocks.push_back(makeNodeId(number, place));
    }
    const std::uint64_t start = numbering_.numberOf(first);
    gathered_ = {};
    const std::span<Label> gathered =
        buffer_.take(std::min<std::uint64_t>(mostRecords_, numbering_.start(lastScan + 1) - start));

    std::atomic<std::size_t> filled = 0;
    parallelFor(blocks.size(), [&](std::size_t place) {
        const NodeLabels labels = store_->labels(*forest_, blocks[place]);
        const std::vector<std::uint32_t> indices = store_->indices(blocks[place]);
        if (indices.size() != labels.labels.size())
            throw Damaged(file_, fmt::format("the labels of node {} do not fit its records", blocks[place]));
        std::size_t count = 0;
        for (const ScanRun& run : labels.runs) {
            // Unsigned, a record before the start wraps round to beyond the end.
            const std::uint64_t scanOffset = numbering_.start(run.scan) - start;
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                const std::uint64_t offset = scanOffset + indices[slot];
                if (offset >= gathered.size()) continue;
                gathered[offset] = labels.labels[slot];
                ++count;
            }
        }
        filled += count;
    });
    if (filled != gathered.size()) throw Damaged(file_, fmt::format("it does not cover scan {}", first.scan));
    gathered_ = gathered;
    gatheredStart_ = start;
}

}  // namespace stipple
