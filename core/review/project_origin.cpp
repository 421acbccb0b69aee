#include <algorithm>

#include "core/base/parallel.h"
#include "core/model/cuboid.h"
#include "core/project/project_labels.h"
#include "core/project/source_link.h"
#include "core/review/label_origin.h"
#include "core/store/node_cache.h"
#include "core/store/store.h"

namespace stipple {
namespace {

/// The positions in a project's index, for when its source is out of reach, as a colleague's usually is.
class IndexedPoints final : public Source {
public:
    explicit IndexedPoints(const Project& project) : project_(project), forest_(project.forest()) {
        info_.path = project.folder();
        info_.scans = project.info().scans;
        info_.sequence = project.info().sequence;
    }

    const SourceInfo& info() const override { return info_; }

    /// Half a step along each of three axes, turned any way, stays within one step.
    Precision precision(std::size_t scan) const override {
        double step = 0;
        forEachSegmentOf(
            scan, [&](std::uint32_t, const Segment& segment) { step = std::max(step, segment.header.step); });
        return {.step = step};
    }

    void read(std::size_t scan, const RecordSink& sink) const override {
        constexpr std::uint64_t atOnce = 4'000'000;
        const std::uint64_t records = info_.scans[scan].records;
        for (std::uint64_t first = 0; first < records; first += atOnce)
            readPart(scan, first, std::min(atOnce, records - first), sink);
    }

    void readPart(std::size_t scan, std::uint32_t first, std::uint32_t count,
                  const RecordSink& sink) const override {
        std::vector<Record> records(count, {.position = {std::nan(""), 0, 0}});
        for (std::uint32_t place = 0; place < count; ++place) records[place].index = first + place;
        const Pose toScan = inverseOf(info_.scans[scan].pose);
        forEachSegmentOf(scan, [&](std::uint32_t number, const Segment& segment) {
            parallelFor(segment.nodes.size(), [&](std::size_t place) {
                const Node& node = segment.nodes[place];
                if (node.points == 0 || scan < node.firstScan || scan > node.lastScan) return;
                const NodeId id = makeNodeId(number, place);
                const auto labels = project_.nodes().labels(*forest_, id);
                const auto run = std::ranges::find(labels->runs, scan, &ScanRun::scan);
                if (run == labels->runs.end()) return;
                const auto geometry = project_.nodes().geometry(*forest_, id);
                const std::vector<std::uint32_t> indices = project_.store().reader().indices(id);
                for (std::uint32_t slot = run->range.begin; slot < run->range.end; ++slot) {
                    // Unsigned, a record before the first wraps round to beyond the last.
                    if (const std::uint32_t offset = indices.at(slot) - first; offset < count)
                        records[offset].position = toScan * geometry->position(slot);
                }
            });
        });
        sink(records);
    }

private:
    void forEachSegmentOf(std::size_t scan,
                          const std::function<void(std::uint32_t, const Segment&)>& visit) const {
        for (std::uint32_t number = 0; number < forest_->segments.size(); ++number) {
            const Segment& segment = *forest_->segments[number];
            if (scan >= segment.header.firstScan && scan <= segment.header.lastScan) visit(number, segment);
        }
    }

    const Project& project_;
    std::shared_ptr<const Forest> forest_;
    SourceInfo info_;
};

class ProjectOrigin final : public LabelOrigin {
public:
    explicit ProjectOrigin(const Project& project, std::unique_ptr<const Project> owner = {})
        : owner_(std::move(owner)),
          project_(project),
          labels_(project),
          seals_(readSeals(project.store().reader())) {
        const Project::Snapshot now = project.snapshot();
        const ProjectInfo& link = project.info();
        path = project.folder();
        sourcePath = link.source;
        scans = link.scans;
        inFolder = link.sequence;
        reading = link.options;
        classes = *now.schema;
        ownClasses = true;
        importedClasses = link.importedClasses;
        for (const auto& [id, count] : now.counts->total().byClass()) idsInUse.insert(id);
        objects = now.objects;
        remarks = *now.remarks;
        for (Remark& remark : remarks) remark.position = inverseOf(scans[remark.scan].pose) * remark.position;
    }

    void read(PointId first, std::span<Label> labels) override { labels_.read(first, labels); }

    Seal sealOf(std::uint32_t scan) const override {
        const auto found = seals_.find(scans[scan].name);
        return found == seals_.end() ? Seal() : found->second;
    }

    const Source& points(Progress& progress) override {
        try {
            std::vector<std::string> harmless;
            if (!points_) points_ = openLinkedSource(project_, progress, harmless);
        } catch (const Cancelled&) {
            throw;
        } catch (const Error&) {
            if (!exists(project_.geometryFolder())) throw;
            points_ = std::make_unique<IndexedPoints>(project_);
        }
        return *points_;
    }

private:
    std::unique_ptr<const Project> owner_;
    const Project& project_;
    ProjectLabels labels_;
    std::map<std::string, Seal> seals_;
    std::unique_ptr<Source> points_;
};

}  // namespace

std::unique_ptr<LabelOrigin> originOf(const Project& project) {
    return std::make_unique<ProjectOrigin>(project);
}

std::unique_ptr<LabelOrigin> openProjectOrigin(const Path& folder) {
    auto owner = std::make_unique<const Project>(folder, Access::ReadOnly, Budgets(), Needs::LabelsOnly);
    const Project& project = *owner;
    return std::make_unique<ProjectOrigin>(project, std::move(owner));
}

}  // namespace stipple
