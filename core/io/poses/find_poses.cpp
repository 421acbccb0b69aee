#include "core/io/poses/find_poses.h"

#include <algorithm>
#include <set>

#include "core/io/ambiguity.h"
#include "core/io/bags/bag_source.h"
#include "core/io/formats/formats.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

/// Where a name has several of these words, the first counts: a loop closer's result beats raw odometry.
constexpr std::string_view poseWords[] = {"optim", "pose", "traj", "groundtruth", "tum", "state", "odom"};

std::size_t likelihoodRank(const Path& file) {
    const std::string name = lowerCase(file.filename().string());
    return std::ranges::find_if(poseWords, [&](auto word) { return name.find(word) != std::string::npos; }) -
           poseWords;
}

/// Empty for a file that is no pose file.
std::vector<ScanPose> tryPoses(const Path& file, const SourceFiles& files, std::span<const Scan> scans) try {
    std::vector<std::string> doubts;
    return readPoses(file, scans, files.kittiLayout, {}, doubts)[0].poses;
} catch (const Error&) {
    return {};
}

bool isPosed(const ScanPose& scan) {
    return scan.pose.has_value();
}

/// Nothing unless `file` has a pose for each scan.
std::optional<Reading> readingWithPoses(const Path& file, const SourceFiles& files,
                                        std::span<const Scan> scans, SourceOptions options) {
    constexpr std::size_t previewedScans = 8;
    const std::vector<ScanPose> poses = tryPoses(file, files, scans);
    if (poses.empty() || !std::ranges::all_of(poses, isPosed)) return std::nullopt;
    options.poses = file;
    options.autoPoses = true;
    Reading reading{"poses from " + file.filename().string(),
                    "--poses " + file.string(),
                    std::move(options),
                    {{"scan", "x", "y", "z"}}};
    for (std::size_t i = 0; i < std::min(previewedScans, scans.size()); ++i) {
        auto& row = reading.preview.emplace_back(1, scans[i].name);
        for (int axis = 0; axis < 3; ++axis)
            row.push_back(fmt::format("{:.5f}", poses[i].pose.value_or(Pose{}).origin()[axis]));
    }
    return reading;
}

/// The text files in a sequence's folder that are no scans, and those beside it that are named after it or
/// that lie beside a folder with a name such as Scans. The likeliest poses come first.
std::vector<Path> textFilesNear(const SourceFiles& files) {
    std::vector<Path> near = listFolder(files.root);
    if (const Path own = findIn(files.root, {"pose", "poses"}); is_directory(own)) {
        // One with a file for each scan holds no pose file.
        if (const std::vector<Path> inside = listFolder(own); inside.size() == 1) near.push_back(inside[0]);
    }
    const std::string name = files.root.filename().string();
    const bool onlyScans =
        std::ranges::count(std::array{"scans", "pcd", "pcds", "clouds", "data"}, lowerCase(name)) > 0;
    std::error_code unreadable;
    for (const Path& entry : std::filesystem::directory_iterator(files.root.parent_path(), unreadable)) {
        if (entry.filename().string().starts_with(name) ||
            (onlyScans && likelihoodRank(entry) < std::size(poseWords)))
            near.push_back(entry);
    }
    std::set<Path> scans;
    for (const ScanFiles& scan : files.scans) scans.insert(scan.points);
    std::erase_if(near, [&](const Path& file) {
        const bool text = formatOf(file) == "csv" || extensionOf(file) == ".tum" ||
                          file.filename() == "pose.json" ||
                          (formatOf(file) == "npy" && likelihoodRank(file) < std::size(poseWords));
        return !text || scans.contains(file);
    });
    std::ranges::sort(near, {}, [](const Path& file) { return std::pair(likelihoodRank(file), file); });
    return near;
}

}  // namespace

Path findUsualPoseFile(const SourceFiles& files) {
    Path found =
        findIn(files.root, {"poses.txt", "poses.csv", "pose.txt", "groundtruth.txt", "trajectory.txt"});
    if (!found.empty()) return found;
    const Path scanFolder = files.scans[0].points.parent_path();
    const std::string name = scanFolder.filename().string();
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
    Path file = findIn(files.root, {"times.txt", "timestamps.txt"});
    if (file.empty()) file = findIn(files.root / "velodyne_points", {"timestamps.txt"});
    if (file.empty() || files.recording) return;
    // Labelling needs no times, so a fault in them costs only a warning.
    try {
        if (!readTimes(file, info.scans, files.kittiLayout)) failIn(file, "too few times for the scans");
    } catch (const Error& error) {
        info.warnings.push_back(fmt::format("{}; its times are ignored", error.what()));
    }
}

Path findOtherPoseFile(const SourceFiles& files, std::span<const Scan> scans,
                       std::vector<std::string>& faults) {
    for (const Path& file : textFilesNear(files)) {
        if (likelihoodRank(file) == std::size(poseWords)) continue;
        try {
            std::vector<std::string> doubts;
            if (std::ranges::any_of(readPoses(file, scans, files.kittiLayout, {}, doubts)[0].poses, isPosed))
                return file;
        } catch (const Error& error) {
            faults.push_back(fmt::format("{}; it is passed over", error.what()));
        }
    }
    return {};
}

std::vector<ScanPose> viewpointsOf(const SourceFiles& files) {
    std::vector<ScanPose> poses;
    poses.reserve(files.scans.size());
    for (const ScanFiles& scan : files.scans) poses.push_back({scan.cloud->layout().viewpoint});
    if (std::ranges::count(poses, poses[0].pose, &ScanPose::pose) == std::ssize(poses)) return {};
    return poses;
}

void askAboutPoses(const Path& source, const SourceOptions& options) {
    if (options.choosesPoses() || !options.scene.empty() || !is_directory(source) || isBag(source, options))
        return;
    const SourceFiles files =
        findSourceFiles((absolute(source).lexically_normal() / "").parent_path(), options);
    if (!files.sequence || files.recording || files.scans[0].pose ||
        !findIn(files.root, {"poses.txt"}).empty())
        return;

    SourceInfo info;
    for (const ScanFiles& scan : files.scans) info.scans.push_back({.name = scan.points.filename().string()});
    setTimes(files, info);
    std::vector<Reading> readings;
    for (const Path& file : textFilesNear(files)) {
        if (auto reading = readingWithPoses(file, files, info.scans, options))
            readings.push_back(std::move(*reading));
    }
    if (readings.empty() || (readings.size() == 1 && readings[0].options.poses == findUsualPoseFile(files)))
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

}  // namespace stipple
