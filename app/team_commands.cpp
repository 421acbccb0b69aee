#include "app/team_commands.h"

#include <CLI/CLI.hpp>
#include <nlohmann/json.hpp>

#include "app/safety_commands.h"
#include "app/terminal.h"
#include "core/commands/command.h"
#include "core/review/reports.h"
#include "core/team/job.h"

namespace stipple {
namespace {

struct TeamArguments {
    std::string project, job, person, note, source, to, mode;
    std::vector<std::string> files;
    std::optional<std::uint32_t> unit;
    std::optional<Division> division;
    std::optional<double> margin;
    std::pair<std::uint32_t, std::string> mark;
    bool assigned = false, json = false;

    std::optional<Division> divisionWithMargin() const {
        if (margin && !division) fail("--margin goes with --scans, --road or --tiles");
        return division ? std::optional(Division{division->kind, division->size, margin}) : std::nullopt;
    }
};

/// Other people's names and notes must not move a terminal's cursor.
std::string printable(std::string text) {
    std::ranges::replace_if(text, [](unsigned char letter) { return letter < ' ' || letter == 127; }, ' ');
    return text;
}

/// `shares` is empty, or has one for each.
void printUnits(const std::vector<UnitStatus>& units, const std::vector<double>& shares, bool json) {
    nlohmann::ordered_json list = nlohmann::ordered_json::array();
    std::string text =
        fmt::format("unit  {:24}  {:11}  {}person\n", "extent", "state", shares.empty() ? "" : "labelled  ");
    for (const UnitStatus& unit : units) {
        const std::size_t place = list.size();
        list.push_back({{"unit", unit.number},
                        {"extent", unit.extent},
                        {"state", nameOf(unit.state)},
                        {"person", unit.person},
                        {"note", unit.note},
                        {"waiting", unit.waiting}});
        if (!shares.empty()) list.back()["labelled"] = shares[place];
        text += printable(fmt::format(
                    "{:4}  {:24}  {:11}  {}{}{}{}", unit.number, unit.extent, nameOf(unit.state),
                    shares.empty() ? "" : fmt::format("{:7.1f}%  ", std::floor(1000 * shares[place]) / 10),
                    unit.person, unit.waiting ? " (new in the job's folder)" : "",
                    unit.note.empty() ? "" : ": " + unit.note)) +
                '\n';
    }
    const nlohmann::ordered_json all{{"units", list}};
    fmt::print("{}", json ? all.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace) + '\n' : text);
}

/// The largest few of a unit's findings, on standard error.
void tellFindings(const Project& project, std::uint32_t unit, Progress& progress) {
    constexpr std::size_t mostShown = 10;
    const std::vector<Finding> findings = checkUnit(project, boardOf(project).unit(unit), progress);
    std::vector<std::string> lines;
    for (const Finding& finding : std::span(findings).first(std::min(mostShown, findings.size())))
        lines.push_back(printable(finding.message));
    printNotes("finding", lines);
    printNotes("note", {fmt::format("Open findings in unit {}: {}.{}", unit, findings.size(),
                                    findings.size() > mostShown ? " `stipple check` lists them." : "")});
}

void runUnits(const TeamArguments& given) {
    TerminalProgress progress;
    const std::optional<Division> division = given.divisionWithMargin();
    const bool marks = !given.mark.second.empty();
    const std::optional<UnitState> state = unitStateNamed(given.mark.second);
    if (marks && !state)
        fail("a unit is to-do, in-progress, done, returned or approved, not \"{}\"", given.mark.second);
    Project project(given.project, division || marks ? Access::ReadWrite : Access::ReadOnly);
    if (division) divideProject(project, *division, progress);
    if (marks) markUnit(project, given.mark.first, *state, given.note);
    if (state == UnitState::Done) tellFindings(project, given.mark.first, progress);
    const UnitBoard board = boardOf(project);
    if (board.units.empty() && !given.json)
        failIn(given.project, "it has no work units yet; give --scans, --road or --tiles");
    std::vector<double> shares;
    shares.reserve(board.units.size());
    for (const WorkUnit& unit : board.units)
        shares.push_back(labelledShare(project, unit, progress).fraction());
    printUnits(statusOf(project, board), shares, given.json);
}

void runPlan(const TeamArguments& given) {
    TerminalProgress progress;
    Project project(given.project, Access::ReadWrite);
    planJob(project, given.job, {given.divisionWithMargin(), given.assigned}, progress);
    printUnits(SharedFolder(given.job).status(), {}, false);
}

void runTake(const TeamArguments& given) {
    TerminalProgress progress;
    const SharedFolder job(given.job);
    const TakenUnit taken = takeUnit(
        job, [&](std::uint32_t) { return Path(given.project); }, {given.unit, given.source}, progress);
    fmt::print("unit {}, {}, is in {}\n", taken.unit, printable(job.status().at(taken.unit - 1).extent),
               given.project);
}

void runRelease(const TeamArguments& given) {
    if (!SharedFolder(given.job).release(*given.unit))
        printNotes("note", {fmt::format("Nobody held unit {}.", *given.unit)});
}

void runHandIn(const TeamArguments& given) {
    TerminalProgress progress;
    Project project(given.project, Access::ReadWrite);
    const Path file = handIn(project, given.to, progress);
    fmt::print("{}\n", file.string());
    tellFindings(project, boardOf(project).units.at(0).number, progress);
}

void runFetch(const TeamArguments& given) {
    TerminalProgress progress;
    Project project(given.project, Access::ReadWrite);
    Editor editor(project);
    const std::optional<Verdict> verdict = fetchVerdict(editor, progress);
    if (!verdict) return fmt::print("no new verdict\n");
    fmt::print("{}\n", printable(fmt::format("{} by {}{}", nameOf(verdict->state), verdict->reviewer,
                                             verdict->note.empty() ? "" : ": " + verdict->note)));
    const auto remarks = project.remarks();
    for (const Remark& remark : *remarks) {
        if (!remark.resolved)
            fmt::print("remark {}, scan {}: {}\n", remark.id, remark.scan, printable(remark.text));
    }
}

/// One bad file keeps no other out.
void runCollect(const TeamArguments& given) {
    TerminalProgress progress;
    Project project(given.project, Access::ReadWrite);
    Editor editor(project);
    const std::vector<Path> files = given.files.empty()
                                        ? waitingHandIns(project)
                                        : std::vector<Path>(given.files.begin(), given.files.end());
    std::size_t refused = 0;
    for (const Path& file : files) {
        try {
            const Outcome outcome =
                run(editor, {}, command::Collect{file, given.mode == "overwrite"}, progress);
            printNotes("warning", outcome.merge->warnings);
            fmt::print("{}{}\n", printable(outcome.notes.at(0)),
                       outcome.stepped ? ": " + toText(*outcome.merge, *project.schema()) : "");
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            printNotes("refused", {error.what()});
            ++refused;
        }
    }
    if (files.empty()) fmt::print("nothing new is handed in\n");
    if (refused < files.size()) backUpOrWarn(project, progress);
    if (refused > 0) fail("{} of {} files were refused, and changed nothing", refused, files.size());
}

void runVerdict(const TeamArguments& given, UnitState state) {
    Project project(given.project, Access::ReadWrite);
    markUnit(project, *given.unit, state, given.note);
    const auto open =
        std::ranges::count(remarksIn(project, boardOf(project).unit(*given.unit)), false, &Remark::resolved);
    fmt::print("unit {} is {}; open remarks: {}\n", *given.unit, nameOf(state), open);
}

void runReport(const TeamArguments& given) {
    std::vector<std::string> warnings;
    const std::string csv = workReport(SharedFolder(given.job), warnings);
    printNotes("warning", warnings);
    fmt::print("{}", csv);
}

void addDivisionFlags(CLI::App& command, TeamArguments& given) {
    CLI::App& kinds = *command.add_option_group("Units")->require_option(0, 1);
    for (const auto& [flag, kind, meaning] :
         {std::tuple{"--scans", Division::Kind::Scans, "Units of N scans"},
          {"--road", Division::Kind::Road, "The scans of each N metres of the sensor's path"},
          {"--tiles", Division::Kind::Tiles, "Square tiles, N metres wide"}}) {
        kinds
            .add_option_function<double>(
                flag, [&given, chosen = kind](double size) { given.division = {chosen, size}; }, meaning)
            ->type_name("N");
    }
    command.add_option("--margin", given.margin,
                       "How far a unit reaches into the next, in scans or metres; N/20 by default");
}

}  // namespace

void addTeamCommands(CLI::App& app) {
    const auto given = std::make_shared<TeamArguments>();
    CLI::App& team =
        *app.add_subcommand("team", "Label one project with several people, through a shared folder")
             ->require_subcommand(1)
             ->footer("Example:\n  stipple team plan 04.stipple /shared/job --scans 100");
    const auto add = [&](CLI::App& parent, const std::string& name, const std::vector<std::string>& takes,
                         const char* does, const char* example,
                         const std::function<void(const TeamArguments&)>& run) -> CLI::App& {
        CLI::App& command = *parent.add_subcommand(name, does)
                                 ->footer(fmt::format("Example:\n  stipple {}{} {}",
                                                      &parent == &team ? "team " : "", name, example))
                                 ->callback([given, run] { run(*given); });
        for (const std::string& argument : takes) {
            if (argument == "PROJECT")
                command.add_option(argument, given->project, "The project")->required();
            if (argument == "JOB") command.add_option(argument, given->job, "The job's folder")->required();
            if (argument == "UNIT")
                command.add_option(argument, given->unit, "The unit's number")->required();
            if (argument == "PERSON")
                command.add_option(argument, given->person, "Their login name, or their STIPPLE_AUTHOR")
                    ->required();
            if (argument == "--note")
                command.add_option(argument, given->note, "A word to whoever labels it");
            if (argument == "--json") command.add_flag(argument, given->json, "Print JSON");
        }
        return command;
    };
    CLI::App& units =
        add(app, "units", {"PROJECT", "--note", "--json"},
            "Divide a project into work units, list them or mark one", "04.stipple --road 200", runUnits);
    addDivisionFlags(units, *given);
    units.add_option("--mark", given->mark, "Make a unit to-do, in-progress, done, returned or approved")
        ->type_name("UNIT STATE");

    CLI::App& plan = add(team, "plan", {"PROJECT", "JOB"}, "Start a job from a project's labels",
                         "04.stipple /shared/job --scans 100", runPlan);
    addDivisionFlags(plan, *given);
    plan.add_flag("--assigned", given->assigned,
                  "People take only the units that they are given, as a synced folder needs");
    add(team, "status", {"JOB", "--json"}, "List a job's units, with their states and who holds them",
        "/shared/job",
        [](const TeamArguments& it) { printUnits(SharedFolder(it.job).status(), {}, it.json); });
    CLI::App& take = add(team, "take", {"JOB", "PROJECT"}, "Claim a unit, and make a project of its scans",
                         "/shared/job mine.stipple", runTake);
    take.add_option("--unit", given->unit, "This one, rather than the next");
    take.add_option("--source", given->source, "Where the job's source is on this machine");
    add(team, "release", {"JOB", "UNIT"}, "Free a unit for someone else", "/shared/job 7", runRelease);
    add(team, "assign", {"JOB", "UNIT", "PERSON"}, "Give a unit to someone", "/shared/job 7 NAME",
        [](const TeamArguments& it) { SharedFolder(it.job).assign(*it.unit, it.person); });
    add(team, "hand-in", {"PROJECT"}, "Write a unit's changes as one file, and run its checks",
        "mine.stipple", runHandIn)
        .add_option("--to", given->to, "Write it into this folder rather than the job, to send it by mail");
    add(team, "fetch", {"PROJECT"}, "Bring the verdict on a unit, and its remarks, into its project",
        "mine.stipple", runFetch);
    CLI::App& collect = add(team, "collect", {"PROJECT"}, "Merge what is handed in, each file as one edit",
                            "04.stipple", runCollect);
    collect.add_option("FILE", given->files, "Hand-ins; by default, the new ones in the job's folder");
    collect
        .add_option("--mode", given->mode,
                    "With overwrite, they win where the project has changed the same point")
        ->check(CLI::IsMember({"overwrite", "no-overwrite"}));
    add(team, "approve", {"PROJECT", "UNIT", "--note"}, "Approve a collected unit", "04.stipple 7",
        [](const TeamArguments& it) { runVerdict(it, UnitState::Approved); });
    add(team, "return", {"PROJECT", "UNIT", "--note"}, "Send a collected unit back, with its remarks",
        "04.stipple 7 --note \"See the pins\"",
        [](const TeamArguments& it) { runVerdict(it, UnitState::Returned); });
    add(team, "report", {"JOB"}, "Print points, units and active time by person and class, as CSV",
        "/shared/job > work.csv", runReport);
    add(team, "relink", {"PROJECT", "JOB"}, "Tell a project where its job's folder has moved to",
        "04.stipple /mnt/job", [](const TeamArguments& it) {
            Project project(it.project, Access::ReadWrite);
            relinkJob(project, it.job);
        });
}

}  // namespace stipple
