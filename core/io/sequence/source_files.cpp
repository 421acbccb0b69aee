#include "core/io/sequence/source_files.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "core/io/arrays/scenes.h"
#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/sequence/room_annotations.h"
#include "core/io/sequence/side_labels.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

namespace fs = std::filesystem;

/// A data set's names for its folder of scans and the folder of labels beside it.
struct FolderNames {
    const char* scans;
    const char* labels;
    bool kittiLayout;
    const char* preset;
};

constexpr FolderNames knownFolders[] = {
    {"velodyne", "labels", true, ""},
    {"os1_cloud_node_kitti_bin", "os1_cloud_node_semantickitti_label_id", true, "rellis"},
    {"vel_cloud_node_kitti_bin", "vel_cloud_node_semantickitti_label_id", true, "rellis"},
    {"lidar", "labels", false, ""},  // SUSTechPOINTS
};

const FolderNames* namesOf(const Path& scanFolder) {
    const std::string name = lowerCase(scanFolder.filename().string());
    const auto* found = std::ranges::find(knownFolders, name, &FolderNames::scans);
    return found == std::end(knownFolders) ? nullptr : found;
}

bool isArray(const Path& file) {
    return formatOf(file).starts_with("np");
}

/// Open3D-ML's name for its scans, whose labels are in a folder beside it.
bool holdsOpen3dPoints(const Path& folder) {
    return folder.filename() == "points" && std::ranges::any_of(listFolder(folder), isArray);
}

/// Text files and arrays that lie beside scans and describe them.
bool describesScans(const Path& file) {
    const std::string stem = lowerCase(file.stem().string());
    return (formatOf(file) == "csv" || isArray(file)) &&
           std::ranges::any_of(std::array{"pose", "calib", "times", "instances", "groundtruth", "traj",
                                          "readme", "license", "classes", "notes"},
                               [&](const char* word) { return stem.find(word) != std::string::npos; });
}

/// One whose whole name says so, and which nobody would miss among the scans.
bool isUsualCompanion(const Path& file) {
    return (formatOf(file) == "csv" || isArray(file)) &&
           std::ranges::count(
               std::array{"pose", "poses", "calib", "times", "timestamps", "instances", "groundtruth",
                          "trajectory", "readme", "license", "classes", "notes"},
               lowerCase(file.stem().string())) > 0;
}

void warnOfOtherClouds(const Path& folder, const SourceOptions& options, SourceFiles& files) {
    constexpr std::size_t mostNamed = 5;
    std::map<Path, Path> byStem;
    std::set<Path> taken;
    std::string twins;
    for (const ScanFiles& scan : files.scans) {
        const auto [entry, isNew] = byStem.emplace(scan.points.stem(), scan.points.filename());
        if (!isNew && twins.empty()) twins = entry->second.string() + " and " + scan.name();
        taken.insert({scan.points, scan.labels});
    }
    if (!twins.empty())
        files.warnings.push_back(
            fmt::format("{}: {} are both taken, and may hold the same points", folder.string(), twins));
    const bool text = formatOf(files.scans[0].points) == "csv" || isArray(files.scans[0].points);
    std::map<bool, std::vector<std::string>> byReason;
    for (const Path& file : listFolder(folder)) {
        std::error_code missing;
        if (formatOf(file).empty() || taken.contains(file) || isLabelArray(file) || isUsualCompanion(file) ||
            fs::equivalent(file, options.poses, missing) ||
            (!text && (describesScans(file) || extensionOf(file) == ".txt")))
            continue;
        byReason[describesScans(file)].push_back(file.filename().string());
    }
    for (const auto& [byName, names] : byReason) {
        files.warnings.push_back(
            fmt::format("{}: passed over {}{}, {}", folder.string(),
                        fmt::join(std::span(names).first(std::min(mostNamed, names.size())), ", "),
                        names.size() > mostNamed ? fmt::format(" and {} more", names.size() - mostNamed) : "",
                        byName ? "whose names suggest poses or notes; --all-files takes them as scans"
                               : "as a folder's scans have one format; open them by themselves"));
    }
}

/// The files of the most common format in a folder, where any other format beats plain text and arrays.
std::vector<Path> cloudsIn(const Path& folder, const SourceOptions& options) {
    std::map<std::string, std::vector<Path>> byFormat;
    for (Path& file : listFolder(folder)) {
        std::string format = formatOf(file);
        if (format.empty() || file.string().ends_with("_lidarseg.bin")) continue;
        if (isArray(file) && (options.edition == Edition::First || isLabelArray(file))) continue;
        if (describesScans(file) && !(options.allFiles && !isUsualCompanion(file))) continue;
        std::error_code missing;
        if (format == "csv" && fs::equivalent(file, options.poses, missing)) continue;
        byFormat[format == "laz" ? "las" : format].push_back(std::move(file));
    }
    if (byFormat.empty()) return {};
    const auto rank = [](const auto& entry) {
        return std::pair(entry.first != "csv" && !isArray(entry.second[0]), entry.second.size());
    };
    return std::ranges::max_element(byFormat, {}, rank)->second;
}

Path findScanFolder(const Path& folder, const SourceOptions& options) {
    for (const FolderNames& names : knownFolders) {
        if (Path found = findIn(folder, {names.scans}); fs::is_directory(found)) return found;
    }
    // KITTI raw and KITTI-360.
    if (fs::is_directory(folder / "velodyne_points/data")) return folder / "velodyne_points/data";
    const std::vector<Path> own = cloudsIn(folder, options);
    if (!own.empty() && formatOf(own[0]) != "csv" && !isArray(own[0])) return folder;
    std::vector<Path> candidates, ofArrays;
    for (const Path& entry : listFolder(folder)) {
        if (!fs::is_directory(entry) || extensionOf(entry) == ".stipple" || entry.filename() == "voxels")
            continue;
        if (!findIn(entry, {"velodyne", "sequences"}).empty() || entry.filename() == "sequences") {
            failIn(folder, "holds whole sequences rather than scans; open one of them, under {}",
                   entry.string());
        }
        const std::vector<Path> clouds = cloudsIn(entry, options);
        if (!clouds.empty() && formatOf(clouds[0]) != "csv")
            (isArray(clouds[0]) ? ofArrays : candidates).push_back(entry);
        // A Supervisely project has a folder for each episode.
        if (clouds.empty() && fs::exists(folder / "meta.json") && fs::is_directory(entry / "pointcloud"))
            candidates.push_back(entry / "pointcloud");
        if (clouds.empty() && own.empty() && fs::is_directory(entry / "points") &&
            holdsOpen3dPoints(entry / "points"))
            ofArrays.push_back(entry / "points");
    }
    if (candidates.empty() && own.empty()) candidates = ofArrays;
    if (candidates.size() > 1 && own.empty()) {
        failIn(folder, "holds several folders of scans; open one of them, such as {}",
               candidates[0].string());
    }
    return candidates.size() == 1 ? candidates[0] : folder;
}

/// The side file of `points` in the first of `folders` that has one.
Path findSideLabels(const Path& points, const std::vector<Path>& folders, const SourceOptions& options) {
    for (const Path& folder : folders) {
        if (folder.empty()) continue;
        for (const char* ending : {".label", ".labels", "_lidarseg.bin"}) {
            const bool forText = std::string_view(ending) == ".labels";
            if (forText && folder == points.parent_path() && formatOf(points) != "csv") continue;
            if (Path found = findCompanion(folder, points, ending); !found.empty()) return found;
        }
        if (options.edition == Edition::First) continue;
        for (const std::string_view ending :
             {labelArrayEnding, panopticEnding, {"_pred.npy"}, {".npy"}, {".npz"}}) {
            const bool byStem = ending.starts_with('.');
            const Path found = findCompanion(folder, points, std::string(ending));
            if (found.empty() || (folder == points.parent_path() && (byStem || ending == "_pred.npy")))
                continue;
            // Other data sets keep boxes in arrays of that name.
            if (!byStem || isArray(points) || !options.labels.empty() || isLabelArray(found)) return found;
        }
    }
    return {};
}

SourceFiles singleFile(const Path& file, const SourceOptions& options) {
    SourceFiles files{.root = file.parent_path()};
    const FolderNames* names = namesOf(files.root);
    Path labels = options.labels;
    if (fs::is_directory(labels)) {
        labels = findSideLabels(file, {labels}, options);
        if (labels.empty()) failIn(options.labels, "holds no label file for {}", file.filename().string());
    } else if (labels.empty() && options.labelField.empty()) {
        const bool besideLabels = names || (isArray(file) && files.root.filename() == "points");
        labels = findSideLabels(
            file,
            {files.root,
             besideLabels ? findIn(files.root.parent_path(), {names ? names->labels : "labels"}) : ""},
            options);
    }
    if (names) files.preset = names->preset;
    ScanFiles& scan = files.scans.emplace_back(file, labels);
    const Path annotations = findIn(files.root, {"Annotations"});
    if (labels.empty() && formatOf(file) == "csv" && fs::is_directory(annotations) &&
        file.stem() == files.root.filename()) {
        scan.annotationFolder = annotations;
        files.preset = "s3dis";
    }
    return files;
}

SourceFiles sequence(const Path& folder, const SourceOptions& options) {
    const Path scanFolder = findScanFolder(folder, options);
    const FolderNames* names = namesOf(scanFolder);
    SourceFiles files{.root = folder, .sequence = true, .kittiLayout = names && names->kittiLayout};
    const bool open3d = options.edition != Edition::First && holdsOpen3dPoints(scanFolder);
    if (files.kittiLayout || open3d ||
        scanFolder.parent_path().parent_path() / "meta.json" == findIn(folder, {"meta.json"}))
        files.root = scanFolder.parent_path();
    if (names) files.preset = names->preset;

    const Path labelsName = names ? names->labels : "labels";
    const Path ownLabels = findIn(files.root, {labelsName.string()});
    if (!options.labels.empty() && !fs::is_directory(options.labels)) {
        failIn(options.labels, "not a folder; a sequence takes a folder of label files");
    }
    const std::vector<Path> labelFolders =
        options.labels.empty() ? std::vector{ownLabels, scanFolder}
                               : std::vector{options.labels, findIn(options.labels, {labelsName.string()})};
    bool anyLabels = false;
    for (const Path& file : cloudsIn(scanFolder, options)) {
        ScanFiles& scan = files.scans.emplace_back(file, findSideLabels(file, labelFolders, options));
        anyLabels = anyLabels || !scan.labels.empty();
        if (!scan.labels.empty()) {
            scan.labelsInExport = options.labels.empty() ? scan.labels.lexically_relative(files.root)
                                                         : labelsName / scan.labels.filename();
        } else if (formatOf(file) == "bin" || open3d) {
            scan.labelsInExport = (ownLabels.empty() ? labelsName : ownLabels.filename()) / file.stem() +=
                open3d ? ".npy" : ".label";
        }
    }
    if (files.scans.empty())
        failIn(scanFolder, "no scans: the folder is empty or holds no point cloud files");
    if (!options.labels.empty() && !anyLabels)
        failIn(options.labels, "holds no label file named after a scan");
    warnOfOtherClouds(scanFolder, options, files);
    return files;
}

/// A training set may have been exported into the folder of its scans, which stay the source.
bool holdsOtherScans(const Path& folder, SourceOptions options) {
    // That edition sees no arrays.
    options.edition = Edition::First;
    const std::vector<Path> clouds = cloudsIn(findScanFolder(folder, options), options);
    return clouds.size() > 1 || (clouds.size() == 1 && formatOf(clouds[0]) != "csv");
}

/// The scans beside tables that describe other scans.
SourceFiles withoutTables(const SourceFiles& unmatched, const SourceOptions& options) {
    SourceFiles files = sequence(unmatched.root, options);
    files.tables = unmatched.tables;
    files.classes = unmatched.classes;
    files.warnings.push_back(
        unmatched.tables.string() +
        ": its tables name none of the scans that are there, so those have no poses or boxes");
    return files;
}

}  // namespace

void ScanFiles::read(Label unlabelled, const Cloud::Sink& sink) const {
    std::optional<SideLabelReader> side;
    if (!labels.empty()) side.emplace(*this, unlabelled);
    std::vector<Label> batch;
    cloud->read(unlabelled, [&](std::span<Record> records, const Block& block) {
        if (side) {
            batch.resize(records.size());
            side->read(batch);
            for (std::size_t i = 0; i < records.size(); ++i) records[i].label = batch[i];
        }
        if (annotations) annotations->label(records);
        sink(records, block);
    });
}

SourceFiles findSourceFiles(const Path& path, const SourceOptions& options) {
    if (!fs::exists(path)) failIn(path, "no such file or folder");
    if (fs::is_directory(path)) {
        if (auto scene = findNuScenes(path, options))
            return scene->scans.empty() ? withoutTables(*scene, options) : *scene;
        const Path room = findIn(path, {path.filename().string() + ".txt"});
        if (!room.empty() && !findIn(path, {"Annotations"}).empty()) return singleFile(room, options);
        const auto scenes = findScenes(path, options);
        return scenes && !holdsOtherScans(path, options) ? *scenes : sequence(path, options);
    }
    if (auto scene = findScenes(path, options)) return *scene;
    if (!fs::is_regular_file(path)) failIn(path, "not a file or folder");
    return singleFile(path, options);
}

}  // namespace stipple
