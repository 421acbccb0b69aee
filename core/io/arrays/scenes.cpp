#include "core/io/arrays/scenes.h"

#include <algorithm>

#include "core/io/arrays/npy.h"
#include "core/io/paths.h"
#include "core/io/sequence/source_files.h"

namespace stipple {
namespace {

constexpr const char* positionFile = "coord.npy";

bool holdsScene(const Path& folder) {
    std::error_code unreadable;
    return exists(folder / positionFile, unreadable);
}

std::optional<Pose> poseOf(const Path& scene) {
    const Path file = scene / "pose.npy";
    if (!exists(file)) return std::nullopt;
    const NpyArray matrix = openNpy(wholeFile(file));
    if (matrix.layout.fields.size() != 4 || (matrix.rows != 3 && matrix.rows != 4))
        failIn(file, "a pose is a matrix of 4 x 4 or 3 x 4");
    Pose pose;
    std::ranges::copy(NpyReader(matrix).numbers(3), pose.rows.begin());
    if (!std::ranges::all_of(pose.rows, [](double value) { return std::isfinite(value); }))
        failIn(file, "a pose must be finite");
    return pose;
}

/// ScanNet has segment20.npy and segment200.npy instead.
Path ownLabelsOf(const Path& scene) {
    for (const Path& file : listFolder(scene)) {
        if (file.filename().string().starts_with("segment") && file.extension() == ".npy") return file;
    }
    return {};
}

Path labelsOf(const Path& scene, const SourceOptions& options) {
    if (options.labels.empty()) return ownLabelsOf(scene);
    if (!is_directory(options.labels)) return options.labels;
    const std::string name = scene.filename().string();
    if (is_directory(options.labels / name)) return ownLabelsOf(options.labels / name);
    return findIn(options.labels, {name + ".npy", name + "_pred.npy", "segment.npy"});
}

}  // namespace

bool isSceneFile(const Path& points) {
    return points.filename() == positionFile;
}

std::vector<Path> sceneFieldFiles(const Path& points) {
    std::vector<Path> files;
    for (const char* name : {"color.npy", "strength.npy", "normal.npy"}) {
        if (isSceneFile(points) && exists(points.parent_path() / name))
            files.push_back(points.parent_path() / name);
    }
    return files;
}

std::optional<SourceFiles> findScenes(const Path& path, const SourceOptions& options) {
    if (options.edition == Edition::First) return std::nullopt;
    if (isSceneFile(path) || holdsScene(path)) {
        const Path scene = isSceneFile(path) ? path.parent_path() : path;
        const Path labels = labelsOf(scene, options);
        if (labels.empty() && !options.labels.empty())
            failIn(options.labels, "holds no label file for {}", scene.filename().string());
        return SourceFiles{.root = scene, .scans = {{scene / positionFile, labels}}};
    }
    if (!is_directory(path)) return std::nullopt;
    SourceFiles files{.root = path, .sequence = true, .posesFrom = "each scene's pose.npy"};
    for (const Path& scene : listFolder(path)) {
        if (!holdsScene(scene)) continue;
        files.scans.push_back({.points = scene / positionFile,
                               .labels = labelsOf(scene, options),
                               .pose = poseOf(scene),
                               .partName = scene.filename().string() + ".npy"});
    }
    if (files.scans.empty()) return std::nullopt;
    if (!options.labels.empty() && !is_directory(options.labels))
        failIn(options.labels, "not a folder; a sequence takes a folder of label files");
    const auto hasLabels = [](const ScanFiles& scan) { return !scan.labels.empty(); };
    if (!options.labels.empty() && std::ranges::none_of(files.scans, hasLabels))
        failIn(options.labels, "holds no label file named after a scene");
    return files;
}

}  // namespace stipple
