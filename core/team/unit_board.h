#pragma once

// What a project knows of its units. It works alone, leads a job, or is one person's copy of one unit of a
// job.

#include "core/model/remark.h"
#include "core/review/checks.h"
#include "core/team/shared_folder.h"

namespace stipple {

class Project;

struct UnitBoard {
    enum class Role { Alone, Lead, Labeller };

    Role role = Role::Alone;
    /// None until the project is divided.
    std::vector<WorkUnit> units;
    std::string job;
    Path jobFolder;
    /// Of a lead: the objects that the job started with.
    std::vector<Label> startObjects;

    /// Throws Error for a number that it lacks.
    const WorkUnit& unit(std::uint32_t number) const;
    /// None while the folder is out of reach, or holds another job.
    std::optional<SharedFolder> reachJob() const;
    SharedFolder requireJob() const;
};

UnitBoard boardOf(const Project& project);
/// Every unit is then to do.
void putBoard(Project& project, const UnitBoard& board);
/// Throws Error for a project that belongs to a job.
void divideProject(Project& project, const Division& division, Progress& progress);
/// For a job whose folder has moved. Throws Error if another job is there.
void relinkJob(Project& project, const Path& folder);
/// Where a project keeps the files of its units.
Path unitFilesOf(const Project& project);

/// A state that the user gave a unit. In a job, it holds for one hand-in.
struct UnitMark {
    UnitState state = UnitState::ToDo;
    std::string about;
    std::string note;
};

UnitMark markOf(const Project& project, std::uint32_t unit);
void putMark(Project& project, std::uint32_t unit, const UnitMark& mark);

/// As the project has them, with what the job's folder adds if `askJob` and that can be reached.
std::vector<UnitStatus> statusOf(const Project& project, const UnitBoard& board, bool askJob = true);
/// Those about the points that the unit owns.
std::vector<Finding> checkUnit(const Project& project, const WorkUnit& unit, Progress& progress);
std::vector<Remark> remarksIn(const Project& project, const WorkUnit& unit);

/// Gives a unit a state. A lead's approval or return goes to the job's folder, with the unit's remarks.
/// Throws Error for a state that follows from what is handed in.
void markUnit(Project& project, std::uint32_t unit, UnitState state, const std::string& note = {});

/// For an export: a sentence each on unfinished units, open remarks and open findings. Only a project that
/// has units is checked.
std::vector<std::string> whatIsUnfinished(const Project& project, const ScanWindow& scans,
                                          Progress& progress);

}  // namespace stipple
