#include <algorithm>
#include <mutex>
#include <numeric>

#include "core/base/file.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/project/entries.h"
#include "core/project/project_labels.h"
#include "core/project/seal.h"
#include "core/store/store.h"
#include "core/team/job.h"
#include "core/team/unit_file.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

constexpr const char* draftName = ".planning";

using ScanSink = std::function<void(std::uint32_t scan, const UnitScan&)>;

void gatherScans(const Project& project, ProjectLabels& labels, const WorkUnit& unit, const ScanSink& sink) {
    UnitScan points;
    for (std::uint32_t scan = unit.reach.first; scan <= unit.reach.last; ++scan) {
        const std::uint32_t records = project.info().scans[scan].records;
        points.indices.resize(records);
        std::iota(points.indices.begin(), points.indices.end(), 0);
        points.owned.assign(records, unit.scans.contains(scan) ? 1 : 0);
        points.labels.resize(records);
        labels.read({scan, 0}, points.labels);
        sink(scan, points);
    }
}

/// It holds the tile's points of one run of scans at a time.
void gatherTile(const Project& project, const WorkUnit& unit, const Progress& progress,
                const ScanSink& sink) {
    using Point = std::array<std::uint32_t, 3>;
    const PointQuery query = queryInPlay(project, unit.play());
    const auto forest = project.forest();
    const auto firstScanOf = [&](NodeId node) { return forest->segment(node).header.firstScan; };
    for (std::span<const NodeId> rest = query.nodes; !rest.empty();) {
        progress.throwIfCancelled();
        const std::span<const NodeId> nodes =
            std::ranges::equal_range(rest, firstScanOf(rest[0]), {}, firstScanOf);
        rest = rest.subspan(nodes.size());
        std::map<std::uint32_t, std::vector<Point>> byScan;
        std::mutex mutex;
        Progress quiet;
        forEachNode(project, nodes, false, quiet, [&](NodeAccess& node) {
            const Slots members = query.slotsIn(node);
            if (members.empty()) return;
            const std::vector<std::uint32_t> indices = project.store().reader().indices(node.id());
            const NodeGeometry& geometry = node.geometry();
            const std::lock_guard lock(mutex);
            for (const ScanRun& run : node.labels().runs) {
                for (auto slot = std::ranges::lower_bound(members, run.range.begin);
                     slot != members.end() && *slot < run.range.end; ++slot) {
                    byScan[run.scan].push_back({indices.at(*slot),
                                                unit.owns(run.scan, geometry.position(*slot)) ? 1U : 0U,
                                                node.labels().labels[*slot]});
                }
            }
        });
        for (auto& [scan, found] : byScan) {
            std::ranges::sort(found, {}, [](const Point& point) { return point[0]; });
            UnitScan points;
            for (const auto& [index, owned, label] : found) {
                points.indices.push_back(index);
                points.owned.push_back(owned);
                points.labels.push_back(label);
            }
            sink(scan, points);
        }
    }
}

class StartWriter {
public:
    StartWriter(const Project& project, std::string job)
        : project_(project),
          info_(project.info()),
          now_(project.snapshot()),
          job_(std::move(job)),
          labels_(project),
          seals_(readSeals(project.store().reader())) {}

    std::string bytesOf(const WorkUnit& unit, const Progress& progress) {
        UnitFile start;
        start.header = {{"kind", startKind},
                        {"job", job_},
                        {"unit", jsonOf(unit, info_.scans)},
                        {"source", info_.source.string()},
                        {"options", toJson(info_.options)},
                        {"source_kind", info_.kind},
                        {"posed", info_.posed},
                        {"classes", toJson(*now_.schema)},
                        {"frame", entryOf(now_.frame).value}};
        std::vector<std::uint32_t> scans;
        std::set<Label> objects;
        const ScanSink add = [&](std::uint32_t number, const UnitScan& points) {
            scans.push_back(number);
            start.header["scans"].push_back(jsonOfScan(info_.scans[number]));
            appendScan(start, points);
            Tally tally;
            if (!now_.objects->records().empty()) tally.addAll(points.labels);
            for (const Tally::Entry& entry : tally.entries()) objects.insert(entry.label);
        };
        unit.tile ? gatherTile(project_, unit, progress, add) : gatherScans(project_, labels_, unit, add);

        std::vector<ObjectRecord> records = recordsWithin(*now_.objects, scans);
        std::erase_if(records, [&](const ObjectRecord& record) {
            return !objects.contains(record.label) && !hasBoxIn(record, unit);
        });
        start.header["entries"] = jsonOf(records, remarksIn(project_, unit), info_);
        return start.bytes();
    }

private:
    TeamJson jsonOfScan(const Scan& scan) const {
        TeamJson json{{"name", scan.name},
                      {"records", scan.records},
                      {"pose", scan.pose.rows},
                      {"fingerprint", scan.fingerprint}};
        if (scan.time && std::isfinite(*scan.time)) json["time"] = *scan.time;
        if (seals_.contains(scan.name)) json["digest"] = seals_.at(scan.name).digest;
        return json;
    }

    bool hasBoxIn(const ObjectRecord& record, const WorkUnit& unit) const {
        const std::optional<Box> clip = unit.play().clip;
        return std::ranges::any_of(record.keyBoxes, [&](const auto& key) {
            return !clip || clip->contains(info_.scans[key.first].pose * key.second.box.centre());
        });
    }

    const Project& project_;
    const ProjectInfo& info_;
    Project::Snapshot now_;
    std::string job_;
    ProjectLabels labels_;
    std::map<std::string, Seal> seals_;
};

void writeJob(const Project& project, const UnitBoard& board, const Path& draft, bool assigned,
              Progress& progress) {
    StartWriter writer(project, board.job);
    const Path& source = project.info().source;
    TeamJson plan{{"stipple_job", 1},
                  {"id", board.job},
                  {"assigned", assigned},
                  {"source", {source.lexically_relative(board.jobFolder).generic_string(), source.string()}}};
    progress.begin("Writing the units", board.units.size());
    for (const WorkUnit& unit : board.units) {
        const std::string bytes = writer.bytesOf(unit, progress);
        writeWhole(draft / "start" / startFileName(unit.number), bytes);
        writeWhole(unitFilesOf(project) / board.job / startFileName(unit.number), bytes);
        plan["units"].push_back(unit.extent);
        progress.advance(1);
    }
    for (const char* name : {"claims", "handed-in", "verdicts"}) fs::create_directory(draft / name);
    writeWhole(SharedFolder::planFile(draft),
               plan.dump(1, ' ', false, TeamJson::error_handler_t::replace) + '\n');
}

}  // namespace

void planJob(Project& project, const Path& folder, const PlanOptions& options, Progress& progress) {
    const UnitBoard before = boardOf(project);
    if (!project.writable()) failIn(project.folder(), "the project is open read-only");
    if (before.role == UnitBoard::Role::Labeller)
        failIn(project.folder(), "this is one unit of a job; plan from the whole project");
    if (before.role == UnitBoard::Role::Lead && before.reachJob()) {
        for (const UnitStatus& status : statusOf(project, before)) {
            const bool beingMended =
                status.state == UnitState::Returned && before.reachJob()->claimOf(status.number);
            if (status.waiting || status.state == UnitState::InProgress || beingMended)
                failIn(before.jobFolder,
                       "unit {} of this earlier job would be lost; collect or release it first",
                       status.number);
        }
    }
    constexpr std::array parts{"start", "claims", "handed-in", "verdicts", "plan.json"};
    const bool abandoned = exists(folder / draftName) && !SharedFolder::isJob(folder);
    if (!abandoned && exists(folder) && !(is_directory(folder) && listFolder(folder).empty()))
        failIn(folder, "already exists; name a new or empty folder for the job");
    UnitBoard board{.role = UnitBoard::Role::Lead,
                    .units = options.division ? divide(project, *options.division, progress) : before.units,
                    .job = randomName(),
                    .jobFolder = (fs::absolute(folder).lexically_normal() / "").parent_path()};
    if (board.units.empty())
        failIn(project.folder(), "it has no work units yet; give --scans, --road or --tiles");
    const InstanceNumbers numbers(project.snapshot(), Numbering::ByClass);
    std::ranges::copy_if(numbers.inUse(), std::back_inserter(board.startObjects),
                         [](Label label) { return instanceOf(label) != 0; });

    // Inside the folder, whose owner and rights are how it is shared. The plan is moved up last.
    const bool existed = exists(folder);
    const Path draft = board.jobFolder / draftName;
    try {
        for (const char* name : parts) fs::remove_all(board.jobFolder / name);
        fs::remove_all(draft);
        writeJob(project, board, draft, options.assigned, progress);
        putBoard(project, board);
        for (const char* name : parts) fs::rename(draft / name, board.jobFolder / name);
    } catch (...) {
        std::error_code ignored;
        fs::remove_all(draft, ignored);
        fs::remove_all(unitFilesOf(project) / board.job, ignored);
        if (!existed) fs::remove(board.jobFolder, ignored);
        throw;
    }
    fs::remove(draft);
    syncFolder(board.jobFolder);
    for (const Path& kept : listFolder(unitFilesOf(project))) {
        if (kept.filename() != board.job) fs::remove_all(kept);
    }
}

}  // namespace stipple
