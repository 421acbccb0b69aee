#include "app/review_commands.h"

#include "app/safety_commands.h"
#include "app/terminal.h"
#include "core/commands/command.h"
#include "core/review/reports.h"
#include "core/review/statistics.h"

namespace stipple {

void runCheck(const Path& project, const CheckScope& scope, bool json) {
    TerminalProgress progress;
    const std::vector<Finding> findings = runChecks(Project(project, Access::ReadOnly), progress, scope);
    fmt::print("{}\n", json ? toJson(findings) : toText(findings));
}

void runCompare(const Path& truth, const Path& other, const Path& classMap, bool json) {
    TerminalProgress progress;
    const Comparison comparison = compare(truth, other, classMap, progress);
    printNotes("warning", comparison.warnings);
    fmt::print("{}\n", json ? toJson(comparison) : toText(comparison));
}

void runMerge(const Path& project, const Path& other, const MergeOptions& options, bool json) {
    TerminalProgress progress;
    Project opened(project, Access::ReadWrite);
    Editor editor(opened);
    const Outcome outcome = run(editor, {}, command::Merge{other, options}, progress);
    printNotes("warning", outcome.merge->warnings);
    fmt::print("{}\n", json ? toJson(*outcome.merge) : toText(*outcome.merge, *opened.schema()));
    if (outcome.stepped) backUpOrWarn(opened, progress);
}

void runHistory(const Path& project, bool json) {
    const Project opened(project, Access::ReadOnly);
    const std::uint64_t done = opened.history().done;
    fmt::print("{}\n", json ? toJson(opened.edits(), done) : toText(opened.edits(), done, *opened.schema()));
}

void runStats(const Path& project) {
    const Project opened(project, Access::ReadOnly);
    fmt::print("{}", toCsv(classStatistics(opened.counts()->total(), *opened.schema())));
}

}  // namespace stipple
