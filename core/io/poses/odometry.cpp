#include "core/io/poses/odometry.h"

#include <tsl/robin_set.h>

#include <Eigen/Cholesky>

#include "core/base/parallel.h"
#include "core/model/cuboid.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

/// Lengths are in cells of the finest grid, which is about half a metre in a street.
struct OdometryTuning {
    /// How many cells the median range of an evenly thinned scan is.
    double cellsInRange = 36;
    /// Nearer points are on the vehicle, or on whoever carries the sensor.
    double nearest = 3;
    double reach = 220;
    double pointSpacing = 0.5;
    double probeSpacing = 1.5;
    std::size_t mostProbes = 2000;
    std::size_t coarseProbes = 384;
    /// Each grid's cell is twice that of the one before.
    int grids = 4;
    /// The sensor's noise.
    double noise = 0.05;
    /// In radians: how closely the tilt is believed to be 0 at the start, and the most that it can be.
    double tiltDoubt = 0.001;
    double mostTilt = 0.01;
    /// A sweep joins the map when the sensor has moved or turned this much, in cells and radians.
    double mapStep = 2;
    double mapTurn = 0.05;
    /// The first sweeps join in any case, as some sensors fill their view only over time.
    std::size_t firstSweeps = 10;
    /// A fit that falls below this share of the usual agreement is searched for again.
    double poorAgreement = 0.75;
};

constexpr OdometryTuning tuning;

/// One round of a fit.
struct Stage {
    /// Probes this far off their facet count for a quarter.
    double tolerance;
    int mostSteps;
    /// It ends when a step moves the probes less than this.
    double precision;
};

/// For each grid.
constexpr Stage stages[] = {{0.2, 8, 0.005}, {0.5, 8, 0.02}, {1, 8, 0.05}, {3, 10, 0.1}};
/// Leaves only what lies within the sensor's noise of a facet.
constexpr Stage lastStage{0.06, 10, 0.001};

using Vector6 = Eigen::Matrix<double, 6, 1>;
using Matrix6 = Eigen::Matrix<double, 6, 6>;

Pose poseOf(const Vec3& turn, const Vec3& shift) {
    const double angle = turn.norm();
    const Eigen::Vector3d axis = angle > 0 ? toEigen(turn * (1 / angle)) : Eigen::Vector3d::UnitZ();
    return toPose(Eigen::Translation3d(toEigen(shift)) * Eigen::AngleAxisd(angle, axis));
}

Vec3 turnOf(const Pose& pose) {
    const Eigen::AngleAxisd turn(toEigen(pose).linear());
    return toVec3(turn.axis() * turn.angle());
}

std::vector<ThinScan::Point> thinned(std::span<const ThinScan::Point> points, double spacing) {
    tsl::robin_set<CellKey, CellKey::Hash> taken(std::min<std::size_t>(2 * points.size(), 1 << 16));
    std::vector<ThinScan::Point> kept;
    CellKey previous;
    for (const ThinScan::Point& point : points) {
        const CellKey key(point.position * (1 / spacing));
        if (std::exchange(previous, key) != key && taken.insert(key).second) kept.push_back(point);
    }
    return kept;
}

template <typename Item>
std::vector<Item> evenSample(std::span<const Item> items, std::size_t most) {
    std::vector<Item> sample(std::min(items.size(), most));
    for (std::size_t i = 0; i < sample.size(); ++i) sample[i] = items[i * items.size() / sample.size()];
    return sample;
}

double medianRange(std::span<const ThinScan::Point> points) {
    std::vector<double> ranges{0};
    for (const ThinScan::Point& point : points) ranges.push_back(point.position.norm());
    const auto middle = ranges.begin() + std::ssize(ranges) / 2;
    std::ranges::nth_element(ranges, middle);
    return *middle;
}

std::vector<ThinScan::Point> withinReach(std::span<const ThinScan::Point> scan, double cell) {
    std::vector<ThinScan::Point> near;
    near.reserve(scan.size());
    std::ranges::copy_if(scan, std::back_inserter(near), [&](const ThinScan::Point& point) {
        const double squared = point.position.dot(point.position) / (cell * cell);
        return squared > tuning.nearest * tuning.nearest && squared < tuning.reach * tuning.reach;
    });
    return near;
}

Vec3 turned(const Pose& pose, const Vec3& direction) {
    return pose * direction - pose.origin();
}

}  // namespace

/// Gauss-Newton steps on the distances from probes to their facets.
class Odometry::Alignment {
public:
    /// A probe takes its facet from the first of `grids` that has one.
    Alignment(const Odometry& odometry, std::span<const SurfaceGrid> grids, std::span<const BeamPoint> probes)
        : grids_(grids),
          probes_(probes),
          cell_(odometry.cell_),
          lever_(tuning.cellsInRange * cell_),
          tilt_(odometry.tilt_),
          matches_(probes.size()) {}

    Fit improve(const Pose& start, const Stage& stage) {
        Fit fit{start};
        std::vector<Sums> parts((probes_.size() + partProbes - 1) / partProbes);
        for (int step = 0; step < stage.mostSteps; ++step) {
            parallelFor(parts.size(),
                        [&](std::size_t part) { parts[part] = sumPart(part, fit.pose, stage); });
            Sums total;
            for (const Sums& part : parts) total.add(part);
            // The damping leaves the guess alone in a direction that nothing holds, as along a tunnel.
            Matrix6 stiffness = total.normal.topLeftCorner<6, 6>();
            stiffness.diagonal().array() += 1e-4 * stiffness.trace() + std::numeric_limits<double>::min();
            const Eigen::LLT<Matrix6> solver(stiffness);
            const Vector6 slope = total.normal.col(7).head<6>(), coupling = total.normal.col(6).head<6>();
            const Vector6 change = -solver.solve(slope), following = solver.solve(coupling);
            if (!(change.norm() < lever_)) break;
            // The turn is about the sensor.
            const Vec3 origin = fit.pose.origin();
            fit = {poseOf(toVec3(change.head<3>() / lever_), origin + toVec3(change.tail<3>())) *
                       poseOf({}, origin * -1) * fit.pose,
                   total.agreeing / probes_.size(), total.normal(6, 7) + coupling.dot(change),
                   total.normal(6, 6) - coupling.dot(following)};
            if (change.norm() < stage.precision * cell_) break;
        }
        return fit;
    }

private:
    static constexpr std::size_t partProbes = 128;

    /// A probe's derivatives by the turn, the shift and the tilt, and then its distance.
    using Row = Eigen::Matrix<double, 8, 1>;

    struct Sums {
        Eigen::Matrix<double, 8, 8> normal = Eigen::Matrix<double, 8, 8>::Zero();
        double agreeing = 0;

        void add(const Sums& other) {
            normal += other.normal;
            agreeing += other.agreeing;
        }
    };

    /// It holds until the probe has moved a good part of a cell.
    struct Match {
        Vec3 place{infinity, 0, 0};
        std::optional<Facet> facet;
    };

    const std::optional<Facet>& facetFor(std::size_t probe, const Vec3& place) {
        Match& match = matches_[probe];
        const Vec3 moved = place - match.place;
        if (moved.dot(moved) < grids_[0].cell() * grids_[0].cell() / 16) return match.facet;
        match = {place};
        for (const SurfaceGrid& grid : grids_) {
            match.facet = grid.facetAround(place);
            if (match.facet) break;
        }
        return match.facet;
    }

    Sums sumPart(std::size_t part, const Pose& pose, const Stage& stage) {
        const double noise = std::pow(std::max(tuning.noise, stage.tolerance / 4) * cell_, 2);
        const double tolerance = std::pow(stage.tolerance * cell_, 2);
        Sums sums;
        for (std::size_t i = part * partProbes; i < std::min((part + 1) * partProbes, probes_.size()); ++i) {
            const Vec3 place = pose * probes_[i].position;
            const std::optional<Facet>& facet = facetFor(i, place);
            if (!facet) continue;
            const Vec3& normal = facet->normal;
            const double byTilt = normal.dot(turned(pose, probes_[i].lift) - facet->centre.lift);
            const double distance = normal.dot(place - facet->centre.position) + tilt_ * byTilt;
            // Geman and McClure's weight lets go of what has moved; a rough facet says less.
            const double closeness = std::pow(tolerance / (tolerance + distance * distance), 2);
            const Vec3 byTurn = cross(place - pose.origin(), normal) * (1 / lever_);
            const Row row{byTurn.x, byTurn.y, byTurn.z, normal.x, normal.y, normal.z, byTilt, distance};
            sums.normal.noalias() +=
                (closeness / (noise + facet->variance) * row).lazyProduct(row.transpose());
            sums.agreeing += closeness;
        }
        return sums;
    }

    std::span<const SurfaceGrid> grids_;
    std::span<const BeamPoint> probes_;
    double cell_;
    /// A turn is measured by how far it moves a point at this range.
    double lever_;
    double tilt_;
    std::vector<Match> matches_;
};

double cellFor(std::span<const ThinScan::Point> scan) {
    // A raw scan's median is near the sensor, where its points are dense; a thinned one's is not.
    const double rough = medianRange(scan) / tuning.cellsInRange;
    if (!std::isnormal(rough)) return 0;
    return medianRange(thinned(withinReach(scan, 2 * rough), 2 * rough)) / tuning.cellsInRange;
}

ThinScan thinnedSweep(std::span<const ThinScan::Point> scan, double cell, std::optional<double> time) {
    ThinScan sweep{thinned(withinReach(scan, cell), tuning.pointSpacing * cell)};
    sweep.probes =
        evenSample<ThinScan::Point>(thinned(sweep.points, tuning.probeSpacing * cell), tuning.mostProbes);
    if (!time || sweep.points.empty()) return sweep;
    const auto [first, last] = std::ranges::minmax(sweep.points, {}, &ThinScan::Point::delay);
    const double middle = (first.delay + last.delay) / 2;
    for (std::vector<ThinScan::Point>* points : {&sweep.points, &sweep.probes}) {
        for (ThinScan::Point& point : *points) point.delay -= middle;
    }
    sweep.time = *time + middle;
    return sweep;
}

Odometry::Odometry(double cell) : cell_(cell), tiltStiffness_(1 / (tuning.tiltDoubt * tuning.tiltDoubt)) {
    clearMap();
}

void Odometry::clearMap() {
    grids_.clear();
    for (int grid = 0; grid < tuning.grids; ++grid) grids_.emplace_back(std::ldexp(cell_, grid));
}

std::vector<BeamPoint> Odometry::straightened(std::span<const ThinScan::Point> points,
                                              const Velocity& velocity) {
    std::vector<BeamPoint> positions;
    positions.reserve(points.size());
    for (const auto& [position, delay] : points) {
        // The turn within a sweep is small enough for two terms.
        const Vec3 turn = velocity.turn * delay, swing = cross(turn, position);
        const double across = std::sqrt(position.x * position.x + position.y * position.y);
        const double inwards = across > 0 ? position.z / across : 0;
        positions.push_back({position + swing + cross(turn, swing) * 0.5 + velocity.shift * delay,
                             {-position.x * inwards, -position.y * inwards, across}});
    }
    return positions;
}

Odometry::Fit Odometry::fit(std::span<const BeamPoint> probes, const Pose& guess, bool finely) const {
    const auto from = [&](std::size_t grid) {
        return std::span(grids_).subspan(grid).first(std::min<std::size_t>(2, grids_.size() - grid));
    };
    Fit coarse{guess};
    const std::vector<BeamPoint> few = evenSample(probes, tuning.coarseProbes);
    for (std::size_t grid = grids_.size() - (finely ? 2 : 1); grid > 0; --grid)
        coarse = Alignment(*this, from(grid), few).improve(coarse.pose, stages[grid]);
    if (!finely) return coarse;
    Alignment alignment(*this, from(0), probes);
    Fit fine = alignment.improve(coarse.pose, stages[0]);
    fine.pose = alignment.improve(fine.pose, lastStage).pose;
    return fine;
}

Odometry::Fit Odometry::search(std::span<const BeamPoint> probes, const Pose& guess) const {
    std::vector<Fit> starts{{guess}};
    for (const double steps : {1, -1, 2, -2}) {
        const double shift = 4 * steps * cell_, turn = 0.2 * steps;
        for (const Pose& offset :
             {poseOf({}, {shift, 0, 0}), poseOf({}, {0, shift, 0}), poseOf({0, 0, turn}, {})})
            starts.push_back({guess * offset});
    }
    parallelFor(starts.size(), [&](std::size_t i) { starts[i] = fit(probes, starts[i].pose, false); });
    // Another start must be clearly better: along a tunnel, all are alike.
    starts[0].agreement *= 1.02;
    return fit(probes, std::ranges::max_element(starts, {}, &Fit::agreement)->pose, true);
}

void Odometry::addToMap(const ThinScan& sweep, const Pose& pose) {
    std::vector<BeamPoint> points = straightened(sweep.points, velocity_);
    for (BeamPoint& point : points) point = {pose * point.position, turned(pose, point.lift)};
    const bool prune = (pose.origin() - pruned_.origin()).norm() > tuning.reach * cell_ / 8;
    parallelFor(grids_.size(), [&](std::size_t grid) {
        if (prune) grids_[grid].keepWithin(tuning.reach * cell_, pose.origin());
        grids_[grid].add(points);
    });
    mapped_ = pose;
    if (prune) pruned_ = pose;
}

Pose Odometry::place(const ThinScan& sweep, const std::optional<Pose>& step) {
    // Scans with no times are taken to come at an even pace.
    const bool timed = time_ && sweep.time && *sweep.time > *time_;
    const double interval = timed ? *sweep.time - *time_ : interval_;
    time_ = sweep.time;
    if (placed_++ == 0) {
        first_ = sweep;
        addToMap(sweep, pose_);
        return pose_;
    }
    // After a pause in the recording, the old speed says little.
    const double ahead = std::min(interval, 10 * interval_);
    const Pose guess = pose_ * step.value_or(poseOf(velocity_.turn * ahead, velocity_.shift * ahead));
    const std::vector<BeamPoint> probes = straightened(sweep.probes, velocity_);
    const bool second = placed_ == 2;
    Fit found = fit(probes, guess, true);
    if (second || found.agreement < tuning.poorAgreement * usualAgreement_) {
        const Fit other = search(probes, guess);
        if (other.agreement > 1.02 * found.agreement) found = other;
    }
    lost_ = found.agreement < usualAgreement_ / 2;
    usualAgreement_ += (found.agreement - usualAgreement_) * (second ? 1 : 0.2);

    if (!lost_) {
        tiltStiffness_ += found.tiltStiffness;
        tilt_ = std::clamp(tilt_ - found.tiltSlope / tiltStiffness_, -tuning.mostTilt, tuning.mostTilt);
    }

    const Pose moved = inverseOf(pose_) * found.pose;
    velocity_ = {turnOf(moved) * (1 / interval), moved.origin() * (1 / interval)};
    interval_ = interval;
    // Rounding would otherwise pile up into a shear.
    pose_ = poseOf(turnOf(found.pose), found.pose.origin());
    if (second) {
        // Only now can the first sweep be straightened.
        clearMap();
        addToMap(std::exchange(first_, {}), {});
    }
    const Pose sinceMapped = inverseOf(mapped_) * pose_;
    if (placed_ <= tuning.firstSweeps || lost_ || sinceMapped.origin().norm() > tuning.mapStep * cell_ ||
        turnOf(sinceMapped).norm() > tuning.mapTurn)
        addToMap(sweep, pose_);
    return pose_;
}

}  // namespace stipple
