#include <algorithm>
#include <ctime>

#include "core/base/file.h"
#include "core/base/user.h"
#include "core/io/schema_file.h"
#include "core/platform/files.h"
#include "core/project/entries.h"
#include "core/project/indexer.h"
#include "core/project/seal.h"
#include "core/project/source_link.h"
#include "core/store/properties.h"
#include "core/store/store.h"
#include "core/team/job.h"
#include "core/team/sitting.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

/// The unit's scans, with its labels in place of their own. They are indexed like that, so no undo goes back
/// past them. Points beyond the margin have none.
class UnitSource final : public Source {
public:
    UnitSource(std::unique_ptr<Source> scans, const UnitFile& start, const UnitFile* resumed)
        : scans_(std::move(scans)), start_(start), resumed_(resumed) {}

    const SourceInfo& info() const override { return scans_->info(); }
    Precision precision(std::size_t scan) const override { return scans_->precision(scan); }
    Deskew deskew(std::size_t scan) const override { return scans_->deskew(scan); }
    const SourceFiles* files() const override { return scans_->files(); }

    void read(std::size_t scan, const RecordSink& sink) const override {
        UnitScan points = scanOf(start_, scan);
        if (resumed_ != nullptr) points.labels = labelsOf(*resumed_, scan, points.labels);
        const Label none = info().schema.deletedLabel();
        std::vector<Record> labelled;
        std::size_t next = 0;
        std::uint32_t index = 0;
        scans_->read(scan, [&](std::span<const Record> records) {
            labelled.assign(records.begin(), records.end());
            for (Record& record : labelled) {
                const bool listed = next < points.indices.size() && points.indices[next] == index;
                record.label = listed ? points.labels[next++] : none;
                ++index;
            }
            sink(labelled);
        });
    }

private:
    std::unique_ptr<Source> scans_;
    const UnitFile& start_;
    const UnitFile* resumed_;
};

[[noreturn]] void failOtherPoints(const Path& source, const std::string& scan) {
    failIn(source, "{} does not have the points that the job was planned on", scan);
}

std::unique_ptr<Source> openScans(const UnitFile& start, const Path& place, const Schema& schema,
                                  Progress& progress) {
    const TeamJson& header = start.header;
    const ProjectInfo link = ProjectInfo{.source = header.at("source").get<std::string>(),
                                         .options = sourceOptionsFromJson(header.at("options"))}
                                 .movedTo(place);
    SourceOptions options = forReopening(link.options, schema);
    // The unit has its poses. Only a bag needs its own, to undo the motion within each scan.
    options.noPoses = options.noPoses || options.topic.empty() || options.estimatePoses;
    options.refinePoses = false;
    const std::unique_ptr<Source> whole = openSource(place, options, progress);
    const ScanMatcher matcher(whole->info().scans, whole->info().sequence);

    SourceInfo info = whole->info();
    info.scans.clear();
    info.kind = header.at("source_kind");
    info.posed = header.at("posed");
    info.reading = link.options;
    std::vector<std::size_t> numbers;
    for (const TeamJson& json : header.at("scans")) {
        const std::optional<std::uint32_t> number = matcher.named(json.at("name"));
        if (!number)
            failIn(place, "it lacks the scan {}, which the unit needs", json.at("name").get<std::string>());
        Scan scan = whole->info().scans[*number];
        if (scan.records != json.at("records") || scan.fingerprint != json.at("fingerprint"))
            failOtherPoints(place, scan.name);
        json.at("pose").get_to(scan.pose.rows);
        if (json.contains("time")) scan.time = json["time"].get<double>();
        numbers.push_back(*number);
        info.scans.push_back(std::move(scan));
    }
    if (numbers.empty()) failIn(start.path, "damaged: it has no scan");
    return subsetOf(*whole, numbers, std::move(info));
}

Path findSource(const SharedFolder& job, const Path& named) {
    if (!named.empty()) return (fs::absolute(named).lexically_normal() / "").parent_path();
    std::error_code unreadable;
    for (const Path& place : job.sources()) {
        if (exists(place, unreadable)) return place;
    }
    throw SourceMissing(
        fmt::format("{}: the job's source is not there; name its place on this machine with --source",
                    job.sources().empty() ? "" : job.sources().back().string()));
}

void fillProject(Project& project, const UnitSource& source, const UnitFile& start, const UnitFile* resumed,
                 Progress& progress) {
    indexRemainingScans(source, project, progress);
    const std::map<std::string, Seal> seals = readSeals(project.store().reader());
    for (std::size_t scan = 0; scan < project.info().scans.size(); ++scan) {
        const std::string& name = project.info().scans[scan].name;
        const std::uint64_t digest = seals.at(name).digest;
        if (start.header.at("scans").at(scan).value("digest", digest) != digest)
            failOtherPoints(source.info().path, name);
    }
    Properties entries = (resumed != nullptr ? resumed : &start)->header.at("entries");
    entries[property::frame] = start.header.at("frame");
    Project::Writer writer(project);
    writer.save([&](Transaction& transaction) {
        applyEntries(entries, project.info(), writer.next);
        for (const auto& [name, value] : entries) transaction.putProperty(name, value);
    });
    writer.publish();
}

void makeProject(const SharedFolder& job, std::uint32_t unit, const Path& draft, const TakeOptions& options,
                 Progress& progress) {
    const UnitFile start = UnitFile::read(job.startFile(unit), startKind);
    if (start.header.at("job") != job.id() || start.header.at("unit").at("number") != unit)
        failIn(start.path, "not the start of unit {} of this job", unit);
    std::optional<UnitFile> resumed;
    if (const auto files = job.handIns(); files.contains(unit))
        resumed = UnitFile::read(files.at(unit).back(), handInKind);
    if (resumed && resumed->header.at("start") != start.digest)
        failIn(resumed->path, "a hand-in of another job");
    const UnitFile* earlier = resumed ? &*resumed : nullptr;

    const Schema schema = schemaFromJson((resumed ? *resumed : start).header.at("classes"));
    const UnitSource source(openScans(start, findSource(job, options.source), schema, progress), start,
                            earlier);
    Project::create(draft, projectInfoFor(source));
    Project project(draft, Access::ReadWrite, options.budgets);
    fillProject(project, source, start, earlier, progress);

    const ScanMatcher scans(project.info().scans, project.info().sequence);
    putBoard(project,
             {UnitBoard::Role::Labeller, {unitFrom(start.header.at("unit"), scans)}, job.id(), job.folder()});
    putMark(project, unit, {UnitState::InProgress});
    writeWhole(unitFilesOf(project) / startFileName(unit), readWhole(start.path));
    const std::string resumedName = resumed ? HandInId::of(*resumed).fileName() : "";
    if (resumed) writeWhole(unitFilesOf(project) / resumedName, readWhole(resumed->path));
    putSitting(project, {randomName(), std::time(nullptr), resumedName, resumedName});
    Editor editor(project);
    fetchVerdict(editor, progress);
}

/// Also returns whether the claim is new.
std::pair<std::uint32_t, bool> claimUnit(const SharedFolder& job, std::optional<std::uint32_t> wanted,
                                         const std::string& person) {
    if (wanted) {
        const bool isNew = !job.assigned() && job.claim(*wanted, person);
        const std::optional<UnitClaim> held = job.claimOf(*wanted);
        if (!held)
            failIn(job.folder(), "the lead assigns the units of this job, and has not given out unit {}",
                   *wanted);
        if (held->person != person) failIn(job.folder(), "unit {} is held by {}", *wanted, held->person);
        return {*wanted, isNew};
    }
    const std::vector<UnitStatus> all = job.status();
    const auto needsWork = [](const UnitStatus& status) {
        return status.state == UnitState::ToDo || status.state == UnitState::Returned;
    };
    for (const UnitStatus& status : all) {
        const auto held =
            status.person == person && needsWork(status) ? job.claimOf(status.number) : std::nullopt;
        if (held && !held->opened) return {status.number, false};
    }
    if (job.assigned())
        failIn(job.folder(), "the lead assigns the units of this job, and none waits for {}", person);
    for (const UnitStatus& status : all) {
        if (status.person.empty() && needsWork(status) && job.claim(status.number, person))
            return {status.number, true};
    }
    failIn(job.folder(), "every unit is taken");
}

}  // namespace

TakenUnit takeUnit(const SharedFolder& job, const std::function<Path(std::uint32_t unit)>& placeFor,
                   const TakeOptions& options, Progress& progress) {
    const auto [unit, isNew] = claimUnit(job, options.unit, userName());
    Path place, draft;
    try {
        place = (fs::absolute(placeFor(unit)).lexically_normal() / "").parent_path();
        if (exists(fs::symlink_status(place)))
            failIn(place, "already exists; name a new folder for the project");
        if (diskOf(place) == Disk::Network)
            failIn(place,
                   "a project cannot keep labels safe on a network mount; name a folder on a local disk");
        // One name for each place, so that the next try clears what a killed one left.
        draft = place.parent_path() / ("." + place.filename().string() + ".taking");
        fs::remove_all(draft);
        readingJson(job.startFile(unit),
                    [&, number = unit] { makeProject(job, number, draft, options, progress); });
        fs::rename(draft, place);
    } catch (...) {
        std::error_code ignored;
        if (!draft.empty()) fs::remove_all(draft, ignored);
        if (isNew) job.release(unit);
        throw;
    }
    syncFolder(place.parent_path());
    job.noteOpened(unit);
    return {unit, place};
}

}  // namespace stipple
