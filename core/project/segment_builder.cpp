#include "core/project/segment_builder.h"

#include <algorithm>
#include <mutex>

#include "core/base/parallel.h"
#include "core/platform/files.h"

namespace stipple {
namespace {

/// A node's records are far apart, so each is a cache miss unless it is asked for early.
constexpr std::size_t prefetchDistance = 24;

/// Writes to one file go one at a time, and the kernel spins while it waits. So a thread that finds another
/// writing leaves its node behind for that one, and goes back to work.
class GeometryWriter {
public:
    explicit GeometryWriter(const File& file) : file_(file) {}

    void write(std::uint64_t offset, NodeGeometry geometry) {
        std::unique_lock lock(mutex_);
        waiting_.emplace_back(offset, std::move(geometry));
        if (std::exchange(writing_, true)) return;
        while (!waiting_.empty()) {
            const auto batch = std::exchange(waiting_, {});
            lock.unlock();
            for (const auto& [place, node] : batch) file_.write(place, node.bytes());
            startSaving(batch);
            lock.lock();
        }
        writing_ = false;
    }

private:
    using Nodes = std::vector<std::pair<std::uint64_t, NodeGeometry>>;

    /// Lets the disk work while the cores do, which leaves the sync little to wait for. The sync reports any
    /// failure.
    void startSaving(const Nodes& written) {
        constexpr std::size_t worthwhileBytes = 8 << 20;
        for (const auto& [place, node] : written) unsavedBytes_ += node.bytes().size();
        if (unsavedBytes_ < worthwhileBytes) return;
        stipple::startSaving(file_);
        unsavedBytes_ = 0;
    }

    const File& file_;
    std::mutex mutex_;
    Nodes waiting_;
    std::size_t unsavedBytes_ = 0;
    bool writing_ = false;
};

struct Gathered {
    NodeLabels labels;
    std::vector<std::uint32_t> indices;
};

std::vector<ScanRun> runsOf(std::span<const Member> members, std::span<const ScanRun> scans) {
    std::vector<ScanRun> runs;
    for (auto begin = members.begin(); begin != members.end();) {
        const ScanRun& scan = *std::ranges::upper_bound(scans, recordOf(*begin), {},
                                                        [](const ScanRun& run) { return run.range.end; });
        const auto end = std::partition_point(
            begin, members.end(), [&](Member member) { return recordOf(member) < scan.range.end; });
        runs.push_back({scan.scan,
                        {static_cast<std::uint32_t>(begin - members.begin()),
                         static_cast<std::uint32_t>(end - members.begin())}});
        begin = end;
    }
    return runs;
}

/// Visits each member's record with its slot, and gathers what the store keeps of it.
template <typename Visit>
Gathered gather(std::span<const Record> records, std::span<const ScanRun> scans,
                std::span<const Member> members, Visit visit) {
    Gathered gathered{{runsOf(members, scans), std::vector<Label>(members.size())},
                      std::vector<std::uint32_t>(members.size())};
    for (std::size_t slot = 0; slot < members.size(); ++slot) {
        const Record& ahead =
            records[recordOf(members[std::min(slot + prefetchDistance, members.size() - 1)])];
        __builtin_prefetch(&ahead);
        __builtin_prefetch(&ahead.colour);
        const Record& record = records[recordOf(members[slot])];
        gathered.labels.labels[slot] = record.label;
        gathered.indices[slot] = record.index;
        visit(slot, record);
    }
    return gathered;
}

/// Writes a node's geometry, and sets what the node says of its own points.
Gathered writeNode(std::span<const Record> records, std::span<const ScanRun> scans,
                   std::span<const Member> members, const Segment::Header& header, GeometryWriter& writer,
                   Node& node) {
    const Vec3& first = records[recordOf(members.front())].position;
    node.origin = snapToGrid(Box{first, first}, header.step).min;
    NodeGeometry geometry(node.origin, header.step, node.points, header.hasColour != 0);
    const double perUnit = 1 / header.step;
    const Vec3 gridOrigin = node.origin * perUnit;
    const std::array columns{geometry.axis(0), geometry.axis(1), geometry.axis(2)};
    std::uint16_t* const intensity = geometry.intensity();
    std::uint8_t* const colour = geometry.colour();
    Box bounds;
    Gathered gathered = gather(records, scans, members, [&](std::size_t slot, const Record& record) {
        bounds.extend(record.position);
        // Rounding before the origin is taken off gives equal points equal positions in any node.
        const Vec3 grid = record.position * perUnit;
        columns[0][slot] = static_cast<std::int32_t>(std::rint(grid.x) - gridOrigin.x);
        columns[1][slot] = static_cast<std::int32_t>(std::rint(grid.y) - gridOrigin.y);
        columns[2][slot] = static_cast<std::int32_t>(std::rint(grid.z) - gridOrigin.z);
        intensity[slot] = packIntensity(record.intensity);
        if (colour == nullptr) return;
        for (int channel = 0; channel < 3; ++channel)
            colour[3 * slot + channel] = static_cast<std::uint8_t>(record.colour >> (16 - 8 * channel));
    });
    node.bounds = snapToGrid(bounds, header.step);
    node.firstScan = gathered.labels.runs.front().scan;
    node.lastScan = gathered.labels.runs.back().scan;
    node.checksum = checksumOf(geometry.bytes());
    writer.write(node.offset, std::move(geometry));
    return gathered;
}

void includeDescendants(std::vector<Node>& nodes) {
    for (auto node = nodes.rbegin(); node != nodes.rend(); ++node) {
        if (node->points == 0) node->firstScan = UINT32_MAX;
        for (const Node& child : std::span(nodes).subspan(node->firstChild, node->children)) {
            node->bounds.extend(child.bounds);
            node->firstScan = std::min(node->firstScan, child.firstScan);
            node->lastScan = std::max(node->lastScan, child.lastScan);
        }
    }
}

/// From the 1st to the 99th percentile of a sample, so that a few stray values do not flatten the ramp.
template <typename ValueOf>
ValueRange usualRange(std::span<const Record> records, ValueOf valueOf) {
    constexpr std::size_t samples = 4093;
    std::vector<double> values;
    for (std::size_t place = 0; place < records.size(); place += records.size() / samples + 1) {
        const double value = valueOf(records[place]);
        if (!std::isnan(records[place].position.x) && std::isfinite(value)) values.push_back(value);
    }
    if (values.empty()) return {};
    std::ranges::sort(values);
    return {values[values.size() / 100], values[values.size() - 1 - values.size() / 100]};
}

Tally tallyPoints(std::span<const Record> records) {
    Tally tally;
    Label label = 0;
    std::int64_t run = 0;
    for (const Record& record : records) {
        if (record.label != label) tally.add(std::exchange(label, record.label), std::exchange(run, 0));
        run += static_cast<int>(!std::isnan(record.position.x));
    }
    tally.add(label, run);
    return tally;
}

}  // namespace

BuiltSegment SegmentBuilder::build(std::span<const Record> records, std::span<const ScanRun> scans,
                                   const Path& geometryFile) {
    Partition partition = partitioner_.partition(records, leafPoints_);
    BuiltSegment built{.geometry = File(geometryFile, File::Mode::Create),
                       .segment = std::move(partition.segment)};
    Segment::Header& header = built.segment.header;
    header.firstScan = scans.front().scan;
    header.lastScan = scans.back().scan;
    header.hasColour = hasColour_ ? 1 : 0;
    header.intensity = usualRange(records, [](const Record& record) { return record.intensity; });
    header.height = usualRange(records, [](const Record& record) { return record.position.z; });

    std::vector<Node>& nodes = built.segment.nodes;
    std::uint64_t offset = 0;
    for (Node& node : nodes)
        node.offset = std::exchange(offset, offset + NodeGeometry::byteSize(node.points, hasColour_));

    GeometryWriter writer(built.geometry);
    built.blocks.resize(partition.members.size());
    parallelFor(built.blocks.size(), [&](std::size_t place) {
        const std::span<const Member> members = partition.members[place];
        const Gathered gathered = place < nodes.size() && !members.empty()
                                      ? writeNode(records, scans, members, header, writer, nodes[place])
                                      : gather(records, scans, members, [](std::size_t, const Record&) {});
        Tally tally;
        tally.addAll(gathered.labels.labels);
        built.blocks[place] = {packIndices(gathered.indices), packLabels(gathered.labels), packTally(tally)};
    });
    includeDescendants(nodes);

    for (const ScanRun& scan : scans) built.counts[scan.scan] = {};
    parallelFor(scans.size(), [&](std::size_t place) {
        const ScanRun& scan = scans[place];
        built.counts.at(scan.scan) = tallyPoints(records.subspan(scan.range.begin, scan.range.size()));
    });
    return built;
}

}  // namespace stipple
