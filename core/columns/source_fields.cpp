#include "core/columns/source_fields.h"

#include "core/base/file.h"
#include "core/base/parallel.h"
#include "core/base/process.h"
#include "core/columns/columns.h"
#include "core/platform/files.h"
#include "core/project/project.h"
#include "core/project/seal.h"
#include "core/project/source_link.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// A scan of no more records than this is read from its start in the time of a hover.
constexpr std::uint32_t mostRecordsToPass = 300'000;

/// One field of some scans in record order. Nodes gather from all over it, and one scan may be larger than
/// memory, so it lies in a temporary file.
class FieldInRecordOrder {
public:
    FieldInRecordOrder(const Source& source, const std::string& field, const Segment::Header& scans,
                       const NodeAccess& cancel)
        : firstScan_(scans.firstScan) {
        for (std::uint32_t scan = scans.firstScan; scan <= scans.lastScan; ++scan)
            starts_.push_back(starts_.back() + source.info().scans[scan].records);
        const ScratchFolder folder;
        const File file(folder / "field", File::Mode::Create);
        parallelFor(starts_.size() - 1, [&](std::size_t place) {
            std::uint64_t next = starts_[place];
            source.readField(firstScan_ + place, field, [&](std::span<const double> values) {
                cancel.throwIfCancelled();
                file.write(next * sizeof(double), std::as_bytes(values));
                next += values.size();
            });
            if (next != starts_[place + 1]) failIn(source.info().path, "it changed while it was read");
        });
        values_.emplace(file);
    }

    std::span<const double> ofScan(std::uint32_t scan) const {
        const std::size_t place = scan - firstScan_;
        const auto* values = reinterpret_cast<const double*>(values_->bytes().data());
        return {values + starts_[place], starts_[place + 1] - starts_[place]};
    }

private:
    std::uint32_t firstScan_;
    std::vector<std::uint64_t> starts_{0};
    std::optional<MappedFile> values_;
};

/// The nodes of the segment, and of the other chunks of the same large scan, which one reading serves.
std::vector<NodeId> nodesReadWith(const Forest& forest, const Segment::Header& scans) {
    std::vector<NodeId> nodes;
    for (std::uint32_t number = 0; number < forest.segments.size(); ++number) {
        const Segment& segment = *forest.segments[number];
        if (segment.header.firstScan < scans.firstScan || segment.header.lastScan > scans.lastScan) continue;
        std::ranges::copy(nodesWithPoints(forest, number), std::back_inserter(nodes));
    }
    return nodes;
}

}  // namespace

const std::vector<std::string>& SourceFields::names() {
    std::call_once(listed_, [this] {
        try {
            Progress silent;
            names_ = fieldsOf(project_, silent);
        } catch (const Error&) {
            listingFailure_ = std::current_exception();
        }
    });
    return names_;
}

void SourceFields::requireNames() {
    names();
    if (listingFailure_) std::rethrow_exception(listingFailure_);
}

ColumnRecipe SourceFields::recipeOf(const std::string& field) {
    return {.name = std::string(sourcePrefix) + field,
            .keeping = ColumnRecipe::Keeping::Project,
            .inBatch = [this, field](NodeAccess& node,
                                     const ColumnRecipe::Deliver& deliver) { build(field, node, deliver); },
            .bytesPerPoint = sizeof(double)};
}

std::shared_ptr<const Source> SourceFields::source(std::uint32_t firstScan, std::uint32_t lastScan) {
    const std::lock_guard lock(mutex_);
    try {
        for (std::uint32_t scan = firstScan; source_ && scan <= lastScan; ++scan) {
            if (stampOf(*source_, scan) != stamps_[scan]) source_.reset();
        }
    } catch (const std::exception&) {
        // Opening it again finds where it has gone, or names the true cause.
        source_.reset();
    }
    if (source_) return source_;
    Progress silent;
    std::vector<std::string> notes;
    std::shared_ptr<const Source> opened = openLinkedSource(project_, silent, notes);
    stamps_.clear();
    for (std::size_t scan = 0; scan < opened->info().scans.size(); ++scan)
        stamps_.push_back(stampOf(*opened, scan));
    return source_ = std::move(opened);
}

void SourceFields::build(const std::string& field, NodeAccess& node, const ColumnRecipe::Deliver& deliver) {
    const Segment::Header& scans = node.segment().header;
    const FieldInRecordOrder records(*source(scans.firstScan, scans.lastScan), field, scans, node);
    const std::vector<NodeId> nodes = nodesReadWith(node.forest(), scans);
    parallelFor(nodes.size(), [&](std::size_t place) {
        node.throwIfCancelled();
        NodeAccess other(project_, node.forest(), nodes[place], false);
        const std::vector<std::uint32_t> indices = project_.store().reader().indices(other.id());
        std::vector<double> values(other.node().points);
        for (const ScanRun& run : other.labels().runs) {
            const std::span<const double> ofScan = records.ofScan(run.scan);
            for (std::uint32_t slot = run.range.begin; slot < run.range.end; ++slot) {
                if (slot >= indices.size() || indices[slot] >= ofScan.size())
                    failIn(project_.folder(), "node {} names a record that its scan lacks", other.id());
                values[slot] = ofScan[indices[slot]];
            }
        }
        deliver(other.id(), ColumnValues::exactly(values));
    });
}

std::vector<std::pair<std::string, double>> SourceFields::valuesAt(PointId point, const Progress& progress) {
    std::vector<std::pair<std::string, double>> values;
    if (names().empty()) return values;
    const std::shared_ptr<const Source> opened = source(point.scan, point.scan);
    if (!opened->seekable(point.scan) && opened->info().scans[point.scan].records > mostRecordsToPass)
        return values;
    for (const std::string& field : names()) {
        progress.throwIfCancelled();
        values.emplace_back(field, opened->fieldAt(point.scan, field, point.index));
    }
    return values;
}

}  // namespace stipple
