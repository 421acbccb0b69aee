#include "core/io/poses/place_scans.h"

#include <algorithm>

#include "core/io/ambiguity.h"
#include "core/io/bags/deskew.h"
#include "core/io/paths.h"
#include "core/io/poses/estimate.h"
#include "core/io/poses/find_poses.h"
#include "core/io/poses/kitti360.h"
#include "core/io/poses/overlap.h"
#include "core/io/poses/oxts.h"
#include "core/io/poses/tiles.h"

namespace stipple {
namespace {

/// Where poses were found, and each way to read them.
struct FoundPoses {
    std::string place;
    std::vector<PoseReading> readings;
    std::optional<Pose> calibration;
    /// The data set's own tables leave no room for a mistake of the user's.
    bool trusted = false;
};

/// RELLIS-3D's poses are its Ouster's, to which its Velodyne is mounted back to front.
void turnToRellisVelodyne(FoundPoses& found, SourceInfo& info) {
    for (PoseReading& reading : found.readings) {
        for (ScanPose& scan : reading.poses) {
            for (const int at : {0, 1, 4, 5, 8, 9}) {
                if (scan.pose) scan.pose->rows[at] *= -1;
            }
        }
    }
    info.warnings.push_back(found.place +
                            ": these are the Ouster's poses, so they are turned by 180 degrees for "
                            "the Velodyne; the distance between the two sensors is ignored");
}

FoundPoses posesInFile(const Path& file, const SourceFiles& files, const SourceOptions& options,
                       SourceInfo& info) {
    const Path calibration =
        options.calibration.empty() ? findIn(files.root, {"calib.txt"}) : options.calibration;
    FoundPoses found{file.string()};
    if (!calibration.empty()) found.calibration = readCalibration(calibration);
    found.readings = readPoses(file, info.scans, files.kittiLayout, options, info.warnings);
    if (options.edition != Edition::First && file == files.root / "poses.txt" &&
        files.scans[0].points.parent_path().filename() == "vel_cloud_node_kitti_bin") {
        turnToRellisVelodyne(found, info);
    }
    info.reading.poses = file;
    info.reading.calibration = calibration;
    return found;
}

std::optional<FoundPoses> findPoses(const SourceFiles& files, const SourceOptions& options,
                                    SourceInfo& info) {
    if (!options.poses.empty()) return posesInFile(options.poses, files, options, info);
    if (std::ranges::any_of(files.scans, [](const ScanFiles& scan) { return scan.pose.has_value(); })) {
        FoundPoses found{.place = files.posesFrom, .readings = {{}}, .trusted = !files.recording};
        for (const ScanFiles& scan : files.scans) {
            found.readings[0].poses.push_back(
                {scan.pose, fmt::format("{}: {} has no pose for scan {}", info.path.string(), files.posesFrom,
                                        scan.name())});
        }
        return found;
    }
    if (files.recording) return std::nullopt;
    if (const Path file = findUsualPoseFile(files); !file.empty())
        return posesInFile(file, files, options, info);

    std::vector<std::string> unasked;
    const Path other = findOtherPoseFile(files, info.scans, options.autoPoses ? info.warnings : unasked),
               oxts = findOxts(files), kitti360 = findKitti360Poses(files);
    std::vector<ScanPose> viewpoints = viewpointsOf(files);
    const Path file = !other.empty() ? other : !oxts.empty() ? oxts : kitti360;
    if (file.empty() && viewpoints.empty()) return std::nullopt;
    const std::string place = file.empty() ? "the scans' VIEWPOINT" : file.string();
    if (!options.autoPoses && !(options.asking && other.empty())) {
        info.warnings.push_back(
            fmt::format("{} seems to hold poses, which are not used; --poses auto takes them", place));
        return std::nullopt;
    }
    info.reading.autoPoses = true;
    if (!other.empty()) return posesInFile(other, files, options, info);
    return FoundPoses{place,
                      {{"", file.empty() ? std::move(viewpoints)
                                         : (oxts.empty() ? readKitti360Poses : readOxts)(file, info.scans,
                                                                                         info.warnings)}}};
}

/// Those of the time range, and of them every so many.
std::vector<std::size_t> wantedScans(const SourceInfo& info, const SourceOptions& options) {
    std::vector<std::size_t> wanted;
    std::size_t inRange = 0;
    for (std::size_t scan = 0; scan < info.scans.size(); ++scan) {
        if (options.timeRange) {
            const std::optional<double> time = info.scans[scan].time, start = info.scans[0].time;
            if (!time || !start)
                failIn(info.path, "its scans have no times, so --time cannot choose among them");
            // A clock since 1970 leaves a double this much of a second.
            constexpr double rounding = 1e-6;
            const double since = *time - *start;
            if (since < options.timeRange->first - rounding || since > options.timeRange->second + rounding)
                continue;
        }
        if (inRange++ % options.every == 0) wanted.push_back(scan);
    }
    if (wanted.empty()) failIn(info.path, "has no scan in that range of time");
    return wanted;
}

void dropUnposed(std::vector<std::size_t>& wanted, std::span<const ScanPose> poses,
                 const SourceOptions& options, SourceInfo& info) {
    const auto unposed = [&](std::size_t scan) { return !poses[scan].pose; };
    const auto first = std::ranges::find_if(wanted, unposed);
    if (first == wanted.end()) return;
    const std::string cause = poses[*first].whyNone;
    const std::size_t dropped = std::erase_if(wanted, unposed);
    if (wanted.empty()) fail("{}", cause);
    if (!options.skipUnposed && options.asking) {
        Reading rest{fmt::format("only the {} scans that have a pose", wanted.size()), "--skip-unposed",
                     options};
        rest.options.skipUnposed = true;
        throw Ambiguous(info.path, fmt::format("{} of its scans have no pose: {}", dropped, cause), {rest});
    }
    if (!options.skipUnposed) fail("{}; --skip-unposed leaves out the {} that have none", cause, dropped);
    info.warnings.push_back(fmt::format("{} of {} scans have no pose and are left out: {}", dropped,
                                        dropped + wanted.size(), cause));
}

std::vector<std::size_t> everyPosedScan(const SourceInfo& info, SourceOptions options,
                                        const std::optional<FoundPoses>& found) {
    options.every = 1;
    std::vector<std::size_t> scans = wantedScans(info, options);
    if (found) std::erase_if(scans, [&](std::size_t scan) { return !found->readings[0].poses[scan].pose; });
    return scans;
}

void setPoses(SourceInfo& info, std::span<const Pose> poses) {
    for (std::size_t i = 0; i < poses.size(); ++i) info.scans[i].pose = poses[i];
}

/// `kept` are the numbers that the source's scans have in `found`.
void applyPoses(FileSource& source, const FoundPoses& found, std::span<const std::size_t> kept,
                bool mayDrop) {
    SourceInfo& info = source.info();
    std::vector<std::vector<Pose>> stated(found.readings.size()), placing(stated.size());
    for (std::size_t i = 0; i < stated.size(); ++i) {
        for (const std::size_t scan : kept) {
            const Pose& pose = stated[i].emplace_back(found.readings[i].poses[scan].pose.value_or(Pose{}));
            placing[i].push_back(found.calibration ? toLidarPose(pose, *found.calibration) : pose);
        }
    }
    setPoses(info, placing[0]);
    info.account.push_back(
        fmt::format("Poses: from {} (--poses, --estimate-poses, --no-poses).", found.place));
    if (found.trusted) return;

    const std::optional<std::size_t> best =
        placing.size() > 1 ? bestOverlapping(source, placing) : std::nullopt;
    const std::size_t chosen = best.value_or(0);
    setPoses(info, placing[chosen]);
    if (found.readings[chosen].guessed) {
        info.warnings.push_back(fmt::format(
            "{}: its columns are taken as {}, {}; --pose-columns names others", found.place,
            found.readings[chosen].form, best ? "under which the scans overlap best" : "which is a guess"));
    }
    const std::optional<PoseDoubt> doubt = diagnosePoses(source, stated[chosen], found.calibration);
    if (doubt && doubt->placedAlready && mayDrop) {
        setPoses(info, std::vector<Pose>(kept.size()));
        info.warnings.push_back(
            found.place + ": the scans are in the world frame already, so these poses do not move them");
    } else if (doubt) {
        info.smeared = true;
        info.warnings.push_back(found.place + ": " + doubt->text);
    }
}

void leaveUnposed(const SourceFiles& files, const SourceOptions& options, SourceInfo& info) {
    const std::size_t warned = info.warnings.size();
    if (options.edition != Edition::First && !files.recording && coverOneArea(files, info.warnings)) {
        info.kind = SourceKind::Tiles;
        info.reading.sameFrame = true;
        return;
    }
    info.posed = false;
    // The window's summary says so, and has buttons in place of flags.
    if (info.scans.size() == 1 || info.warnings.size() > warned || options.asking) return;
    info.warnings.push_back(info.path.string() +
                            ": with no poses, its scans open one at a time; --poses, "
                            "--estimate-poses or --same-frame puts them together");
}

/// Leaves `source` with only the scans that are `kept`.
void estimatePoses(FileSource& source, const std::vector<std::size_t>& kept, Estimation kind,
                   const SourceOptions& options, Progress& progress) {
    SourceInfo& info = source.info();
    const bool refining = kind == Estimation::Refining;
    // That the given poses smear is why they are refined.
    if (std::exchange(info.smeared, false)) info.warnings.pop_back();
    info.account.emplace_back(refining ? "Poses: then refined by registering the scans (--refine-poses)."
                                       : "Poses: estimated from the scans (--poses).");
    prepareDeskewing(*source.files(), info, true);

    progress.begin(refining ? "Refining poses" : "Estimating poses", info.scans.size());
    const auto estimates = std::make_shared<PoseEstimates>(source, kept, kind);
    source.keepOnly(kept);
    const bool later = options.placeLater && !refining && options.savePoses.empty();
    estimates->settle(source, later ? 0 : kept.size(), [&] { progress.advance(1); });
    if (later) source.placeLaterBy(estimates);
}

}  // namespace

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
    const bool placing = !options.sameFrame && !options.noPoses;
    const bool estimating = placing && options.estimatePoses && options.poses.empty();
    const std::optional<FoundPoses> found =
        placing && !estimating ? findPoses(files, options, info) : std::nullopt;

    std::vector<std::size_t> wanted = wantedScans(info, options);
    if (found) dropUnposed(wanted, found->readings[0].poses, options, info);
    const bool refining = placing && !estimating && options.refinePoses;
    if (refining && !found)
        failIn(info.path, "has no poses for --refine-poses to start from; --estimate-poses needs none");
    // Registration and deskewing also need the scans that --every leaves out.
    const std::vector<std::size_t> used =
        estimating || refining || files.clock ? everyPosedScan(info, options, found) : wanted;
    source.keepOnly(used);
    if (found) applyPoses(source, *found, used, info.reading.autoPoses);
    for (std::size_t& scan : wanted) scan = std::ranges::lower_bound(used, scan) - used.begin();
    if (estimating || refining)
        return estimatePoses(source, wanted, refining ? Estimation::Refining : Estimation::Afresh, options,
                             progress);
    if (placing && !found) leaveUnposed(files, options, info);
    if (placing && info.posed) prepareDeskewing(*source.files(), info, false);
    source.keepOnly(wanted);
}

}  // namespace stipple
