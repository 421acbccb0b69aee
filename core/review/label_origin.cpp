#include "core/review/label_origin.h"

#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "core/io/sequence/side_labels.h"
#include "core/io/sequence/source_files.h"
#include "core/project/project.h"
#include "core/project/source_labels.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

/// Holds one scan's labels at a time.
class FileOrigin : public LabelOrigin {
public:
    void read(PointId first, std::span<Label> labels) final {
        // One who takes a whole scan holds it, so it need not be held here as well.
        if (labels.size() == scans[first.scan].records) {
            held_.reset();
            labels_ = std::vector<Label>();
            return readScan(first.scan, labels);
        }
        if (held_ != first.scan) {
            held_.reset();
            labels_.resize(scans[first.scan].records);
            readScan(first.scan, labels_);
            held_ = first.scan;
        }
        std::copy_n(labels_.begin() + first.index, labels.size(), labels.begin());
    }

private:
    virtual void readScan(std::uint32_t scan, std::span<Label> labels) const = 0;

    std::optional<std::uint32_t> held_;
    std::vector<Label> labels_;
};

class SourceOrigin final : public FileOrigin {
public:
    explicit SourceOrigin(std::unique_ptr<Source> source) : source_(std::move(source)) {
        const SourceInfo& info = source_->info();
        scans = info.scans;
        inFolder = info.sequence;
        reading = info.reading;
        classes = info.schema;
        ownClasses = info.ownClasses;
        std::size_t bare = 0;
        for (std::uint32_t scan = 0; scan < scans.size(); ++scan)
            bare += has(scan) && !source_->labelled(scan) ? 1 : 0;
        if (bare > 0) {
            warnings.push_back(fmt::format("{}: {} of its {} scans have no labels, and count as unlabelled.",
                                           info.path.string(), bare, scans.size()));
        }
    }

    bool has(std::uint32_t scan) const override { return reading.labels.empty() || source_->labelled(scan); }
    Seal sealOf(std::uint32_t scan) const override { return {.stamp = stampOf(*source_, scan)}; }
    const Source& points(Progress&) override { return *source_; }

private:
    void readScan(std::uint32_t scan, std::span<Label> labels) const override {
        readLabels(*source_, scan, [&](std::uint32_t first, std::span<const Label> some) {
            std::ranges::copy(some, labels.subspan(first).begin());
        });
    }

    std::unique_ptr<Source> source_;
};

class BareOrigin final : public FileOrigin {
public:
    explicit BareOrigin(std::vector<Path> files) : files_(std::move(files)) {
        for (const Path& file : files_)
            scans.push_back({.name = file.filename().string(), .records = countSideLabels(file)});
    }

    bool hasPoints() const override { return false; }
    const Source& points(Progress&) override { failIn(path, "has no points"); }

private:
    void readScan(std::uint32_t scan, std::span<Label> labels) const override {
        SideLabelReader(files_[scan], classes.deletedLabel()).read(labels);
    }

    std::vector<Path> files_;
};

std::vector<Path> labelFilesIn(const Path& folder) {
    std::vector<Path> files = fs::is_directory(folder) ? listFolder(folder) : std::vector<Path>();
    std::erase_if(files, std::not_fn(isSideLabelFile));
    return files;
}

/// The folder of label files that `folder` offers, or nothing. A SemanticKITTI sequence is a source, with the
/// labels that sources have.
Path labelFolderIn(const Path& folder) {
    if (!fs::is_directory(folder) || !findIn(folder, {"velodyne", "coord.npy"}).empty()) return {};
    for (const Path& place : {findIn(folder, {"predictions"}), findIn(folder, {"labels"}), folder}) {
        if (!labelFilesIn(place).empty()) return place;
    }
    return {};
}

/// Nothing if it has no scans.
std::string scanFormatOf(const Path& path) try {
    return formatOf(findSourceFiles(path, {}).scans.at(0).points);
} catch (const Error&) {
    return {};
}

Path classFileOf(const Path& path) {
    if (!fs::is_directory(path)) return findCompanion(path.parent_path(), path, ".classes.json");
    const Path own = findIn(path, {"classes.json"});
    return own.empty() && path.filename() == "labels" ? findIn(path.parent_path(), {"classes.json"}) : own;
}

/// A colleague's export has the layout of the source that it was made from. So the choices with which ours is
/// read apply wherever `theirs`, as read without them, shows that they fit. With no `theirs`, all do.
SourceOptions readingLike(const SourceOptions& ours, const Cloud* theirs, SourceOptions options) {
    const auto fits = [&](const std::string& field, const std::optional<Field> LabelFields::* role) {
        if (field.empty() || field == "none") return false;
        if (theirs == nullptr) return true;
        const Field* named = theirs->layout().find({field});
        const std::optional<Field>& taken = theirs->labelFields().*role;
        return named != nullptr && (!taken || taken->name != named->name);
    };
    if (fits(ours.labelField, &LabelFields::classId)) options.labelField = ours.labelField;
    if (fits(ours.instanceField, &LabelFields::instance)) options.instanceField = ours.instanceField;
    const auto columns = [](const std::string& names) { return std::ranges::count(names, ','); };
    if (theirs == nullptr || (!theirs->guessedColumns().empty() && theirs->guessedColumns() != ours.columns &&
                              columns(theirs->guessedColumns()) == columns(ours.columns))) {
        options.columns = ours.columns;
    }
    if (theirs != nullptr) return options;
    options.edition = ours.edition;
    options.ignoreCount = ours.ignoreCount;
    options.scene = ours.scene;
    options.topic = ours.topic;
    return options;
}

std::unique_ptr<Source> openLike(const LabelOrigin* reference, const Path& path, SourceOptions options,
                                 Progress& progress) {
    // Points are compared in their scans' own frames.
    options.noPoses = true;
    if (reference == nullptr) return openSource(path, options, progress);
    const auto family = [](const std::string& format) { return format == "laz" ? "las" : format; };
    const std::string format = scanFormatOf(path);
    const bool sameFormat = format.empty() || family(format) == family(formatOf(reference->scans[0].name));
    // What that format implies, our classes have overruled or agree with.
    (sameFormat && classFileOf(path).empty() ? options.schema : options.fallbackSchema) = reference->classes;
    if (!sameFormat) return openSource(path, options, progress);

    SourceOptions laidOut = options;
    laidOut.recordWidth = reference->reading.recordWidth;
    laidOut.doubles = reference->reading.doubles;
    // An export in SemanticKITTI's layout has four floats, whatever its source had.
    if (fs::is_directory(path) && !findIn(path, {"velodyne"}).empty() && !reference->reading.doubles)
        laidOut = options;
    std::unique_ptr<Source> source;
    try {
        source = openSource(path, laidOut, progress);
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        if (laidOut == options) options.recordWidth = reference->reading.recordWidth;
        return openSource(path, readingLike(reference->reading, nullptr, options), progress);
    }
    const SourceOptions like =
        readingLike(reference->reading, source->files()->scans[0].cloud.get(), laidOut);
    return like == laidOut ? std::move(source) : openSource(path, like, progress);
}

/// Label files that are not named after our scans, with the scans that they are named after. Null for any
/// others.
std::unique_ptr<Source> openWithTheirScans(const Path& labels, const LabelOrigin& reference,
                                           Progress& progress) try {
    if (!fs::is_directory(labels)) return nullptr;
    SourceOptions options;
    Path scans = labels.parent_path();
    if (!reference.reading.scene.empty() && !reference.sourcePath.empty() && scanFormatOf(labels).empty()) {
        // nuScenes names them by tokens, which only its tables resolve.
        options = reference.reading;
        scans = reference.sourcePath;
    } else if (!exists(scans / "velodyne") || !exists(scans / "classes.json") ||
               labelFolderIn(labels) != labels ||
               std::ranges::count(std::array{scans, scans / "velodyne"}, reference.sourcePath) > 0) {
        // Only our own export numbers scans anew.
        return nullptr;
    }
    options.labels = labels;
    options.noPoses = true;
    if (classFileOf(labels).empty()) options.schema = reference.classes;
    return openSource(scans, options, progress);
} catch (const Error&) {
    progress.throwIfCancelled();
    return nullptr;
}

std::unique_ptr<LabelOrigin> openFiles(const Path& path, const LabelOrigin* reference, Progress& progress) {
    if (auto source = reference ? openWithTheirScans(path, *reference, progress) : nullptr)
        return std::make_unique<SourceOrigin>(std::move(source));
    if (!holdsLabelsAlone(path)) {
        auto origin = std::make_unique<SourceOrigin>(
            openLike(reference, path, {.labels = labelFolderIn(path)}, progress));
        if (const Path predictions = findIn(path, {"predictions"});
            !predictions.empty() && origin->reading.labels.empty()) {
            origin->warnings.push_back(
                fmt::format("{} is passed over; name that folder itself to take it.", predictions.string()));
        }
        return origin;
    }
    const bool inFolder = fs::is_directory(path);
    auto origin =
        std::make_unique<BareOrigin>(inFolder ? labelFilesIn(labelFolderIn(path)) : std::vector{path});
    origin->inFolder = inFolder;
    const Path classFile = classFileOf(path);
    origin->ownClasses = !classFile.empty();
    origin->classes = origin->ownClasses ? loadSchema(classFile) : reference ? reference->classes : Schema();
    return origin;
}

}  // namespace

bool holdsLabelsAlone(const Path& path) {
    if (!fs::is_directory(path)) return isSideLabelFile(path);
    if (labelFolderIn(path).empty()) return false;
    // A file beside the labels may be a report rather than a scan; a scan has a label file named after it.
    try {
        findSourceFiles(path, {.labels = labelFolderIn(path)});
        return false;
    } catch (const Error&) {
        return true;
    }
}

std::unique_ptr<LabelOrigin> openOrigin(const Path& path, const LabelOrigin* reference, Progress& progress) {
    if (Project::isProject(path)) return openProjectOrigin(path);
    if (!exists(path)) failIn(path, "no such file or folder");
    std::unique_ptr<LabelOrigin> origin =
        openFiles((absolute(path).lexically_normal() / "").parent_path(), reference, progress);
    origin->path = path;
    const Schema& classes = origin->classes;
    origin->importedClasses = reference && reference->classes.name == classes.name
                                  ? reference->importedClasses
                                  : findPreset(classes.name).value_or(classes);
    return origin;
}

}  // namespace stipple
