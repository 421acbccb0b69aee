#include "core/team/unit_board.h"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/base/user.h"
#include "core/store/properties.h"
#include "core/store/store.h"
#include "core/team/ledger.h"

namespace stipple {
namespace {

using Role = UnitBoard::Role;

constexpr const char* boardSetting = "units";
constexpr const char* markPrefix = "unit.";

std::string textOf(const UnitBoard& board, const ProjectInfo& info) {
    TeamJson json{{"role", board.role},
                  {"job", board.job},
                  {"folder", board.jobFolder.string()},
                  {"objects", board.startObjects}};
    for (const WorkUnit& unit : board.units) json["units"].push_back(jsonOf(unit, info.scans));
    return textOfJson(json);
}

void addWhatTheJobKnows(const SharedFolder& job, const std::map<std::uint32_t, HandInId>& collected,
                        bool lead, std::vector<UnitStatus>& all) {
    const std::vector<UnitStatus> shared = job.status();
    const auto files = job.handIns();
    for (UnitStatus& status : all) {
        job.requireUnit(status.number);
        const UnitStatus& there = shared[status.number - 1];
        status.person = there.person;
        if (!lead) {
            const bool judged = there.state == UnitState::Approved || there.state == UnitState::Returned;
            status.waiting = judged && (there.state != status.state || there.note != status.note);
            continue;
        }
        const auto have = collected.find(status.number);
        status.waiting =
            files.contains(status.number) &&
            (have == collected.end() || have->second < *HandInId::named(files.at(status.number).back()));
        if (status.waiting || have == collected.end())
            std::tie(status.state, status.note) = std::pair(there.state, there.note);
    }
}

/// "3, 7-9"
std::string listed(const std::vector<std::uint32_t>& numbers) {
    constexpr std::size_t mostRuns = 12;
    std::vector<std::string> runs;
    for (std::size_t begin = 0, end = 1; begin < numbers.size(); begin = end++) {
        while (end < numbers.size() && numbers[end] == numbers[end - 1] + 1) ++end;
        runs.push_back(end - begin == 1 ? fmt::to_string(numbers[begin])
                                        : fmt::format("{}-{}", numbers[begin], numbers[end - 1]));
    }
    if (runs.size() > mostRuns) runs.erase(runs.insert(runs.begin() + mostRuns, "...") + 1, runs.end());
    return fmt::format("{}", fmt::join(runs, ", "));
}

}  // namespace

const WorkUnit& UnitBoard::unit(std::uint32_t number) const {
    const auto found = std::ranges::lower_bound(units, number, {}, &WorkUnit::number);
    if (units.empty()) fail("the project has no work units; `stipple units` divides it");
    if (found == units.end() || found->number != number)
        fail("there is no unit {}; the project has {} to {}", number, units.front().number,
             units.back().number);
    return *found;
}

std::optional<SharedFolder> UnitBoard::reachJob() const {
    if (job.empty() || !SharedFolder::isJob(jobFolder)) return std::nullopt;
    SharedFolder folder(jobFolder);
    return folder.id() == job ? std::optional(std::move(folder)) : std::nullopt;
}

SharedFolder UnitBoard::requireJob() const {
    if (job.empty()) fail("the project belongs to no job");
    if (auto folder = reachJob()) return std::move(*folder);
    failIn(jobFolder, "the job is not there; if it has moved, `stipple team relink` names its new place");
}

UnitBoard boardOf(const Project& project) {
    const std::optional<std::string> text = project.setting(boardSetting);
    if (!text) return {};
    const TeamJson json = parseTeamJson(*text, project.folder(), "its list of units");
    return readingJson(project.folder(), [&] {
        UnitBoard board{.role = json.at("role"),
                        .job = json.at("job"),
                        .jobFolder = json.at("folder").get<std::string>(),
                        .startObjects = json.at("objects")};
        const ScanMatcher scans(project.info().scans, project.info().sequence);
        for (const TeamJson& unit : json.at("units")) board.units.push_back(unitFrom(unit, scans));
        return board;
    });
}

void putBoard(Project& project, const UnitBoard& board) {
    const std::string prefix = property::settingPrefix;
    Project::Writer(project).save([&](Transaction& transaction) {
        for (const auto& [name, mark] : project.store().reader().properties(prefix + markPrefix))
            transaction.putProperty(name, "");
        transaction.putProperty(prefix + boardSetting, textOf(board, project.info()));
    });
}

void divideProject(Project& project, const Division& division, Progress& progress) {
    if (const UnitBoard board = boardOf(project); board.role != Role::Alone)
        failIn(project.folder(), "its units are those of the job in {}", board.jobFolder.string());
    putBoard(project, {.units = divide(project, division, progress)});
}

void relinkJob(Project& project, const Path& folder) {
    UnitBoard board = boardOf(project);
    const SharedFolder job(folder);
    if (job.id() != board.job)
        failIn(folder, "this is not the job that {} belongs to", project.folder().string());
    board.jobFolder = job.folder();
    project.setSetting(boardSetting, textOf(board, project.info()));
}

Path unitFilesOf(const Project& project) {
    return project.home() / "units";
}

UnitMark markOf(const Project& project, std::uint32_t unit) {
    const std::optional<std::string> text = project.setting(markPrefix + std::to_string(unit));
    if (!text) return {};
    const TeamJson json = parseTeamJson(*text, project.folder(), "the state of a unit");
    return readingJson(project.folder(), [&] {
        return UnitMark{unitStateNamed(json.at("state")).value_or(UnitState::ToDo), json.at("about"),
                        json.at("note")};
    });
}

void putMark(Project& project, std::uint32_t unit, const UnitMark& mark) {
    project.setSetting(
        markPrefix + std::to_string(unit),
        textOfJson({{"state", nameOf(mark.state)}, {"about", mark.about}, {"note", mark.note}}));
}

std::vector<UnitStatus> statusOf(const Project& project, const UnitBoard& board, bool askJob) {
    const bool lead = board.role == Role::Lead;
    const Ledger ledger = lead ? ledgerOf(project, board) : Ledger();
    std::map<std::uint32_t, HandInId> collected;
    std::vector<UnitStatus> all;
    for (const WorkUnit& unit : board.units) {
        const UnitMark mark = markOf(project, unit.number);
        UnitStatus& status =
            all.emplace_back(UnitStatus{unit.number, unit.extent, mark.state, {}, mark.note});
        if (!lead) continue;
        // An undo may have taken back the hand-in that was judged, and a newer one may have replaced it.
        const auto entry = ledger.find(unit.number);
        if (entry == ledger.end() || entry->second.handIn.digest != mark.about)
            status = {unit.number, unit.extent, entry == ledger.end() ? UnitState::ToDo : UnitState::Done};
        if (entry == ledger.end()) continue;
        status.person = entry->second.person;
        collected[unit.number] = entry->second.handIn;
    }
    if (const auto job = askJob ? board.reachJob() : std::nullopt)
        addWhatTheJobKnows(*job, collected, lead, all);
    return all;
}

std::vector<Finding> checkUnit(const Project& project, const WorkUnit& unit, Progress& progress) {
    return runChecks(project, progress, {unit.scans, unit.tile});
}

std::vector<Remark> remarksIn(const Project& project, const WorkUnit& unit) {
    std::vector<Remark> remarks = *project.remarks();
    std::erase_if(remarks, [&](const Remark& remark) { return !unit.owns(remark.scan, remark.position); });
    return remarks;
}

void markUnit(Project& project, std::uint32_t unit, UnitState state, const std::string& note) {
    constexpr std::size_t longestNote = 100'000;
    const UnitBoard board = boardOf(project);
    const WorkUnit& marked = board.unit(unit);
    if (!project.writable()) failIn(project.folder(), "the project is open read-only");
    if (note.size() > longestNote) fail("a note takes at most {} bytes", longestNote);
    if (board.role == Role::Alone) return putMark(project, unit, {state, {}, note});
    if (board.role == Role::Labeller)
        fail("this unit is part of a job: handing it in makes it done, and the lead approves it");
    if (state != UnitState::Approved && state != UnitState::Returned)
        fail("the units of a job are done when they are handed in; a lead approves or returns them");
    const Ledger ledger = ledgerOf(project, board);
    if (!ledger.contains(unit)) fail("nothing of unit {} has been collected", unit);
    if (statusOf(project, board)[unit - 1].waiting)
        fail("unit {} has been handed in again; collect it first", unit);
    const std::string& digest = ledger.at(unit).handIn.digest;
    board.requireJob().putVerdict(unit, {digest, state, userName(), note,
                                         textOfJson(jsonOf({}, remarksIn(project, marked), project.info()))});
    putMark(project, unit, {state, digest, note});
}

std::vector<std::string> whatIsUnfinished(const Project& project, const ScanWindow& scans,
                                          Progress& progress) {
    const auto remarks = std::ranges::count_if(*project.snapshot().remarks, [&](const Remark& remark) {
        return !remark.resolved && scans.contains(remark.scan);
    });
    std::vector<std::string> notes;
    try {
        const UnitBoard board = boardOf(project);
        if (board.units.empty() && remarks > 0) notes.push_back(fmt::format("Open remarks: {}.", remarks));
        if (board.units.empty()) return notes;
        std::map<UnitState, std::vector<std::uint32_t>> open;
        std::size_t units = 0, unfinished = 0;
        for (const UnitStatus& status : statusOf(project, board, false)) {
            const ScanWindow& own = board.unit(status.number).scans;
            if (scans.countWithin(own.first, own.last) == 0) continue;
            ++units;
            if (status.state == UnitState::Approved) continue;
            open[status.state].push_back(status.number);
            unfinished += status.state == UnitState::Done ? 0 : 1;
        }
        std::vector<std::string> parts;
        for (const auto& [state, numbers] : open) {
            const char* name = state == UnitState::Done ? "done but not approved"
                               : state == UnitState::ToDo && board.role == Role::Lead ? "not collected"
                                                                                      : nameOf(state);
            parts.push_back(fmt::format("{}: {}", name, listed(numbers)));
        }
        if (!parts.empty())
            notes.push_back(
                fmt::format("Unfinished units: {} of {} ({}).", unfinished, units, fmt::join(parts, "; ")));
        notes.push_back(fmt::format("Open remarks: {}. Open findings: {}.", remarks,
                                    runChecks(project, progress, {scans}).size()));
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        // An export is how labels are saved from a damaged project.
        notes.push_back(fmt::format("What is unfinished cannot be told: {}", error.what()));
    }
    return notes;
}

}  // namespace stipple
