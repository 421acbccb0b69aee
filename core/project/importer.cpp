#include "core/project/importer.h"

#include <algorithm>

#include "core/io/schema_file.h"
#include "core/io/sequence/source_files.h"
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

SourceOptions placingLater(SourceOptions options) {
    options.placeLater = true;
    return options;
}

/// An import goes on only with the very scans and poses that it began with.
std::unique_ptr<Source> sourceToResume(const Project& project, Progress& progress) {
    std::unique_ptr<Source> source =
        reopenSource(project, [](SourceOptions& options) { options.placeLater = true; }, progress);
    const std::vector<Scan>& before = project.info().scans;
    const std::size_t settled =
        project.info().options.estimatePoses ? project.forest()->scansBegun() : before.size();
    source->place(settled, progress);
    const auto same = [&](const Scan& now, const Scan& then) {
        return now.name == then.name && now.records == then.records && now.fingerprint == then.fingerprint &&
               (now.pose == then.pose || &then >= before.data() + settled);
    };
    if (!std::ranges::equal(source->info().scans, before, same)) {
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
        toJson(openSource(source, placingLater(options), progress)->info().reading) == toJson(kept))
        return;
    failIn(project.folder(), "its import began with other flags; give the same ones, or none, to finish it");
}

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
        // The store's write-ahead log needs shared memory, which network file systems do not give.
        if (disk == Disk::Network)
            failIn(folder,
                   "a project cannot keep labels safe on a network mount; name a folder on a local disk");
        source_ = openSource(source, placingLater(options), progress);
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

void Importer::place(std::size_t scans, const Progress& progress) {
    source_->place(scans, progress);
    if (!std::ranges::equal(source().scans, project_->info().scans, {}, &Scan::pose, &Scan::pose))
        project_->setScans(source().scans);
}

void Importer::takeBoxes() try {
    const BoxedScans scans = boxedScansOf(*project_);
    const Path path = findBoxes(scans);
    if (path.empty()) return;
    const SourceOptions& options = project_->info().options;
    if (!source_->files()->tables.empty() &&
        (options.estimatePoses || options.refinePoses || options.noPoses || !options.poses.empty())) {
        return warnings_.push_back(path.string() +
                                   ": its boxes are left out, as only the data set's own poses place them");
    }
    boxes_ = std::make_shared<const BoxSet>(readBoxes(path, scans));
    warnings_.insert(warnings_.end(), boxes_->notes.begin(), boxes_->notes.end());
} catch (const std::runtime_error& error) {
    warnings_.push_back(
        fmt::format("{}; the cloud opens without its boxes, which import-boxes reads once they are mended",
                    error.what()));
}

std::vector<std::string> Importer::run(Progress& progress, const std::function<void()>& onSegment) {
    const std::vector<std::string>& warned = source().warnings;
    const auto told = std::ssize(warned);
    try {
        indexRemainingScans(*source_, *project_, progress,
                            {.onSegment = onSegment,
                             .boxes = boxes_.get(),
                             .needPoses = [&](std::size_t scans) { place(scans, progress); }});
        return {warned.begin() + told, warned.end()};
    } catch (...) {
        Project::Writer writer(*project_);
        if (writer.next.history.total == 0) writer.removeProject();
        throw;
    }
}

Path projectFolderFor(const Path& source, const Path& dataFolder) {
    const Path full = (std::filesystem::absolute(source).lexically_normal() / "").parent_path();
    const std::string name = (is_directory(full) ? full.filename() : full.stem()).string();
    const Path beside = full.parent_path();
    const Path home = mayWrite(beside) && diskOf(beside) == Disk::Local ? beside : dataFolder;
    for (int attempt = 1;; ++attempt) {
        const Path folder =
            home / (attempt == 1 ? name + ".stipple" : fmt::format("{}-{}.stipple", name, attempt));
        if (!std::filesystem::exists(folder) || mayBelongTo(folder, full, home == beside)) return folder;
    }
}

}  // namespace stipple
