#include "core/io/poses/estimate.h"

#include <fmt/ranges.h>

#include "core/base/parallel.h"
#include "core/io/bags/deskew.h"
#include "core/io/output/staged_output.h"
#include "core/io/paths.h"
#include "core/io/poses/odometry.h"
#include "core/io/poses/pose_file.h"
#include "core/io/text/cells.h"
#include "core/model/cuboid.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

constexpr std::size_t fewestPoints = 100;
constexpr std::uint32_t mostPoints = 200'000;
/// Refined poses follow the given ones, as averaged over this many scans on either side.
constexpr std::size_t anchorScans = 150;
/// A scan's pose, and the motion during its sweep, are interpolated among no more scans after it than this.
constexpr std::size_t settlingScans = 32;

std::vector<ThinScan::Point> pointsOf(const Source& source, std::size_t scan) {
    const SourceFiles* files = source.files();
    const std::vector<float> delays =
        files && files->clock ? files->clock->offsetsOf(files->scans[scan]) : std::vector<float>();
    const std::uint32_t records = source.info().scans[scan].records;
    // An odd stride takes from every beam of a sensor whose beams take turns.
    const std::uint32_t stride = records / mostPoints == 0 ? 1 : (records / mostPoints + 1) | 1;
    std::vector<ThinScan::Point> points;
    points.reserve(records / stride + 1);
    source.read(scan, [&](std::span<const Record> batch) {
        for (std::size_t i = 0; i < batch.size(); i += stride) {
            if (isPoint(batch[i].position, true))
                points.push_back({batch[i].position, delays.empty() ? 0 : delays[batch[i].index]});
        }
    });
    return points;
}

/// The median of a few scans', as a drive may start in a garage.
double cellOf(const Source& source) {
    const std::size_t count = source.info().scans.size();
    std::vector<double> cells(std::min<std::size_t>(count, 3));
    parallelFor(cells.size(), [&](std::size_t i) {
        cells[i] = cellFor(pointsOf(source, (2 * i + 1) * count / (2 * cells.size())));
    });
    std::erase(cells, 0);
    if (cells.empty()) failIn(source.info().path, "its scans have too few points to estimate their poses");
    std::ranges::sort(cells);
    return cells[cells.size() / 2];
}

/// Moves each pose as its neighbours would have to move to meet their given poses.
std::vector<Pose> anchored(std::span<const Pose> poses, std::span<const Scan> given) {
    std::vector<Eigen::Quaterniond> turns;
    turns.reserve(poses.size());
    for (std::size_t i = 0; i < poses.size(); ++i)
        turns.push_back(
            Eigen::Quaterniond(toEigen(given[i].pose * inverseOf(poses[i])).linear()).normalized());
    std::vector<Pose> result;
    for (std::size_t i = 0; i < poses.size(); ++i) {
        Eigen::Vector4d turn = Eigen::Vector4d::Zero();
        Vec3 from, to;
        double total = 0;
        for (std::size_t j = i - std::min(i, anchorScans); j < std::min(i + anchorScans, poses.size()); ++j) {
            const double weight = std::min(1.0, 2 - 2.0 * (std::max(i, j) - std::min(i, j)) / anchorScans);
            turn += turns[j].coeffs() * std::copysign(weight, turns[j].dot(turns[i]));
            from = from + poses[j].origin() * weight;
            to = to + given[j].pose.origin() * weight;
            total += weight;
        }
        result.push_back(
            toPose(Eigen::Translation3d(toEigen(to) / total) * Eigen::Quaterniond(turn).normalized() *
                   Eigen::Translation3d(-toEigen(from) / total) * toEigen(poses[i])));
    }
    return result;
}

}  // namespace

class PoseEstimates::Estimator {
public:
    Estimator(const Source& source, Estimation kind)
        : source_(source),
          scans_(source.info().scans),
          kind_(kind),
          cell_(cellOf(source)),
          odometry_(cell_) {}

    /// The next scans are read while these are placed.
    void placeThrough(std::size_t count, const std::function<void()>& afterEachScan) {
        while (placed_.size() < std::min(count, scans_.size())) {
            const std::size_t next = placed_.size() + ready_.size();
            std::vector<ThinScan> coming(std::min(2 * threadCount() + 2, scans_.size() - next));
            parallelFor(coming.size() + 1, [&](std::size_t task) {
                if (task > 0) {
                    const std::size_t scan = next + task - 1;
                    coming[task - 1] = thinnedSweep(pointsOf(source_, scan), cell_, scans_[scan].time);
                    return;
                }
                for (const ThinScan& sweep : ready_) {
                    place(sweep);
                    afterEachScan();
                }
            });
            ready_ = std::move(coming);
        }
    }

    std::vector<Pose> poses() const {
        // Where points have times, odometry placed the middle of each sweep.
        const bool swept = source_.files() && source_.files()->clock;
        const Motion motion(placed_);
        std::vector<Pose> poses;
        for (std::size_t i = 0; i < placed_.size(); ++i) {
            const std::optional<Pose> then = swept ? motion.at(*scans_[i].time, infinity) : std::nullopt;
            poses.push_back(then.value_or(placed_[i].pose));
        }
        if (kind_ == Estimation::Refining) return anchored(poses, scans_);
        const Pose toFirst = inverseOf(poses[0]);
        for (Pose& pose : poses) pose = toFirst * pose;
        poses[0] = {};
        poses.resize(scans_.size(), Pose(poses.back()));
        return poses;
    }

    /// The scans that are too sparse, or that fit badly.
    const std::vector<std::string>& doubtful() const { return doubtful_; }
    std::size_t placed() const { return placed_.size(); }
    bool placedAny() const { return previous_.has_value(); }

private:
    void place(const ThinScan& sweep) {
        const std::size_t scan = placed_.size();
        std::optional<Pose> step;
        if (kind_ == Estimation::Refining && previous_)
            step = inverseOf(scans_[*previous_].pose) * scans_[scan].pose;
        if (sweep.probes.size() < fewestPoints) {
            placed_.push_back(
                {.pose = previous_ ? placed_[*previous_].pose * step.value_or(Pose{}) : Pose{}});
            if (scans_[scan].records > 0) doubtful_.push_back(scans_[scan].name);
            return;
        }
        placed_.push_back({.pose = odometry_.place(sweep, step), .time = sweep.time});
        previous_ = scan;
        if (odometry_.lost()) doubtful_.push_back(scans_[scan].name);
    }

    const Source& source_;
    const std::vector<Scan>& scans_;
    Estimation kind_;
    double cell_;
    Odometry odometry_;
    /// The scans that follow those placed.
    std::vector<ThinScan> ready_;
    /// Only their poses and times.
    std::vector<Scan> placed_;
    /// The last scan that was registered.
    std::optional<std::size_t> previous_;
    std::vector<std::string> doubtful_;
};

PoseEstimates::PoseEstimates(FileSource drive, std::vector<std::size_t> kept, Estimation kind)
    : drive_(std::move(drive)),
      kept_(std::move(kept)),
      estimator_(std::make_unique<Estimator>(drive_, kind)) {}

PoseEstimates::~PoseEstimates() = default;

bool PoseEstimates::settle(FileSource& source, std::size_t scans,
                           const std::function<void()>& afterEachScan) {
    std::vector<Scan>& all = drive_.info().scans;
    const std::size_t placed = estimator_->placed();
    const std::size_t needed = scans < kept_.size() ? kept_[scans] + settlingScans : all.size();
    if (placed >= std::min(needed, all.size())) return false;
    // A project keeps each version of its poses while it is open, so the steps grow.
    estimator_->placeThrough(std::max(needed, placed + placed / 4), afterEachScan);
    if (estimator_->placed() == all.size()) finish(source.info());

    const std::vector<Pose> poses = estimator_->poses();
    for (std::size_t i = 0; i < all.size(); ++i) all[i].pose = poses[i];
    const auto motion = std::make_shared<const Motion>(all);
    for (std::size_t i = 0; i < kept_.size(); ++i) {
        source.info().scans[i].pose = poses[kept_[i]];
        source.files()->scans[i].motion = motion;
    }
    return true;
}

void PoseEstimates::finish(SourceInfo& info) const {
    if (!estimator_->placedAny())
        failIn(info.path, "its scans have too few points round their origin to estimate their poses");
    if (const std::vector<std::string>& doubtful = estimator_->doubtful(); !doubtful.empty()) {
        info.warnings.push_back(
            fmt::format("{}: {} of {} scans have too few points or fit those before them badly, so the poses "
                        "may be wrong from {} on",
                        info.path.string(), doubtful.size(), estimator_->placed(), doubtful[0]));
    }
}

void savePoses(const Source& source, const Path& file) {
    const SourceInfo& info = source.info();
    if (info.kind != SourceKind::Drive || !info.posed)
        failIn(info.path, "has no poses for --save-poses to write");
    const SourceFiles& files = *source.files();
    std::vector<Path> own{info.reading.poses, info.reading.calibration};
    for (const ScanFiles& scan : files.scans) own.insert(own.end(), {scan.points, scan.labels});
    for (const char* name : {"poses.txt", "calib.txt", "times.txt"})
        own.push_back(findIn(files.root, {name}));
    std::error_code missing;
    if (exists(file) &&
        std::ranges::any_of(own, [&](const Path& part) { return equivalent(part, file, missing); }))
        failIn(file, "is a part of the source; choose another name for the poses");

    // Beside a KITTI calibration, a pose file has the camera's poses.
    const Path calibration =
        info.reading.calibration.empty() ? findIn(files.root, {"calib.txt"}) : info.reading.calibration;
    const bool ofCamera =
        !calibration.empty() && findCalibrationRow(calibration, {"tr", "tr_velo_to_cam", "tr_velo_cam"});
    const Pose toLidar = ofCamera ? inverseOf(readCalibration(calibration)) : Pose{};
    // Rows with no names are found by their order, or by the scans' numbers.
    bool inOrder =
        !files.recording && info.reading.every == 1 && !info.reading.timeRange && !info.reading.skipUnposed;
    for (std::size_t i = 0; i < info.scans.size() && files.kittiLayout; ++i)
        inOrder = inOrder && parseCount(scanStem(info.scans[i].name)) == i;
    std::string text;
    for (const Scan& scan : info.scans) {
        text += fmt::format("{}{}\n", inOrder ? "" : scanStem(scan.name) + ' ',
                            fmt::join(toLidarPose(scan.pose, toLidar).rows, " "));
    }
    StagedOutput output;
    OutputFile(output.stage(file)).append(text);
    output.commit();
}

}  // namespace stipple
