// nuScenes keeps its scans in one folder for all scenes, and JSON tables say which belong together.

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/io/ambiguity.h"
#include "core/io/paths.h"
#include "core/io/sequence/nuscenes_tables.h"
#include "core/io/sequence/source_files.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

struct Frame {
    std::string token, egoPose, sensor;
    Path file;
    double microseconds = 0;
    std::string sample;
};

struct Scene {
    Path tables;
    std::vector<Frame> frames;
    std::vector<Frame> images;
    std::string name;
};

/// A table's file name, which an export repeats under its own folder, and so must not lead out of it.
Path insidePath(const Path& table, const Json& name) {
    const Path path = Path(name.get<std::string>()).lexically_normal();
    if (path.empty() || path.is_absolute() || *path.begin() == "..")
        failIn(table, "{} lies outside the data set", path.string());
    return path;
}

/// Adds the scenes whose LiDAR key frames have been downloaded, by name.
void addScenes(const Path& tables, std::map<std::string, Scene>& scenes) {
    std::map<std::string, std::string> sceneNames, sceneOfSample;
    forEachRow(tables / "scene.json", [&](const Json& row) { sceneNames[row.at("token")] = row.at("name"); });
    forEachRow(tables / "sample.json",
               [&](const Json& row) { sceneOfSample[row.at("token")] = sceneNames[row.at("scene_token")]; });
    forEachRow(tables / "sample_data.json", [&](const Json& row) {
        if (!row.at("is_key_frame").get<bool>()) return;
        const std::string extension = extensionOf(row.at("filename").get<std::string>());
        if (extension != ".bin" && extension != ".jpg" && extension != ".jpeg" && extension != ".png") return;
        const Path file = tables.parent_path() / insidePath(tables / "sample_data.json", row.at("filename"));
        const std::string& name = sceneOfSample[row.at("sample_token")];
        Scene& scene = scenes[name];
        scene.name = name;
        // The mini set repeats scenes of the full one.
        if (scene.tables.empty()) scene.tables = tables;
        if (scene.tables != tables) return;
        (extension == ".bin" ? scene.frames : scene.images)
            .push_back({row.at("token"), row.at("ego_pose_token"), row.at("calibrated_sensor_token"), file,
                        row.at("timestamp"), row.at("sample_token")});
    });
    std::erase_if(scenes, [](const auto& entry) {
        return std::ranges::none_of(entry.second.frames,
                                    [](const Frame& frame) { return exists(frame.file); });
    });
}

const Scene& chooseScene(const Path& folder, const std::map<std::string, Scene>& scenes,
                         const SourceOptions& options) {
    if (scenes.empty()) failIn(folder, "no scans: none of the LiDAR files in its tables is present");
    if (scenes.contains(options.scene)) return scenes.at(options.scene);
    if (!options.scene.empty()) failIn(folder, "has no scans of a scene named \"{}\"", options.scene);
    if (scenes.size() == 1) return scenes.begin()->second;
    std::vector<Reading> readings;
    for (const auto& [name, scene] : scenes) {
        Reading& reading = readings.emplace_back(fmt::format("{}, {} scans", name, scene.frames.size()),
                                                 "--scene " + name, options);
        reading.options.scene = name;
        reading.preview = {{"scan"}};
        for (const Frame& frame : scene.frames) reading.preview.push_back({frame.file.filename()});
    }
    throw Ambiguous(folder, fmt::format("it holds {} scenes, and a project takes one", scenes.size()),
                    std::move(readings));
}

/// The transform of each frame in the table that its `token` refers to.
std::vector<Eigen::Affine3d> transformsOf(const Path& table, const std::vector<Frame>& frames,
                                          std::string Frame::* token) {
    std::map<std::string, std::optional<Eigen::Affine3d>> wanted;
    for (const Frame& frame : frames) wanted[frame.*token];
    forEachRow(table, [&](const Json& row) {
        const auto entry = wanted.find(row.at("token"));
        if (entry == wanted.end()) return;
        const auto [x, y, z] = row.at("translation").get<std::array<double, 3>>();
        const auto [qw, qx, qy, qz] = row.at("rotation").get<std::array<double, 4>>();
        entry->second = Eigen::Translation3d(x, y, z) * Eigen::Quaterniond(qw, qx, qy, qz).normalized();
    });
    std::vector<Eigen::Affine3d> transforms;
    for (const Frame& frame : frames) {
        if (!wanted[frame.*token]) failIn(table, "has no row for {}", frame.file.filename().string());
        transforms.push_back(*wanted[frame.*token]);
    }
    return transforms;
}

/// From each frame's sensor to the world.
std::vector<Eigen::Affine3d> posesOf(const Path& tables, const std::vector<Frame>& frames) {
    auto poses = transformsOf(tables / "ego_pose.json", frames, &Frame::egoPose);
    const auto sensors = transformsOf(tables / "calibrated_sensor.json", frames, &Frame::sensor);
    for (std::size_t i = 0; i < frames.size(); ++i) poses[i] = poses[i] * sensors[i];
    return poses;
}

SourceFiles filesOf(Scene scene, const SourceOptions& options) {
    std::ranges::sort(scene.frames, {},
                      [](const Frame& frame) { return std::tie(frame.microseconds, frame.file); });
    const auto poses = posesOf(scene.tables, scene.frames);
    std::map<std::string, Path> labelFiles;
    if (const Path table = scene.tables / "lidarseg.json"; exists(table)) {
        forEachRow(table, [&](const Json& row) {
            labelFiles[row.at("sample_data_token")] = insidePath(table, row.at("filename"));
        });
    }
    SourceFiles files{
        .root = scene.tables.parent_path(), .sequence = true, .preset = "nuscenes", .scene = scene.name};
    for (std::size_t i = 0; i < scene.frames.size(); ++i) {
        const Frame& frame = scene.frames[i];
        const Path usual =
            "lidarseg" / scene.tables.filename() / Path(frame.token + "_lidarseg.bin").filename();
        const Path name = labelFiles.emplace(frame.token, usual).first->second;
        Path labels = (options.labels.empty() ? files.root : options.labels) / name;
        if (!options.labels.empty() && !exists(labels)) labels = options.labels / name.filename();
        files.scans.push_back(
            {frame.file, exists(labels) ? labels : Path(), name, toPose(poses[i]), frame.microseconds / 1e6});
    }
    return files;
}

std::optional<Scene> findScene(const Path& folder, const SourceOptions& options) {
    const auto holdsTables = [](const Path& path) {
        return is_directory(path) && !findIn(path, {"sample_data.json"}).empty();
    };
    std::vector<Path> tableFolders{folder};
    if (!holdsTables(folder)) {
        tableFolders = listFolder(folder);
        std::erase_if(tableFolders, [&](const Path& path) {
            const std::string name = path.filename();
            return !(name.starts_with('v') || (name == "annotation" && options.edition != Edition::First)) ||
                   !holdsTables(path);
        });
    }
    if (tableFolders.empty()) return std::nullopt;
    std::map<std::string, Scene> scenes;
    for (const Path& tables : tableFolders) addScenes(tables, scenes);
    return chooseScene(folder, scenes, options);
}

}  // namespace

std::optional<SourceFiles> findNuScenes(const Path& folder, const SourceOptions& options) {
    std::optional<Scene> scene = findScene(folder, options);
    return scene ? std::optional(filesOf(std::move(*scene), options)) : std::nullopt;
}

std::vector<NuScenesImage> findNuScenesImages(const Path& folder, const SourceOptions& options) {
    std::optional<Scene> scene = findScene(folder, options);
    if (!scene) return {};
    std::vector<Frame> frames = scene->frames;
    std::map<std::string, std::size_t> scanOfSample;
    for (std::size_t i = 0; i < frames.size(); ++i) scanOfSample[frames[i].sample] = i;
    std::ranges::copy_if(scene->images, std::back_inserter(frames), [&](const Frame& image) {
        return scanOfSample.contains(image.sample) && exists(image.file);
    });
    const auto poses = posesOf(scene->tables, frames);
    const Path table = scene->tables / "calibrated_sensor.json";
    std::map<std::string, Pose> intrinsics;
    forEachRow(table, [&](const Json& row) {
        const Json rows = row.value("camera_intrinsic", Json::array());
        for (std::size_t i = 0; i < 9 && !rows.empty(); ++i)
            intrinsics[row.at("token")].rows[i / 3 * 4 + i % 3] = rows.at(i / 3).at(i % 3);
    });
    std::vector<NuScenesImage> images;
    for (std::size_t i = scene->frames.size(); i < frames.size(); ++i) {
        const Frame& image = frames[i];
        if (!intrinsics.contains(image.sensor))
            failIn(table, "has no camera_intrinsic for {}", image.file.filename().string());
        const std::size_t scan = scanOfSample.at(image.sample);
        images.push_back({frames[scan].file.filename(), image.file.parent_path().filename(), image.file,
                          table,
                          toPose(toEigen(intrinsics.at(image.sensor)) * poses[i].inverse() * poses[scan])});
    }
    return images;
}

}  // namespace stipple
