#include "core/project/reindex.h"

#include "core/base/file.h"
#include "core/project/box_entries.h"
#include "core/project/carry_labels.h"
#include "core/project/class_ids.h"
#include "core/project/indexer.h"
#include "core/project/source_labels.h"
#include "core/project/source_link.h"
#include "core/store/properties.h"
#include "core/store/store.h"

namespace stipple {
namespace {

constexpr std::string_view geometryPrefix = "geometry-";

/// 0 for a folder that holds no geometry.
int generationOf(const Path& folder) {
    const std::string name = folder.filename().string();
    if (!name.starts_with(geometryPrefix)) return 0;
    return static_cast<int>(std::strtol(&name[geometryPrefix.size()], nullptr, 10));
}

std::vector<Path> geometryFoldersIn(const Path& folder) {
    std::vector<Path> folders;
    for (const Path& entry : std::filesystem::directory_iterator(folder)) {
        if (generationOf(entry) > 0) folders.push_back(entry);
    }
    return folders;
}

void removeOtherGeometry(const Path& folder, const Path& inUse) {
    std::error_code ignored;
    for (const Path& geometry : geometryFoldersIn(folder)) {
        if (geometry.filename() != inUse.filename()) std::filesystem::remove_all(geometry, ignored);
    }
}

void warnOfAddedScans(const Project& project, std::vector<std::string>& warnings) {
    if (const auto moved = movedClasses(project.info().importedClasses, *project.schema()); !moved.empty()) {
        warnings.push_back(
            fmt::format("Labels of the added scans keep the source's class ids, though {} has another id "
                        "here. A merge of the source with --class-map renumbers them.",
                        moved[0]));
    }
    if (const Path boxes = findBoxes(boxedScansOf(project)); !boxes.empty())
        warnings.push_back(boxes.string() +
                           ": the boxes of the added scans are not read; import-boxes reads that again");
}

}  // namespace

std::vector<std::string> reindex(const Path& folder, const std::function<void(SourceOptions&)>& changeOptions,
                                 Progress& progress, const Budgets& budgets) {
    Project project(folder, Access::ReadWrite, budgets);
    const std::unique_ptr<Source> source = reopenSource(project, changeOptions, progress);
    // What an interrupted reindex left may be the room that this one needs.
    removeOtherGeometry(folder, project.geometryFolder());
    Rebuild rebuild(folder, project, *source, progress);
    carryAll(project, rebuild.project(), {}, progress);
    std::vector<std::string> warnings = source->info().warnings;
    if (source->info().scans.size() > project.info().scans.size()) warnOfAddedScans(project, warnings);
    rebuild.installIn(project);
    return warnings;
}

Rebuild::DraftFolder::~DraftFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path, ignored);
}

Rebuild::Rebuild(const Path& folder, const Project& like, const Source& source, Progress& progress)
    : folder_(folder), draft_{folder / "reindex"}, generation_(generationOf(like.geometryFolder())) {
    std::filesystem::remove_all(draft_.path);
    ProjectInfo info = projectInfoFor(source);
    info.importedClasses = like.info().importedClasses;
    info.classMap = like.info().classMap;
    Project::create(draft_.path, info);
    rebuilt_ = std::make_unique<Project>(draft_.path, Access::ReadWrite, like.budgets());
    const KnownLabels known(like.home());
    indexRemainingScans(source, *rebuilt_, progress, {.known = &known});
}

void Rebuild::install(const std::function<void(const Project&)>& replaceStore) {
    for (const Path& geometry : geometryFoldersIn(folder_))
        generation_ = std::max(generation_, generationOf(geometry));
    const std::string generation = std::to_string(generation_ + 1);
    Project::Writer(*rebuilt_).save(
        [&](Transaction& transaction) { transaction.putProperty(property::generation, generation); });
    const Path geometry = folder_ / (std::string(geometryPrefix) + generation);
    std::filesystem::rename(rebuilt_->geometryFolder(), geometry);
    savePlace(folder_, rebuilt_->info().source);
    // If this fails, both geometry folders stay: only the next opening can tell which one is in use.
    replaceStore(*rebuilt_);
    removeOtherGeometry(folder_, geometry);
}

void Rebuild::installIn(Project& project) {
    install([&](const Project& rebuilt) { Project::Writer(project).store().replaceWith(rebuilt.store()); });
}

}  // namespace stipple
