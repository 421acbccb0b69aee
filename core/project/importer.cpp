#include "core/project/importer.h"

#include <algorithm>

#include "core/io/schema_file.h"
#include "core/platform/files.h"
#include "core/project/box_entries.h"
#include "core/project/indexer.h"
#include "core/project/source_link.h"

namespace stipple {
namespace {

bool sameFile(const Path& first, const Path& second) {
    std::error_code missing;
    return std::filesystem::equivalent(first, second, missing);
}

/// An import goes on only with the very scans and poses that it began with.
std::unique_ptr<Source> sourceToResume(const Project& project, Progress& progress) {
    std::unique_ptr<Source> source = reopenSource(project, {}, progress);
    const auto same = [](const Scan& now, const Scan& then) {
        return now.name == then.name && now.records == then.records && now.pose == then.pose &&
               now.fingerprint == then.fingerprint;
    };
    if (!std::ranges::equal(source->info().scans, project.info().scans, same)) {
        failIn(project.folder(),
               "the scans or poses have changed since this import began; `stipple reindex` finishes it and "
               "keeps the labels");
    }
    return source;
}

void requireSameReading(const Project& project, const Path& source, SourceOptions options,
                        Progress& progress) {
    if (options == SourceOptions()) return;
    const SourceOptions& kept = project.info().options;
    if (kept.edition == Edition::First) options.edition = kept.edition;
    if (toJson(options) == toJson(kept) ||
        toJson(openSource(source, options, progress)->info().reading) == toJson(kept))
        return;
    failIn(project.folder(), "its import began with other flags; give the same ones, or none, to finish it");
}

/// The store's write-ahead log needs shared memory, which network file systems do not give.
/// A project beside a source of its own source's name was moved along with it, if that is gone.
bool mayBelongTo(const Path& folder, const Path& source, bool besideSource) {
    if (!Project::isProject(folder)) return false;
    const Path linked = Project(folder, Access::ReadOnly, {}, Needs::LabelsOnly).info().source;
    return sameFile(linked, source) ||
           (besideSource && linked.filename() == source.filename() && !exists(linked));
}

}  // namespace

Importer::Importer(const Path& source, const Path& folder, const SourceOptions& options, Progress& progress,
                   const Budgets& budgets) {
    if (!std::filesystem::exists(std::filesystem::symlink_status(folder))) {
        const Disk disk = diskOf(std::filesystem::absolute(folder));
        if (disk == Disk::Network)
            failIn(folder,
                   "a project cannot keep labels safe on a network mount; name a folder on a local disk");
        source_ = openSource(source, options, progress);
        warnings_ = source_->info().warnings;
        if (disk == Disk::Doubtful) {
            warnings_.push_back(folder.string() +
                                ": this is a FUSE mount; if it is a network or cloud drive, keep the project "
                                "on a local disk instead");
        }
        ProjectInfo info = projectInfoFor(*source_);
        if (!options.classMap.empty()) info.classMap = loadIncomingClassMap(options.classMap);
        Project::create(folder, info, source_->info().frame);
        project_ = std::make_shared<Project>(folder, Access::ReadWrite, budgets);
        takeBoxes();
        return;
    }
    if (!Project::isProject(folder)) failIn(folder, "already exists; name a new folder for the project");
    project_ = std::make_shared<Project>(folder, Access::ReadWrite, budgets);
    if (project_->complete()) failIn(folder, "the project already exists");
    if (!sameFile(project_->info().source, source)) {
        failIn(folder, "already exists, as an incomplete import of {}", project_->info().source.string());
    }
    requireSameReading(*project_, source, options, progress);
    source_ = sourceToResume(*project_, progress);
    warnings_ = source_->info().warnings;
    takeBoxes();
}

Importer::Importer(std::shared_ptr<Project> project, Progress& progress)
    : source_(sourceToResume(*project, progress)),
      project_(std::move(project)),
      warnings_(source_->info().warnings) {
    takeBoxes();
}

void Importer::takeBoxes() try {
    const BoxedScans scans = boxedScansOf(*project_);
    const Path path = findBoxes(scans);
    if (path.empty()) return;
    boxes_ = std::make_shared<const BoxSet>(readBoxes(path, scans));
    warnings_.insert(warnings_.end(), boxes_->notes.begin(), boxes_->notes.end());
} catch (const std::runtime_error& error) {
    warnings_.push_back(
        fmt::format("{}; the cloud opens without its boxes, which import-boxes reads once they are mended",
                    error.what()));
}

void Importer::run(Progress& progress, const std::function<void()>& onSegment) {
    try {
        indexRemainingScans(*source_, *project_, progress, {.onSegment = onSegment, .boxes = boxes_.get()});
    } catch (...) {
        Project::Writer writer(*project_);
        if (writer.next.history.total == 0) writer.removeProject();
        throw;
    }
}

Path projectFolderFor(const Path& source, const Path& dataFolder) {
    const Path full = (std::filesystem::absolute(source).lexically_normal() / "").parent_path();
    const std::string name = std::filesystem::is_directory(full) ? full.filename() : full.stem();
    const Path beside = full.parent_path();
    const Path home = mayWrite(beside) && diskOf(beside) == Disk::Local ? beside : dataFolder;
    for (int attempt = 1;; ++attempt) {
        const Path folder =
            home / (attempt == 1 ? name + ".stipple" : fmt::format("{}-{}.stipple", name, attempt));
        if (!std::filesystem::exists(folder) || mayBelongTo(folder, full, home == beside)) return folder;
    }
}

}  // namespace stipple
