#include "core/io/poses/overlap.h"

#include "core/base/parallel.h"
#include "core/io/poses/pose_file.h"
#include "core/io/poses/scan_points.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

constexpr std::size_t mostPairs = 3;
/// Scans this far apart still see the same things, and have had time to gather a wrong motion.
constexpr std::size_t widestGap = 4;
constexpr std::size_t fewestProbes = 150;
/// Scans much larger than this are survey tiles, which need not overlap and are slow to read.
constexpr std::uint32_t mostRecords = 5'000'000;

/// Which cells round a scan's centre hold a point.
class Grid {
public:
    Grid(const ScanPoints& scan, double cell)
        : centre_(scan.centre), perCell_(1 / cell), bits_(side * side * side) {}

    /// Nothing outside the grid, or in its outermost cells, so that every cell has neighbours.
    std::optional<std::size_t> cellOf(const Vec3& point) const {
        const Vec3 place = (point - centre_) * perCell_ + Vec3{side / 2.0, side / 2.0, side / 2.0};
        if (!Box{{2, 2, 2}, {side - 3, side - 3, side - 3}}.contains(place)) return std::nullopt;
        return (static_cast<int>(place.z) * side + static_cast<int>(place.y)) * side +
               static_cast<int>(place.x);
    }

    /// Returns whether the cell was empty.
    bool fill(std::size_t cell) {
        const bool empty = !bits_[cell];
        bits_[cell] = true;
        return empty;
    }
    bool filled(std::size_t cell) const { return bits_[cell]; }
    static constexpr std::size_t stepAlong(int axis) {
        return axis == 0 ? 1 : axis == 1 ? side : side * side;
    }

private:
    static constexpr int side = 256;
    Vec3 centre_;
    double perCell_;
    std::vector<bool> bits_;
};

/// The axis along which the scan is flattest.
int upAxis(const ScanPoints& scan) {
    Vec3 spread;
    for (std::size_t i = 0; i < scan.points.size(); i += 16) {
        for (int axis = 0; axis < 3; ++axis)
            spread[axis] += std::abs(scan.points[i][axis] - scan.centre[axis]);
    }
    return spread.z <= std::min(spread.x, spread.y) ? 2 : spread.y <= spread.x ? 1 : 0;
}

/// Two scans, of which the second is reduced to probes on upright things. The ground would overlap under any
/// level motion, and its rings best of all under none.
class Pair {
public:
    Pair(const ScanPoints& target, const ScanPoints& moving, std::size_t first, std::size_t second)
        : first_(first), second_(second), cell_(target.medianRange / 24), target_(target, cell_) {
        for (const Vec3& point : target.points) {
            if (const auto cell = target_.cellOf(point)) target_.fill(*cell);
        }
        Grid own(moving, cell_);
        std::vector<std::pair<Vec3, std::size_t>> representatives;
        for (const Vec3& point : moving.points) {
            if (const auto cell = own.cellOf(point); cell && own.fill(*cell))
                representatives.emplace_back(point, *cell);
        }
        const std::size_t up = Grid::stepAlong(upAxis(moving));
        for (const auto& [point, cell] : representatives) {
            if (own.filled(cell + up) && own.filled(cell - up)) probes_.push_back(point);
        }
    }

    bool informative() const { return probes_.size() >= fewestProbes; }

    /// From the second scan's frame to the first's.
    Eigen::Affine3d motion(const std::function<Pose(std::size_t)>& poseOf) const {
        return toEigen(poseOf(first_)).inverse() * toEigen(poseOf(second_));
    }

    /// The share of the probes that land in filled cells.
    double overlap(const Eigen::Affine3d& motion) const {
        const Pose pose = toPose(motion);
        const auto landed = std::ranges::count_if(probes_, [&](const Vec3& probe) {
            const auto cell = target_.cellOf(pose * probe);
            return cell && target_.filled(*cell);
        });
        return static_cast<double>(landed) / static_cast<double>(probes_.size());
    }

    /// The best overlap found by sliding and turning the scan from `motion`.
    double bestOverlapNear(Eigen::Affine3d motion) const {
        double best = overlap(motion);
        for (const double reach : {16.0, 8.0, 4.0, 2.0, 1.0}) {
            for (int move = 0; move < 6; ++move) {
                const Eigen::Affine3d start = motion;
                const Eigen::Vector3d axis = Eigen::Vector3d::Unit(move % 3);
                for (const double share : {-1.0, -0.75, -0.5, -0.25, 0.25, 0.5, 0.75, 1.0}) {
                    const Eigen::Affine3d tried =
                        move < 3 ? start * Eigen::Translation3d(axis * share * reach * cell_)
                                 : start * Eigen::AngleAxisd(share * reach / 50, axis);
                    if (const double score = overlap(tried); score > best)
                        std::tie(best, motion) = std::pair(score, tried);
                }
            }
        }
        return best;
    }

private:
    std::size_t first_, second_;
    double cell_;
    Grid target_;
    std::vector<Vec3> probes_;
};

std::vector<Pair> choosePairs(const Source& source) {
    const std::vector<Scan>& scans = source.info().scans;
    const std::size_t gap = std::min(widestGap, scans.size() - 1), starts = scans.size() - gap;
    std::vector<std::optional<Pair>> tried(gap == 0 ? 0 : std::min(mostPairs, starts));
    parallelFor(tried.size(), [&](std::size_t i) {
        const std::size_t first = (2 * i + 1) * starts / (2 * tried.size());
        if (std::max(scans[first].records, scans[first + gap].records) > mostRecords) return;
        const ScanPoints target = readScanPoints(source, first);
        if (target.medianRange == 0) return;
        // Key frames lie much further apart than a sensor's turns.
        const auto distance = [&](std::size_t other) {
            return (scans[other].pose.origin() - scans[first].pose.origin()).norm();
        };
        std::size_t second = first + gap;
        while (second > first + 1 && distance(second) > target.medianRange * 0.7) --second;
        tried[i].emplace(target, readScanPoints(source, second), first, second);
    });
    std::vector<Pair> pairs;
    for (auto& pair : tried) {
        if (pair && pair->informative()) pairs.push_back(std::move(*pair));
    }
    return pairs;
}

constexpr const char* placedAlready =
    "the scans look as if they are in the world frame already; --same-frame or --poses auto leaves them "
    "there";

/// A mistake, and the poses that would be right if it had been made.
struct Suspect {
    const char* cause;
    std::function<Pose(std::size_t)> poseOf;
};

std::vector<Suspect> suspectsFor(std::span<const Pose> poses, const std::optional<Pose>& calibration) {
    constexpr Pose usualCamera{{0, -1, 0, 0, 0, 0, -1, 0, 1, 0, 0, 0}};
    std::vector<Suspect> suspects{{placedAlready, [](std::size_t) { return Pose{}; }}};
    suspects.push_back({"they look inverted, from the world to the sensor", [=](std::size_t scan) {
                            return toLidarPose(toPose(toEigen(poses[scan]).inverse()),
                                               calibration.value_or(Pose{}));
                        }});
    if (calibration) {
        suspects.push_back(
            {"they look like LiDAR poses already, to which the calibration file should not be applied",
             [=](std::size_t scan) { return poses[scan]; }});
    }
    suspects.push_back(
        {calibration ? "they look like camera poses, and the calibration file's Tr looks wrong"
                     : "they look like camera-frame poses with no calibration file; give one with --calib",
         [=](std::size_t scan) { return toLidarPose(poses[scan], usualCamera); }});
    return suspects;
}

}  // namespace

std::optional<std::size_t> bestOverlapping(const Source& source,
                                           std::span<const std::vector<Pose>> candidates) {
    const std::vector<Pair> pairs = choosePairs(source);
    if (pairs.empty()) return std::nullopt;
    std::vector<double> sums;
    for (const std::vector<Pose>& poses : candidates) {
        double& sum = sums.emplace_back();
        for (const Pair& pair : pairs)
            sum += pair.overlap(pair.motion([&](std::size_t scan) { return poses[scan]; }));
    }
    return std::ranges::max_element(sums) - sums.begin();
}

std::optional<PoseDoubt> diagnosePoses(const Source& source, std::span<const Pose> filePoses,
                                       const std::optional<Pose>& calibration) {
    constexpr double plainlyGood = 0.75, plainlyBad = 0.15;
    const std::vector<Pair> pairs = choosePairs(source);
    if (pairs.empty()) return std::nullopt;
    const auto mean = [&](const auto& measure) {
        double sum = 0;
        for (const Pair& pair : pairs) sum += measure(pair);
        return sum / static_cast<double>(pairs.size());
    };
    const auto givenPose = [&](std::size_t scan) { return source.info().scans[scan].pose; };
    const double given = mean([&](const Pair& pair) { return pair.overlap(pair.motion(givenPose)); });
    if (given >= plainlyGood) return std::nullopt;

    // Sparse scans overlap little even when they are right, so what counts is whether other poses do better.
    const double clearlyBetter = given * 1.15 + 0.05;
    const double nearby =
        mean([&](const Pair& pair) { return pair.bestOverlapNear(pair.motion(givenPose)); });
    const char* cause = nearby > clearlyBetter || given < plainlyBad
                            ? "this may be the wrong pose file for these scans"
                            : nullptr;
    double best = std::max({clearlyBetter, 0.85 * nearby, 2 * plainlyBad});
    for (const Suspect& suspect : suspectsFor(filePoses, calibration)) {
        const double overlap =
            mean([&](const Pair& pair) { return pair.overlap(pair.motion(suspect.poseOf)); });
        if (overlap > best) std::tie(best, cause) = std::pair(overlap, suspect.cause);
    }
    if (!cause) return std::nullopt;
    return PoseDoubt{
        fmt::format("under these poses neighbouring scans overlap by only {:.0f}%, so the map will smear: {}",
                    100 * given, cause),
        std::string_view(cause) == placedAlready};
}

}  // namespace stipple
