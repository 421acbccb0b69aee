#pragma once

// A job is a folder that everyone can reach, and needs no server:
//
//     plan.json     the units and where the source is; it is written last, and never changes
//     start/        each unit's points and labels
//     claims/       a folder for each unit that someone holds
//     handed-in/    files that never change
//     verdicts/     the reviewer's last word on each unit

#include <optional>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/team/work_unit.h"

namespace stipple {

struct UnitFile;

struct UnitClaim {
    std::string person;
    /// Their project of it exists.
    bool opened = false;
};

struct Verdict {
    /// The digest of the hand-in that was judged.
    std::string handIn;
    UnitState state = UnitState::Approved;
    std::string reviewer;
    std::string note;
    /// The unit's remarks, as entries in JSON.
    std::string remarks;
};

/// How a unit stands.
struct UnitStatus {
    std::uint32_t number = 0;
    std::string extent;
    UnitState state = UnitState::ToDo;
    /// Who holds it.
    std::string person;
    /// Why it was returned.
    std::string note;
    /// Something waits in the job that the project lacks: for a lead a hand-in, and for a labeller a verdict.
    bool waiting = false;

    bool operator==(const UnitStatus&) const = default;
};

class SharedFolder {
public:
    /// Takes the folder or its plan. Throws Error for anything else.
    explicit SharedFolder(const Path& path);
    static bool isJob(const Path& path);
    static Path planFile(const Path& folder) { return folder / "plan.json"; }

    const Path& folder() const { return folder_; }
    const std::string& id() const { return id_; }
    /// People take only what the lead has given them.
    bool assigned() const { return assigned_; }
    /// Where the source may be, the likeliest first.
    const std::vector<Path>& sources() const { return sources_; }
    std::uint32_t units() const { return static_cast<std::uint32_t>(extents_.size()); }
    void requireUnit(std::uint32_t unit) const;

    Path startFile(std::uint32_t unit) const;
    Path handInFolder() const { return folder_ / "handed-in"; }
    /// By unit, the oldest first. Only their names are read.
    std::map<std::uint32_t, std::vector<Path>> handIns() const;
    /// Who made the unit's newest hand-in, if that is sound and a rival of `handIn`.
    std::optional<std::string> rivalOf(const UnitFile& handIn) const;

    std::optional<UnitClaim> claimOf(std::uint32_t unit) const;
    /// False if it is held already. Of any who try at once, one succeeds.
    bool claim(std::uint32_t unit, const std::string& person) const;
    void noteOpened(std::uint32_t unit) const;
    /// False if nobody held it.
    bool release(std::uint32_t unit) const;
    /// Whoever held it.
    void assign(std::uint32_t unit, const std::string& person) const;

    std::optional<Verdict> verdictOn(std::uint32_t unit) const;
    void putVerdict(std::uint32_t unit, const Verdict& verdict) const;

    std::vector<UnitStatus> status() const;

private:
    Path claimFolder(std::uint32_t unit) const;
    Path verdictFile(std::uint32_t unit) const;

    Path folder_;
    std::string id_;
    bool assigned_ = false;
    std::vector<Path> sources_;
    std::vector<std::string> extents_;
};

}  // namespace stipple
