#include <algorithm>
#include <ctime>

#include "core/base/user.h"
#include "core/edit/project_change.h"
#include "core/io/schema_file.h"
#include "core/project/project_labels.h"
#include "core/review/three_way.h"
#include "core/team/job.h"
#include "core/team/sitting.h"

namespace stipple {

// NOLINTBEGIN: the JSON library dictates these names.
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sitting, id, began, resumed, latest)
// NOLINTEND

namespace {

constexpr const char* sittingSetting = "sitting";

UnitBoard labellersBoard(const Project& project) {
    UnitBoard board = boardOf(project);
    if (board.role != UnitBoard::Role::Labeller)
        failIn(project.folder(), "not the project of a unit; `stipple team take` makes one");
    if (!project.writable()) failIn(project.folder(), "the project is open read-only");
    return board;
}

std::vector<Label> labelsAt(ProjectLabels& all, std::uint32_t scan, std::uint32_t records,
                            std::span<const std::uint32_t> indices) {
    constexpr std::uint32_t chunk = 1 << 20;
    std::vector<Label> labels, some;
    labels.reserve(indices.size());
    std::uint32_t first = 0;
    for (const std::uint32_t index : indices) {
        if (index - first >= some.size()) {
            first = index;
            some.resize(std::min(chunk, records - first));
            all.read({scan, first}, some);
        }
        labels.push_back(some.at(index - first));
    }
    return labels;
}

/// The time before each edit counts for that edit's class, unless it was a pause.
std::map<std::string, std::int64_t> secondsByClass(const Project& project, std::int64_t began) {
    constexpr std::int64_t longestWithoutAnEdit = 300;
    std::map<std::string, std::int64_t> seconds;
    for (const EditSummary& edit : project.edits()) {
        const std::int64_t gap = edit.time - std::exchange(began, edit.time);
        if (gap > 0 && gap <= longestWithoutAnEdit)
            seconds[edit.target ? project.schema()->describe(classOf(*edit.target)).name : ""] += gap;
    }
    return seconds;
}

void addLabels(UnitFile& file, const Project& project, const UnitFile& start, const Sitting& sitting,
               Progress& progress) {
    const ProjectInfo& info = project.info();
    const ScanMatcher matcher(info.scans, info.sequence);
    std::optional<UnitFile> resumed;
    if (!sitting.resumed.empty())
        resumed = UnitFile::read(unitFilesOf(project) / sitting.resumed, handInKind);
    ProjectLabels labels(project);
    std::vector<std::uint32_t> scans;
    std::vector<std::int64_t> changed(classIdCount);
    progress.begin("Gathering the labels", start.header.at("scans").size());
    for (const TeamJson& json : start.header.at("scans")) {
        const std::size_t place = scans.size();
        const std::uint32_t scan = scans.emplace_back(scanNamed(matcher, json.at("name")));
        const UnitScan points = scanOf(start, place);
        std::vector<Label> now = labelsAt(labels, scan, info.scans[scan].records, points.indices);
        const std::vector<Label> taken = resumed ? labelsOf(*resumed, place, points.labels) : points.labels;
        for (std::size_t point = 0; point < now.size(); ++point)
            changed[classOf(now[point])] += points.owned[point] != 0 && now[point] != taken[point] ? 1 : 0;
        appendLabels(file, points.labels, std::move(now));
        progress.advance(1);
    }
    std::map<std::string, std::int64_t> byName;
    for (std::size_t id = 0; id < classIdCount; ++id) {
        if (changed[id] > 0) byName[project.schema()->describe(static_cast<ClassId>(id)).name] += changed[id];
    }
    file.header["changed"] = byName;
    file.header["entries"] = jsonOf(recordsWithin(*project.objects(), scans), *project.remarks(), info);
}

}  // namespace

Sitting sittingOf(const Project& project) {
    return readingJson(project.folder(), [&] {
        return TeamJson::parse(project.setting(sittingSetting).value_or("")).get<Sitting>();
    });
}

void putSitting(Project& project, const Sitting& sitting) {
    project.setSetting(sittingSetting, textOfJson(sitting));
}

Path handIn(Project& project, const Path& to, Progress& progress) {
    const UnitBoard board = labellersBoard(project);
    const std::uint32_t unit = board.units.at(0).number;
    const std::optional<SharedFolder> job = to.empty() ? board.requireJob() : board.reachJob();
    if (!to.empty() && !is_directory(to)) failIn(to, "not a folder");
    if (const auto held = to.empty() ? job->claimOf(unit) : std::nullopt; held && held->person != userName())
        failIn(job->folder(),
               "unit {} is now held by {}; to keep your work, hand it in to another folder and tell the lead",
               unit, held->person);

    Sitting sitting = sittingOf(project);
    HandInId newest = HandInId::named(sitting.latest).value_or(HandInId());
    if (const auto files = job ? job->handIns() : decltype(job->handIns())(); files.contains(unit))
        newest = std::max(newest, *HandInId::named(files.at(unit).back()));
    const UnitFile start = UnitFile::read(unitFilesOf(project) / startFileName(unit), startKind);
    UnitFile file;
    file.header = {{"kind", handInKind},
                   {"job", board.job},
                   {"unit", unit},
                   {"start", start.digest},
                   {"version", newest.version + 1},
                   {"person", userName()},
                   {"time", std::time(nullptr)},
                   {"sitting", sitting.id},
                   {"classes", toJson(*project.schema())},
                   {"seconds", secondsByClass(project, sitting.began)}};
    if (!sitting.resumed.empty())
        file.header["after"] = lineageOf(UnitFile::read(unitFilesOf(project) / sitting.resumed, handInKind));
    if (const auto rival = to.empty() ? job->rivalOf(file) : std::nullopt)
        failIn(job->folder(),
               "{} has handed in unit {} from another project, and this would erase that; the lead can merge "
               "this project with --base",
               *rival, unit);
    readingJson(start.path, [&] { addLabels(file, project, start, sitting, progress); });

    const std::string bytes = file.bytes();
    sitting.latest = HandInId::of(file).fileName();
    // The project hears of it first, so that after a kill no two hand-ins of it share a version.
    writeWhole(unitFilesOf(project) / sitting.latest, bytes);
    putSitting(project, sitting);
    Path written = (to.empty() ? job->handInFolder() : to) / sitting.latest;
    writeWhole(written, bytes);
    putMark(project, unit, {UnitState::Done});
    return written;
}

std::optional<Verdict> fetchVerdict(Editor& editor, Progress& progress) {
    Project& project = editor.project();
    const UnitBoard board = labellersBoard(project);
    const WorkUnit& unit = board.units.at(0);
    const std::string latest = sittingOf(project).latest;
    std::optional<Verdict> verdict = board.requireJob().verdictOn(unit.number);
    if (!verdict || latest.empty() || verdict->handIn != HandInId::named(latest)->digest) return std::nullopt;
    const std::string words = nameOf(verdict->state) + verdict->note + verdict->remarks;
    const std::string about = fmt::format("{:x}", checksumOf(std::as_bytes(std::span(words))));
    if (markOf(project, unit.number).about == about) return std::nullopt;

    readingJson(board.jobFolder, [&] {
        const UnitFile handedIn = UnitFile::read(unitFilesOf(project) / latest, handInKind);
        std::vector<Remark> base = *entriesFrom(handedIn.header.at("entries"), project.info()).remarks;
        std::erase_if(base, [&](const Remark& remark) { return !unit.owns(remark.scan, remark.position); });
        TeamJson theirs = TeamJson::parse(verdict->remarks);
        // A tile's project lacks the scans that have no point in it.
        const ScanMatcher scans(project.info().scans, project.info().sequence);
        for (TeamJson& entry : theirs) {
            TeamJson remark = TeamJson::parse(entry.get<std::string>());
            if (!scans.named(remark.at("scan"))) entry = "";
        }
        ProjectChange change = editor.begin(progress);
        mergeRemarks(change, project.info(), base, *entriesFrom(theirs, project.info()).remarks,
                     Winner::Theirs);
        change.edit("review");
    });
    putMark(project, unit.number, {verdict->state, about, verdict->note});
    return verdict;
}

}  // namespace stipple
