#include "core/io/poses/place_scans.h"

#include "core/io/ambiguity.h"
#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/poses/estimate.h"
#include "core/io/poses/overlap.h"
#include "core/io/poses/pose_file.h"
#include "core/io/poses/tiles.h"

namespace stipple {
namespace {

Path findPoseFile(const SourceFiles& files) {
    Path found =
        findIn(files.root, {"poses.txt", "poses.csv", "pose.txt", "groundtruth.txt", "trajectory.txt"});
    if (!found.empty()) return found;
    const Path scanFolder = files.scans[0].points.parent_path();
    const std::string name = scanFolder.filename();
    found = findIn(scanFolder.parent_path(), {name + "-pose.txt", name + "_poses.txt"});
    // KITTI's odometry set keeps the poses of sequences/04 in poses/04.txt.
    if (found.empty() && files.root.parent_path().filename() == "sequences") {
        found = findCompanion(files.root.parent_path().parent_path() / "poses", files.root, ".txt");
    }
    return found;
}

void setTimes(const SourceFiles& files, SourceInfo& info) {
    for (std::size_t i = 0; i < info.scans.size(); ++i) {
        info.scans[i].time = files.scans[i].time ? files.scans[i].time : timeInName(info.scans[i].name);
    }
    const Path file = findIn(files.root, {"times.txt", "timestamps.txt"});
    if (file.empty()) return;
    // Labelling needs no times, so a fault in them costs only a warning.
    try {
        if (!readTimes(file, info.scans, files.kittiLayout)) failIn(file, "too few times for the scans");
    } catch (const Error& error) {
        info.warnings.push_back(fmt::format("{}; its times are ignored", error.what()));
    }
}

void placeByFile(const Source& source, const Path& file, const SourceOptions& options, SourceInfo& info) {
    const SourceFiles& files = *source.files();
    const Path calibrationFile =
        options.calibration.empty() ? findIn(files.root, {"calib.txt"}) : options.calibration;
    const auto calibration =
        calibrationFile.empty() ? std::nullopt : std::optional(readCalibration(calibrationFile));
    const std::vector<Pose> poses = readPoses(file, info.scans, files.kittiLayout, info.warnings);
    info.reading.poses = file;
    info.reading.calibration = calibrationFile;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        info.scans[i].pose = calibration ? toLidarPose(poses[i], *calibration) : poses[i];
    }
    if (const auto doubt = diagnosePoses(source, poses, calibration))
        info.warnings.push_back(file.string() + ": " + *doubt);
}

/// Nothing unless `file` has a pose for each scan.
std::optional<Reading> readingWithPoses(const Path& file, const SourceFiles& files,
                                        std::span<const Scan> scans, SourceOptions options) try {
    constexpr std::size_t previewedScans = 8;
    std::vector<std::string> doubts;
    const std::vector<Pose> poses = readPoses(file, scans, files.kittiLayout, doubts);
    options.poses = file;
    Reading reading{"poses from " + file.filename().string(),
                    "--poses " + file.string(),
                    std::move(options),
                    {{"scan", "x", "y", "z"}}};
    for (std::size_t i = 0; i < std::min(previewedScans, scans.size()); ++i) {
        auto& row = reading.preview.emplace_back(1, scans[i].name);
        for (int axis = 0; axis < 3; ++axis) row.push_back(fmt::format("{:.5f}", poses[i].origin()[axis]));
    }
    return reading;
} catch (const Error&) {
    return std::nullopt;
}

/// The text files in a sequence's folder that are no scans, and those beside it that are named after it.
std::vector<Path> textFilesNear(const SourceFiles& files) {
    std::vector<Path> near = listFolder(files.root);
    std::error_code unreadable;
    for (const Path& entry : std::filesystem::directory_iterator(files.root.parent_path(), unreadable)) {
        if (entry.filename().string().starts_with(files.root.filename().string())) near.push_back(entry);
    }
    std::erase_if(near, [&](const Path& file) {
        return formatOf(file) != "csv" || std::ranges::count(files.scans, file, &ScanFiles::points) > 0;
    });
    std::ranges::sort(near);
    return near;
}

}  // namespace

void askAboutPoses(const Path& source, const SourceOptions& options) {
    if (options.choosesPoses() || !options.scene.empty() || !is_directory(source)) return;
    const SourceFiles files =
        findSourceFiles((absolute(source).lexically_normal() / "").parent_path(), options);
    if (!files.sequence || files.scans[0].pose || !findIn(files.root, {"poses.txt"}).empty()) return;

    SourceInfo info;
    for (const ScanFiles& scan : files.scans) info.scans.push_back({.name = scan.points.filename()});
    setTimes(files, info);
    std::vector<Reading> readings;
    for (const Path& file : textFilesNear(files)) {
        if (auto reading = readingWithPoses(file, files, info.scans, options))
            readings.push_back(std::move(*reading));
    }
    if (readings.empty() || (readings.size() == 1 && readings[0].options.poses == findPoseFile(files)))
        return;

    readings.push_back({"poses estimated from the scans",
                        "--estimate-poses",
                        options,
                        {{"The scans are registered to one another, which takes a while."}}});
    readings.back().options.estimatePoses = true;
    readings.push_back(
        {"no poses", "--no-poses", options, {{"Each scan opens by itself, in its own frame."}}});
    readings.back().options.noPoses = true;
    throw Ambiguous(files.root, "it has no poses.txt, but other files could hold its poses",
                    std::move(readings));
}

void placeScans(FileSource& source, const SourceOptions& options, Progress& progress) {
    SourceInfo& info = source.info();
    const SourceFiles& files = *source.files();
    if (!files.sequence) {
        if (!options.poses.empty()) failIn(options.poses, "poses place a folder of scans, not a single file");
        return;
    }
    setTimes(files, info);
    info.kind = options.sameFrame ? SourceKind::Tiles : SourceKind::Drive;
    info.posed = options.sameFrame || !options.noPoses;
    if (options.sameFrame || options.noPoses) return;
    if (!options.poses.empty()) {
        placeByFile(source, options.poses, options, info);
    } else if (options.estimatePoses) {
        const std::vector<Pose> poses = estimatePoses(source, progress);
        for (std::size_t i = 0; i < poses.size(); ++i) info.scans[i].pose = poses[i];
    } else if (files.scans[0].pose) {
        for (std::size_t i = 0; i < info.scans.size(); ++i) info.scans[i].pose = *files.scans[i].pose;
    } else if (const Path file = findPoseFile(files); !file.empty()) {
        placeByFile(source, file, options, info);
    } else if (options.edition != Edition::First && coverOneArea(files, info.warnings)) {
        info.kind = SourceKind::Tiles;
        info.reading.sameFrame = true;
    } else {
        info.posed = false;
    }
}

}  // namespace stipple
