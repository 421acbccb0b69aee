#include "ui/session/opening.h"

#include <nlohmann/json.hpp>

#include "core/io/ambiguity.h"
#include "core/project/importer.h"
#include "core/project/project_lock.h"
#include "core/sample/sample_drive.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"

namespace stipple::ui {
namespace {

OpenedProject openProject(const Path& folder, Access access) try {
    auto project = std::make_shared<Project>(folder, access);
    return {.project = project, .savedState = project->setting(stateSetting).value_or("")};
} catch (const ProjectInUse&) {
    OpenedProject opened = openProject(folder, Access::ReadOnly);
    opened.notes.emplace_back(
        "Another Stipple has this project open, so here it is read-only, as it was just now. "
        "To label, close the other and open the project again.");
    return opened;
}

}  // namespace

Path projectFolderOf(const Path& path) {
    return Project::isProject(path) ? path : projectFolderFor(path, dataFolder());
}

void requireSameReading(const Project& project, const SourceOptions& options) {
    const auto parse = [](const SourceOptions& each) { return nlohmann::json::parse(toJson(each)); };
    const auto unset = parse({});
    const auto given = parse(options);
    const auto kept = parse(project.info().options);
    QStringList names;
    for (const auto& [name, value] : given.items()) {
        const auto is = [&, key = name](const nlohmann::json& other) {
            return other.contains(key) && other[key] == given[key];
        };
        if (!is(unset) && !is(kept)) names << QString::fromStdString(name).replace('_', ' ');
    }
    if (names.empty()) return;
    failIn(project.folder(),
           "this project was made with other {}. Open it with no such flag, change its poses with `stipple "
           "reindex`, or make another project with `stipple import`",
           names.join(", ").toStdString());
}

OpenedProject openPath(const Path& path, const SourceOptions& options, bool readOnly, Progress& progress) {
    const Path folder = projectFolderOf(path);
    if (Project::isProject(folder)) {
        OpenedProject opened = openProject(folder, readOnly ? Access::ReadOnly : Access::ReadWrite);
        requireSameReading(*opened.project, options);
        return opened;
    }
    if (readOnly) failIn(path, "has no project yet, so it cannot be opened read-only");
    SourceOptions asking = options;
    asking.asking = true;
    askAboutPoses(path, asking);
    auto importer = std::make_shared<Importer>(path, folder, asking, progress);
    return {.project = importer->project(), .importer = importer};
}

Path sampleDriveFolder() {
    return dataFolder() / "sample-drive";
}

Path sampleDrive(Progress& progress) {
    Path folder = sampleDriveFolder();
    if (!std::filesystem::exists(folder)) {
        std::filesystem::create_directories(dataFolder());
        writeSampleDrive(folder, {.labelFolder = "truth"}, progress);
    }
    return folder;
}

}  // namespace stipple::ui
