// nuScenes keeps its scans in one folder for all scenes, and JSON tables say which belong together.

#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>

#include "core/io/ambiguity.h"
#include "core/io/arrays/label_arrays.h"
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
    /// `root` is what the tables' file names start from.
    Path tables, root;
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

/// Lyft's tables may lie a folder deeper than nuScenes's.
Path rootOf(const Path& tables, const Path& file) {
    const Path usual = tables.parent_path();
    const bool nested = usual.filename() == tables.filename() && !exists(usual / *file.begin());
    return nested ? usual.parent_path() : usual;
}

/// Adds the scenes whose LiDAR key frames have been downloaded, by name: all, or the one that is `chosen`.
void addScenes(const Path& tables, const std::string& chosen, bool withImages,
               std::map<std::string, Scene>& scenes) {
    std::map<std::string, std::string, std::less<>> sceneNames, sceneOfSample;
    forEachRow(tables / "scene.json", [&](const Json& row) {
        if (chosen.empty() || row.at("name") == chosen) sceneNames[row.at("token")] = row.at("name");
    });
    if (sceneNames.empty()) return;
    forEachRow(tables / "sample.json", [&](const Json& row) {
        const auto scene = sceneNames.find(row.at("scene_token").get<std::string>());
        if (scene != sceneNames.end()) sceneOfSample[row.at("token")] = scene->second;
    });
    const auto wanted = [&](std::string_view row) {
        const auto sample = peekAt(row, "sample_token");
        if ((sample && !sceneOfSample.contains(*sample)) || peekAt(row, "is_key_frame") == "false")
            return false;
        const auto file = peekAt(row, "filename");
        return withImages || !file || extensionOf(*file) == ".bin";
    };
    const auto add = [&](const Json& row) {
        const auto name = sceneOfSample.find(row.at("sample_token").get<std::string>());
        const Path file = insidePath(tables / "sample_data.json", row.at("filename"));
        const std::string extension = extensionOf(file);
        if (name == sceneOfSample.end() || !row.at("is_key_frame").get<bool>() ||
            (extension != ".bin" && extension != ".jpg" && extension != ".jpeg" && extension != ".png"))
            return;
        Scene& scene = scenes[name->second];
        // The mini set repeats scenes of the full one.
        if (scene.tables.empty()) scene = {.tables = tables, .name = name->second};
        if (scene.tables != tables) return;
        if (extension == ".bin" && scene.root.empty()) scene.root = rootOf(tables, file);
        (extension == ".bin" ? scene.frames : scene.images)
            .push_back({row.at("token"), row.at("ego_pose_token"), row.at("calibrated_sensor_token"), file,
                        row.at("timestamp"), row.at("sample_token")});
    };
    forEachRow(tables / "sample_data.json", add, wanted);
    for (auto& [name, scene] : scenes) {
        for (auto* frames : {&scene.frames, &scene.images}) {
            for (Frame& frame : *frames) frame.file = scene.root / frame.file;
        }
    }
    std::erase_if(scenes, [](const auto& entry) {
        return std::ranges::none_of(entry.second.frames,
                                    [](const Frame& frame) { return exists(frame.file); });
    });
}

const Scene& chooseScene(const Path& folder, const std::map<std::string, Scene>& scenes,
                         const SourceOptions& options) {
    if (scenes.contains(options.scene)) return scenes.at(options.scene);
    if (!options.scene.empty()) failIn(folder, "has no scans of a scene named \"{}\"", options.scene);
    if (scenes.empty()) failIn(folder, "no scans: none of the LiDAR files in its tables is present");
    if (scenes.size() == 1) return scenes.begin()->second;
    std::vector<Reading> readings;
    for (const auto& [name, scene] : scenes) {
        Reading& reading = readings.emplace_back(fmt::format("{}, {} scans", name, scene.frames.size()),
                                                 "--scene " + name, options);
        reading.options.scene = name;
        reading.preview = {{"scan"}};
        for (const Frame& frame : scene.frames) reading.preview.push_back({frame.file.filename().string()});
    }
    throw Ambiguous(folder, fmt::format("it holds {} scenes, and a project takes one", scenes.size()),
                    std::move(readings));
}

/// The transform of each frame in the table that its `token` refers to.
std::vector<Eigen::Affine3d> transformsOf(const Path& table, const std::vector<Frame>& frames,
                                          std::string Frame::* token) {
    std::map<std::string, std::optional<Eigen::Affine3d>, std::less<>> wanted;
    for (const Frame& frame : frames) wanted[frame.*token];
    const auto take = [&](const Json& row) {
        const auto entry = wanted.find(row.at("token").get<std::string>());
        if (entry == wanted.end()) return;
        const auto [x, y, z] = row.at("translation").get<std::array<double, 3>>();
        const auto [qw, qx, qy, qz] = row.at("rotation").get<std::array<double, 4>>();
        entry->second = Eigen::Translation3d(x, y, z) * Eigen::Quaterniond(qw, qx, qy, qz).normalized();
    };
    forEachRow(table, take, [&](std::string_view row) {
        const auto name = peekAt(row, "token");
        return !name || wanted.contains(*name);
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

/// For each frame, the name of its file of that kind, whether or not that exists.
std::vector<Path> labelNames(const Scene& scene, const std::string& kind, std::string_view ending) {
    std::map<std::string, Path, std::less<>> names;
    for (const Frame& frame : scene.frames)
        names[frame.token] =
            kind / scene.tables.filename() / Path(frame.token + std::string(ending)).filename();
    if (const Path table = scene.tables / (kind + ".json"); exists(table)) {
        forEachRow(table, [&](const Json& row) {
            const auto name = names.find(row.at("sample_data_token").get<std::string>());
            if (name != names.end()) name->second = insidePath(table, row.at("filename"));
        });
    }
    std::vector<Path> inOrder;
    inOrder.reserve(scene.frames.size());
    for (const Frame& frame : scene.frames) inOrder.push_back(names[frame.token]);
    return inOrder;
}

SourceFiles filesOf(Scene scene, const SourceOptions& options) {
    SourceFiles files{.root = scene.root,
                      .sequence = true,
                      .preset = "nuscenes",
                      .scene = scene.name,
                      .tables = scene.tables};
    if (const auto absent =
            std::erase_if(scene.frames, [](const Frame& frame) { return !exists(frame.file); })) {
        files.warnings.push_back(
            fmt::format("{}: {} scans that its tables give {} are not there, and are left out",
                        scene.root.string(), absent, scene.name));
    }
    std::ranges::sort(scene.frames, {},
                      [](const Frame& frame) { return std::tie(frame.microseconds, frame.file); });
    // The table of poses is the second largest.
    const auto poses = options.noPoses ? std::vector<Eigen::Affine3d>() : posesOf(scene.tables, scene.frames);
    const auto classNames = labelNames(scene, "lidarseg", "_lidarseg.bin"),
               panopticNames = labelNames(scene, "panoptic", panopticEnding);
    const auto find = [&](const Path& name) {
        Path file = (options.labels.empty() ? files.root : options.labels) / name;
        if (!options.labels.empty() && !exists(file)) file = options.labels / name.filename();
        return exists(file) ? file : Path();
    };
    for (std::size_t i = 0; i < scene.frames.size(); ++i) {
        const Frame& frame = scene.frames[i];
        const Path classes = find(classNames[i]),
                   panoptic = options.edition == Edition::First ? Path() : find(panopticNames[i]);
        files.scans.push_back({.points = frame.file,
                               .labels = classes.empty() ? panoptic : classes,
                               .labelsInExport = classNames[i],
                               .pose = poses.empty() ? std::nullopt : std::optional(toPose(poses[i])),
                               .time = frame.microseconds / 1e6,
                               .token = frame.token,
                               .panoptic = panoptic,
                               .panopticInExport = panopticNames[i]});
    }
    if (options.edition != Edition::First)
        files.classes = ownCategories(
            scene.tables,
            std::ranges::any_of(files.scans, [](const ScanFiles& scan) { return !scan.labels.empty(); }));
    return files;
}

std::vector<Path> tableFoldersIn(const Path& folder, const SourceOptions& options) {
    const auto holdsTables = [](const Path& path) {
        return is_directory(path) && !findIn(path, {"sample_data.json"}).empty();
    };
    if (holdsTables(folder)) return {folder};
    std::vector<Path> found;
    for (const Path& entry : listFolder(folder)) {
        const std::string name = entry.filename().string();
        if (name.starts_with('v') && holdsTables(entry)) {
            found.push_back(entry);
        } else if (options.edition != Edition::First) {
            std::error_code unreadable;
            for (const Path& place : {entry, entry / name}) {
                if (exists(place / "sample_data.json", unreadable) && exists(place / "scene.json"))
                    found.push_back(place);
            }
        }
    }
    return found;
}

std::map<std::string, Scene> scenesIn(const std::vector<Path>& tableFolders, const SourceOptions& options,
                                      bool withImages) {
    std::map<std::string, Scene> scenes;
    for (const Path& tables : tableFolders) addScenes(tables, options.scene, withImages, scenes);
    return scenes;
}

}  // namespace

std::optional<SourceFiles> findNuScenes(const Path& folder, const SourceOptions& options) {
    const std::vector<Path> tableFolders = tableFoldersIn(folder, options);
    if (tableFolders.empty()) return std::nullopt;
    const auto scenes = scenesIn(tableFolders, options, false);
    if (scenes.empty() && options.scene.empty() && is_directory(folder / "lidar"))
        return SourceFiles{
            .root = folder, .tables = tableFolders[0], .classes = ownCategories(tableFolders[0], false)};
    return filesOf(chooseScene(folder, scenes, options), options);
}

std::vector<NuScenesImage> findNuScenesImages(const Path& folder, const SourceOptions& options) {
    const auto scenes = scenesIn(tableFoldersIn(folder, options), options, true);
    if (scenes.empty()) return {};
    const Scene* scene = &chooseScene(folder, scenes, options);
    std::vector<Frame> frames = scene->frames;
    std::map<std::string, std::size_t> scanOfSample;
    for (std::size_t i = 0; i < frames.size(); ++i) {
        if (exists(frames[i].file)) scanOfSample[frames[i].sample] = i;
    }
    std::ranges::copy_if(scene->images, std::back_inserter(frames), [&](const Frame& image) {
        return scanOfSample.contains(image.sample) && exists(image.file);
    });
    const auto poses = posesOf(scene->tables, frames);
    const Path table = scene->tables / "calibrated_sensor.json";
    std::map<std::string, Pose> intrinsics;
    std::map<std::string, std::vector<double>> distortions;
    // Lyft has all its cameras' images in one folder.
    std::map<std::string, std::string> sensorNames, channels;
    if (const Path sensors = scene->tables / "sensor.json"; exists(sensors))
        forEachRow(sensors, [&](const Json& row) { sensorNames[row.at("token")] = row.at("channel"); });
    forEachRow(table, [&](const Json& row) {
        if (const auto name = sensorNames.find(row.value("sensor_token", "")); name != sensorNames.end())
            channels[row.at("token")] = name->second;
        if (const Json lens = row.value("camera_distortion", Json()); lens.is_array())
            lens.get_to(distortions[row.at("token")]);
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
        images.push_back({frames[scan].file.filename().string(),
                          channels.contains(image.sensor) ? channels[image.sensor]
                                                          : image.file.parent_path().filename().string(),
                          image.file, table,
                          toPose(toEigen(intrinsics.at(image.sensor)) * poses[i].inverse() * poses[scan]),
                          distortions[image.sensor]});
    }
    return images;
}

}  // namespace stipple
