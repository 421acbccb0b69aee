#include "core/io/bags/bag_source.h"

#include <fmt/ranges.h>

#include "core/io/ambiguity.h"
#include "core/io/bags/bag_poses.h"
#include "core/io/bags/deskew.h"
#include "core/io/paths.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr const char* metadataName = "metadata.yaml";
/// In seconds: how far a scan may lie outside the times of its poses.
constexpr double poseReach = 0.06;

std::vector<Path> bagFilesIn(const Path& folder) {
    std::vector<Path> files = listFolder(folder);
    // Playing a compressed rosbag2 leaves an unpacked twin beside each file.
    std::erase_if(files, [](const Path& file) {
        return !isBagFile(file) || is_directory(file) ||
               (extensionOf(file) == ".zstd" && exists(Path(file).replace_extension()));
    });
    return files;
}

/// The files are read without rosbag2's list of them, which a crash leaves unwritten. It only shows a loss.
void warnOfMissingFiles(const Path& folder, std::vector<std::string>& warnings) {
    if (!is_regular_file(folder / metadataName)) return;
    LineReader lines(folder / metadataName);
    while (const auto line = lines.next()) {
        const std::string_view item = trimmed(line->text);
        if (!item.starts_with("- ") || item.find(':') != std::string_view::npos) continue;
        Path file = folder / Path(item.substr(2)).filename();
        if (!isBagFile(file) || exists(file) ||
            (extensionOf(file) == ".zstd" && exists(file.replace_extension())))
            continue;
        warnings.push_back(fmt::format("{}: this part of the recording is missing", file.string()));
    }
}

std::vector<Path> filesOf(const Path& path, std::vector<std::string>& warnings) {
    if (!exists(path)) failIn(path, "no such file or folder");
    const Path folder = is_directory(path) ? path : path.parent_path();
    if (!is_directory(path) && isBagFile(path)) {
        if (!is_regular_file(path)) failIn(path, "not a file or folder");
        if (exists(folder / metadataName) && bagFilesIn(folder).size() > 1) {
            warnings.push_back(
                path.string() +
                ": only this part of a split recording is read; open its folder for all of it");
        }
        return {path};
    }
    warnOfMissingFiles(folder, warnings);
    std::vector<Path> files = bagFilesIn(folder);
    if (files.empty()) failIn(folder, "holds none of the recording's .db3 or .mcap files");
    if (extensionOf(files[0]) == ".db3" && !exists(folder / metadataName))
        warnings.push_back(folder.string() +
                           ": has no metadata.yaml, so the recording may have been cut short");
    return files;
}

bool holdsScans(const Path& folder, const SourceOptions& options) try {
    return !findSourceFiles(folder, options).scans.empty();
} catch (const Error&) {
    return false;
}

[[noreturn]] void failWithoutClouds(const Path& path, const Recording& recording) {
    constexpr std::size_t mostNamed = 12;
    std::vector<std::string> others;
    for (const auto& [name, type] : recording.types) {
        if (others.size() < mostNamed) others.push_back(fmt::format("{} ({})", excerpt(name), excerpt(type)));
    }
    if (others.empty() && !recording.warnings.empty())
        failIn(path, "truncated before its first whole message");
    if (others.empty()) failIn(path, "holds no messages");
    failIn(path,
           "has no PointCloud2 or Livox CustomMsg in ROS 1's or ROS 2's encoding{}; its topics are {}{}",
           recording.warnings.empty() ? "" : " before it is truncated or damaged", fmt::join(others, ", "),
           recording.types.size() > mostNamed ? " and more" : "");
}

void requireOneTopic(const Path& path, const Recording& recording, const SourceOptions& options) {
    if (recording.cloudTopics.empty()) failWithoutClouds(path, recording);
    if (options.topic.empty() ? recording.cloudTopics.size() == 1
                              : recording.cloudTopics.contains(recording.topic))
        return;
    std::vector<Reading> readings;
    for (const auto& [name, clouds] : recording.cloudTopics) {
        readings.push_back(
            {fmt::format("{} scans", clouds),
             "--topic " + name,
             options,
             {{"topic", "type", "scans"}, {name, recording.types.at(name), std::to_string(clouds)}}});
        if (options.asking) readings.back().description += " of " + name;
        readings.back().options.topic = name;
    }
    throw Ambiguous(path,
                    options.topic.empty() ? "it has several topics of clouds"
                                          : "it has no clouds in the topic " + excerpt(options.topic),
                    std::move(readings));
}

/// By its time, which stays the same whichever files and scans of the recording are chosen.
std::string scanName(std::int64_t nanoseconds, std::size_t earlierTwins) {
    return fmt::format("{:010}.{:09}{}.msg", nanoseconds / 1'000'000'000, nanoseconds % 1'000'000'000,
                       earlierTwins == 0 ? "" : fmt::format("_{}", earlierTwins + 1));
}

void placeByBag(SourceFiles& files, const Path& path, const Recording& recording, SourceOptions options) {
    std::map<std::string, std::shared_ptr<const Motion>> byFrame;
    for (std::size_t i = 0; i < files.scans.size(); ++i) {
        ScanFiles& scan = files.scans[i];
        const std::string& frame = recording.clouds[i]->header().frame;
        // An empty cloud may lack even a frame.
        if (scan.cloud->records() == 0 && frame.empty()) {
            scan.pose = Pose{};
            continue;
        }
        const auto [entry, isNew] = byFrame.try_emplace(frame);
        if (const auto found =
                isNew ? findBagMotion(path, recording, frame, options, files.warnings) : std::nullopt) {
            entry->second = std::make_shared<const Motion>(found->motion);
            files.posesFrom = found->origin;
            // Clouds in other frames must end in the same one.
            options.fixedFrame = found->fixed;
        }
        scan.motion = entry->second;
        if (scan.motion) scan.pose = scan.motion->at(*scan.time, poseReach);
    }
    const auto isPlaced = [](const ScanFiles& scan) { return scan.pose && scan.motion; };
    if (std::ranges::any_of(files.scans, isPlaced)) return;
    for (ScanFiles& scan : files.scans) {
        scan.pose.reset();
        if (!scan.motion) continue;
        failIn(path,
               "{} has poses from {:.3f} to {:.3f} s, but the scans run from {:.3f} to {:.3f} s, perhaps by "
               "another clock; --estimate-poses or --no-poses does without them",
               files.posesFrom, scan.motion->span().first, scan.motion->span().second,
               *files.scans.front().time, *files.scans.back().time);
    }
}

void findLabels(SourceFiles& files, const Path& folder) {
    bool any = false;
    for (ScanFiles& scan : files.scans) {
        scan.labels = findCompanion(folder, scan.name(), ".label");
        any = any || !scan.labels.empty();
    }
    if (!any)
        failIn(folder, "holds no label file named after a scan, such as {}.label",
               scanStem(files.scans[0].name()));
}

}  // namespace

bool isBag(const Path& path, const SourceOptions& options) {
    if (!is_directory(path)) return isBagFile(path) || path.filename() == metadataName;
    // A bag may also lie among the scans that were taken out of it.
    return !bagFilesIn(path).empty() && (!options.topic.empty() || !holdsScans(path, options));
}

std::shared_ptr<const Recording> openRecording(const Path& path, const SourceOptions& options,
                                               Progress& progress, std::vector<std::string>& warnings) {
    std::shared_ptr<const Recording> recording = surveyRecording(filesOf(path, warnings), options, progress);
    requireOneTopic(path, *recording, options);
    if (!recording->cloudFault.empty()) throw Error(recording->cloudFault);
    warnings.insert(warnings.end(), recording->warnings.begin(), recording->warnings.end());
    return recording;
}

SourceFiles findBagScans(const Path& path, SourceOptions& options, Progress& progress) {
    SourceFiles files{.root = path, .sequence = true, .recording = true};
    const std::shared_ptr<const Recording> recording = openRecording(path, options, progress, files.warnings);
    std::size_t twins = 0;
    std::int64_t previous = -1;
    for (const std::shared_ptr<const MessageCloud>& cloud : recording->clouds) {
        const MessageHeader& header = cloud->header();
        twins = std::exchange(previous, header.nanoseconds) == header.nanoseconds ? twins + 1 : 0;
        files.scans.push_back({.points = cloud->path(),
                               .time = header.time(),
                               .cloud = cloud,
                               .partName = scanName(header.nanoseconds, twins)});
    }
    if (!std::ranges::all_of(recording->clouds, &MessageCloud::stamped)) {
        files.warnings.push_back(
            path.string() +
            ": some clouds have no time in their header, and get the time when they were recorded");
    }
    if (!options.labels.empty()) findLabels(files, options.labels);
    if (takesBagPoses(options)) placeByBag(files, path, *recording, options);
    if (const auto clock = options.noDeskew || options.noPoses ? std::nullopt : PointClock::find(files))
        files.clock = std::make_shared<const PointClock>(*clock);
    options.topic = recording->topic;
    return files;
}

}  // namespace stipple
