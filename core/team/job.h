#pragma once

// The steps of a job: a lead plans it, each person takes a unit and hands it in, and the lead collects the
// hand-ins and approves or returns them (see markUnit()).

#include "core/project/project.h"
#include "core/review/merge.h"
#include "core/team/unit_board.h"

namespace stipple {

struct PlanOptions {
    /// With none, the units that the project has.
    std::optional<Division> division;
    /// For a synced folder, where a claim cannot be trusted: people take only what they are given.
    bool assigned = false;
};

/// Makes `folder` a job that starts from the project's labels as they are. It appears whole or not at all.
void planJob(Project& project, const Path& folder, const PlanOptions& options, Progress& progress);

struct TakeOptions {
    /// By default one that is the user's and not yet opened, or else the first that is free and still needs
    /// work.
    std::optional<std::uint32_t> unit;
    /// Where the source is on this machine, if not where the plan says.
    Path source;
    Budgets budgets;
};

struct TakenUnit {
    std::uint32_t unit = 0;
    Path project;
};

/// Claims a unit for the user and makes a project of its scans, at the place that `placeFor` gives. One that
/// was handed in before goes on from there. If it fails, it leaves no project and no new claim. Throws
/// SourceMissing.
TakenUnit takeUnit(const SharedFolder& job, const std::function<Path(std::uint32_t unit)>& placeFor,
                   const TakeOptions& options, Progress& progress);

/// Writes what the labeller's project has changed, into the job or else into the folder `to`, and returns the
/// file.
Path handIn(Project& project, const Path& to, Progress& progress);

/// Brings a verdict on the labeller's last hand-in into their project, with its remarks as one edit. None if
/// there is no new one.
std::optional<Verdict> fetchVerdict(Editor& editor, Progress& progress);

/// The files in the job's folder that are worth collecting: each unit's newest hand-in that the project
/// lacks, and any file under another name.
std::vector<Path> waitingHandIns(const Project& project);

struct CollectReport {
    std::uint32_t unit = 0;
    std::string person;
    /// False if the project has this hand-in already, or a newer one.
    bool isNew = false;
    MergeReport merge;
};

/// Merges a hand-in as one edit. Where the lead has changed the same point, `theyWin` says whose label stays.
/// Throws an Error that names the file, for one that is cut short, damaged or of another job.
CollectReport collect(Editor& editor, const Path& file, bool theyWin, Progress& progress);

/// Points, units and active time by person and class, as CSV. Files that cannot be read go to `warnings`.
std::string workReport(const SharedFolder& job, std::vector<std::string>& warnings);

}  // namespace stipple
