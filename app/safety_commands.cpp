#include "app/safety_commands.h"

#include <nlohmann/json.hpp>

#include "app/terminal.h"
#include "core/base/time_text.h"
#include "core/project/repair.h"
#include "core/project/verify.h"

namespace stipple {
namespace {

using Json = nlohmann::ordered_json;

void print(const Json& json) {
    fmt::print("{}\n", json.dump(-1, ' ', false, Json::error_handler_t::replace));
}

}  // namespace

void runVerify(const Path& project, bool json) {
    TerminalProgress progress;
    const std::vector<std::string> findings = verifyProject(project, progress);
    if (json) {
        print({{"ok", findings.empty()}, {"damage", findings}});
    } else {
        if (findings.empty()) fmt::print("Nothing is damaged.\n");
        for (const std::string& finding : findings) fmt::print("{}\n", finding);
    }
    if (findings.empty()) return;
    fail("{}{}; `stipple repair` mends a damaged project", findings.front(),
         findings.size() > 1 ? fmt::format(" (and {} more)", findings.size() - 1) : "");
}

void runRepair(const Path& project, const std::string& snapshot) {
    TerminalProgress progress;
    const std::vector<std::string> notes =
        snapshot.empty() ? repairProject(project, progress)
                         : repairFromSnapshot(project, findSnapshot(project, snapshot), progress);
    for (const std::string& note : notes) fmt::print("{}\n", note);
}

void runSnapshots(const Path& project, bool json) {
    const std::vector<SnapshotInfo> snapshots = listSnapshots(project);
    if (snapshots.empty() && !Project::isProject(project)) failIn(project, "not a Stipple project");
    Json list = Json::array();
    for (const SnapshotInfo& snapshot : snapshots) {
        const bool automatic = snapshot.name.empty();
        list.push_back({{"snapshot", snapshot.number},
                        {"time", snapshot.time},
                        {"name", automatic ? Json() : Json(snapshot.name)},
                        {"path", snapshot.folder.string()}});
        if (!json) {
            fmt::print("{:>4}  {}  {}\n", snapshot.number, localTimeText(snapshot.time),
                       automatic ? "(automatic backup)" : snapshot.name);
        }
    }
    if (json) print({{"snapshots", list}});
}

void backUpOrWarn(Project& project, Progress& progress) try {
    backUpIfDue(project, progress);
} catch (const std::exception& error) {
    printNotes("warning",
               {fmt::format("the automatic backup failed, which costs no edit: {}", error.what())});
}

}  // namespace stipple
