#include "core/project/reindex.h"

#include <map>

#include "core/base/file.h"
#include "core/project/indexer.h"
#include "core/project/properties.h"
#include "core/project/source_link.h"
#include "core/store/store.h"

namespace stipple {
namespace {

constexpr const char* draftName = "reindex";

/// Labels belong to records, so a scan that has any must still be there, unchanged.
void checkScansKept(const Project& project, const Source& source, Progress& progress) {
    const auto forest = project.forest();
    const std::size_t labelled = forest->segments.empty() ? 0 : forest->segments.back()->header.lastScan + 1;
    std::vector<std::string> harmless;
    matchScans(project, labelled, source, progress, harmless);
}

/// Removes what this or an interrupted reindex left.
void removeUnused(const Path& folder, const Path& geometryInUse) {
    std::vector<Path> unused{folder / draftName};
    for (const Path& entry : std::filesystem::directory_iterator(folder)) {
        if (entry.filename().string().starts_with("geometry-") &&
            entry.filename() != geometryInUse.filename())
            unused.push_back(entry);
    }
    std::error_code ignored;
    for (const Path& entry : unused) std::filesystem::remove_all(entry, ignored);
}

/// The store's one transaction is the moment of change. Returns the new geometry folder.
Path adopt(Project& project, Project& rebuilt) {
    const Project::Writer writer(project);
    const std::map<std::string, std::string> properties = project.store().reader().properties();
    const std::string generation = std::to_string(std::atoi(properties.at(property::generation).c_str()) + 1);
    const Project::Writer rebuiltWriter(rebuilt);
    Transaction transaction = rebuiltWriter.store().begin();
    for (const auto& [name, value] : properties) {
        if (name.starts_with(property::settingPrefix)) transaction.putProperty(name, value);
    }
    transaction.putProperty(property::generation, generation);
    transaction.commit();

    Path geometry = project.folder() / ("geometry-" + generation);
    std::filesystem::rename(rebuilt.geometryFolder(), geometry);
    syncFolder(project.folder());
    writer.store().replaceWith(rebuilt.store());
    return geometry;
}

}  // namespace

std::vector<std::string> reindex(const Path& folder, const std::function<void(SourceOptions&)>& changeOptions,
                                 Progress& progress, const Budgets& budgets) {
    Project project(folder, Access::ReadWrite, budgets);
    SourceOptions options = project.info().options;
    if (changeOptions) changeOptions(options);
    const std::unique_ptr<Source> source = openSource(project.info().source, forReopening(options), progress);
    checkScansKept(project, *source, progress);

    rebuildIndex(project, *source, options, progress);
    return source->info().warnings;
}

void rebuildIndex(Project& project, const Source& source, const SourceOptions& options, Progress& progress,
                  const std::function<Patches(const Project& rebuilt)>& patch) {
    const Path& folder = project.folder();
    const Path draft = folder / draftName;
    removeUnused(folder, project.geometryFolder());
    Path geometry;
    try {
        Project::create(draft, projectInfoFor(source, options), *project.schema());
        Project rebuilt(draft, Access::ReadWrite, project.budgets());
        indexRemainingScans(source, rebuilt, progress);
        carryLabels(project, rebuilt, patch ? patch(rebuilt) : Patches(), progress);
        geometry = adopt(project, rebuilt);
    } catch (...) {
        // Both geometry folders stay: after a failed commit, only the next opening can tell which one is in
        // use.
        std::error_code ignored;
        std::filesystem::remove_all(draft, ignored);
        throw;
    }
    removeUnused(folder, geometry);
}

}  // namespace stipple
