#include "app/commands.h"

#include <fstream>
#include <iostream>

#include "app/safety_commands.h"
#include "app/terminal.h"
#include "core/base/file.h"
#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/source_link.h"
#include "core/project/summary.h"
#include "core/script/script.h"
#include "core/script/service.h"

namespace stipple {

void runInfo(const Path& path, const SourceOptions& options, bool json) {
    Summary summary;
    if (Project::isProject(path)) {
        if (options != SourceOptions()) failIn(path, "is a project, and those flags are for a source");
        summary = summarise(Project(path, Access::ReadOnly));
    } else {
        TerminalProgress progress;
        const std::unique_ptr<Source> source = openSource(path, options, progress);
        printNotes("warning", source->info().warnings);
        summary = summarise(*source, progress);
    }
    fmt::print("{}\n", json ? toJson(summary) : toText(summary));
}

void runImport(const Path& source, const Path& project, const SourceOptions& options) {
    TerminalProgress progress;
    Importer importer(source, project, options, progress);
    printNotes("warning", importer.warnings());
    printNotes("warning", importer.run(progress));
    printForPerson(importer.source().account);
}

void runApply(const Path& project, const Path& script, bool readOnly) {
    std::ifstream file;
    if (!script.empty()) {
        if (std::filesystem::is_directory(script)) failIn(script, "a folder, not a script");
        file.open(script, std::ios::binary);
        if (!file) failWithErrno(script, "open");
    }
    Project opened(project, readOnly ? Access::ReadOnly : Access::ReadWrite);
    const auto countsBefore = opened.counts();
    TerminalProgress progress(TerminalProgress::Interrupt::Ends);
    std::ios::sync_with_stdio(false);
    const ScriptOutcome outcome = runScript(opened, script.empty() ? std::cin : file, std::cout, progress);
    if (opened.counts() != countsBefore) backUpOrWarn(opened, progress);
    if (outcome.firstFailure) {
        failIn(script.empty() ? "standard input" : script, "{}{}", *outcome.firstFailure,
               outcome.failedLines > 1 ? fmt::format(" ({} lines failed)", outcome.failedLines) : "");
    }
}

void runServe(const Path& project, bool readOnly) {
    const auto changed =
        serveStreams(project, readOnly ? Access::ReadOnly : Access::ReadWrite, stdin, stdout);
    Progress silent;
    if (changed) backUpOrWarn(*changed, silent);
}

void runExport(const Path& project, const Path& out, const ExportOptions& options) {
    TerminalProgress progress;
    const Project opened(project, Access::ReadOnly, {}, Needs::LabelsOnly);
    printNotes("note", exportProject(opened, out, options, progress));
}

void runRelink(const Path& project, const Path& source) {
    Project opened(project, Access::ReadWrite, {}, Needs::LabelsOnly);
    TerminalProgress progress;
    relink(opened, source, progress);
}

void runReindex(const Path& project, const SourceOptions& changes) {
    const auto change = [&](SourceOptions& options) { options.changePoses(changes); };
    TerminalProgress progress;
    printNotes("warning", reindex(project, change, progress));
}

void runSample(const Path& folder, const SampleOptions& options) {
    TerminalProgress progress;
    writeSampleDrive(folder, options, progress);
}

}  // namespace stipple
