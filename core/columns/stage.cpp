#include "core/columns/stage.h"

#include <mutex>
#include <random>

#include "core/columns/node_access.h"
#include "core/project/project.h"
#include "core/spatial/plane_fit.h"

namespace stipple {
namespace {

/// Lengths are in metres.
struct StageTuning {
    /// The grain of a street. A smaller scene has a finer one, and a sparser cloud a coarser.
    double streetGrain = 0.1;
    double grainsAcross = 150;
    double spacingsPerGrain = 1.3;
    double finestGrain = 1e-4;
    double sparsestStreet = 0.15;
    /// As a share of a street's gaps.
    double finestRoom = 0.4;

    /// Only a scene this small and this dense is searched for a support.
    double widestSmallScene = 2.5;
    double sparsestSmallScene = 0.015;
    /// A support holds this share of the points, within this distance.
    double leastSupportShare = 0.15;
    double supportNoise = 0.007;
    /// Its upper side is the one with more points up to this height.
    double tallestThing = 0.4;
};
constexpr StageTuning tuning;

double quantile(std::vector<double> values, double share) {
    const auto place =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, place);
    return *place;
}

/// Two directions that make a right-handed frame with `up`. They are x and y where it is z.
std::array<Vec3, 3> axesRound(const Vec3& up) {
    const Vec3 first = std::abs(up.x) < 0.9 ? Vec3{1, 0, 0} : Vec3{0, 1, 0};
    const Vec3 along = normalised(first - up * first.dot(up));
    return {along, cross(up, along), up};
}

std::vector<Vec3> pointsOn(const Plane& plane, std::span<const Vec3> points) {
    std::vector<Vec3> near;
    std::ranges::copy_if(points, std::back_inserter(near),
                         [&](const Vec3& point) { return std::abs(plane.at(point)) < tuning.supportNoise; });
    return near;
}

/// By random sample consensus, with a fixed seed.
std::optional<Plane> largestPlane(std::span<const Vec3> points, bool level) {
    constexpr int trials = 300;
    std::mt19937 random(1);
    const auto any = [&] { return points[random() % points.size()]; };
    std::vector<Vec3> most;
    for (int trial = 0; trial < trials; ++trial) {
        const std::array corners{any(), any(), any()};
        const Vec3 normal = normalised(cross(corners[1] - corners[0], corners[2] - corners[0]));
        if (!normal.finite() || (level && std::abs(normal.z) < 0.5)) continue;
        std::vector<Vec3> near = pointsOn({normal, -normal.dot(corners[0])}, points);
        if (near.size() > most.size()) most = std::move(near);
    }
    if (static_cast<double>(most.size()) < tuning.leastSupportShare * static_cast<double>(points.size()))
        return std::nullopt;
    return fitPlane(pointsOn(fitPlane(most).plane, points)).plane;
}

/// From the top nodes of a few segments, which hold an even sample.
std::vector<Vec3> sampleOf(const Project& project, const Forest& forest) {
    constexpr std::size_t mostSegments = 8;
    constexpr std::size_t mostPoints = 6000;
    const std::size_t stride = forest.segments.size() / mostSegments + 1;
    std::vector<Vec3> all;
    for (std::uint32_t number = 0; number < forest.segments.size(); number += stride) {
        const std::size_t enough = all.size() + mostPoints;
        for (std::uint32_t place = 0; place < forest.segments[number]->nodes.size() && all.size() < enough;
             ++place) {
            NodeAccess node(project, forest, makeNodeId(number, place), false);
            for (std::uint32_t slot = 0; slot < node.node().points; ++slot)
                all.push_back(node.geometry().position(slot));
        }
    }
    std::vector<Vec3> sample;
    for (std::size_t place = 0; place < all.size(); place += all.size() / mostPoints + 1)
        sample.push_back(all[place]);
    return sample;
}

/// The median over the points in the leaves.
double spacingOf(const Forest& forest) {
    std::vector<std::pair<double, std::uint64_t>> leaves;
    std::uint64_t points = 0;
    for (const auto& segment : forest.segments) {
        for (const Node& node : segment->nodes) {
            if (node.children > 0 || node.points == 0) continue;
            leaves.emplace_back(node.spacing(), node.points);
            points += node.points;
        }
    }
    std::ranges::sort(leaves);
    std::uint64_t passed = 0;
    for (const auto& [spacing, count] : leaves) {
        passed += count;
        if (2 * passed >= points) return spacing;
    }
    return 0;
}

struct LatestStage {
    explicit LatestStage(const Project&) {}

    std::mutex mutex;
    std::size_t segments = 0;
    WorldFrame frame;
    std::shared_ptr<const Stage> stage;
};

}  // namespace

Stage::Stage(const WorldFrame& frame, std::vector<Vec3> sample, double spacing)
    : spacing_(spacing * frame.metresPerUnit) {
    const std::array directions = axesRound(frame.up);
    for (int axis = 0; axis < 3; ++axis)
        axes_[axis] = {directions[axis] * (axis == 2 ? frame.metresPerHeightUnit : frame.metresPerUnit)};
    for (Vec3& point : sample) point = place(point);
    double width = 0;
    for (int axis = 0; axis < 3 && !sample.empty(); ++axis) {
        std::vector<double> values(sample.size());
        std::ranges::transform(sample, values.begin(), [&](const Vec3& point) { return point[axis]; });
        middle_[axis] = quantile(values, 0.5);
        width = std::max(width, quantile(values, 0.95) - quantile(values, 0.05));
    }
    // A cloud of one leaf has its spacing from its bounds, which a stray point stretches.
    spacing_ = std::min(spacing_, 2 * width / std::sqrt(static_cast<double>(sample.size() + 1)));
    grain_ = std::max({tuning.finestGrain, tuning.spacingsPerGrain * spacing_,
                       std::min(tuning.streetGrain, width / tuning.grainsAcross)});
    if (width > 0 && width < tuning.widestSmallScene && spacing_ < tuning.sparsestSmallScene)
        standOnSupport(sample, frame.up != WorldFrame().up);
}

void Stage::standOnSupport(std::span<const Vec3> staged, bool upIsKnown) {
    std::optional<Plane> support = largestPlane(staged, upIsKnown);
    if (!support) return;
    double balance = 0;
    for (const Vec3& point : staged) {
        const double height = support->at(point);
        if (std::abs(height) > 3 * tuning.supportNoise && std::abs(height) < tuning.tallestThing)
            balance += std::copysign(1, height);
    }
    if ((upIsKnown || balance == 0 ? support->normal.z : balance) < 0) support = *support * -1;

    const Vec3 middle = toWorld(middle_);
    const std::array directions = axesRound(support->normal);
    const std::array<Plane, 3> before = axes_;
    for (int axis = 0; axis < 3; ++axis) {
        const Vec3& along = directions[axis];
        axes_[axis] = before[0] * along.x + before[1] * along.y + before[2] * along.z;
    }
    axes_[2].offset = support->offset;
    middle_ = place(middle);
    supportThickness_ = tuning.supportNoise;
}

double Stage::smallness() const {
    return hasSupport() ? grain_ / tuning.streetGrain : 1;
}

double Stage::coarseness() const {
    if (isOutdoors()) return std::max(1.0, spacing_ / tuning.sparsestStreet);
    return std::max(tuning.finestRoom, grain_ / tuning.streetGrain);
}

bool Stage::isOutdoors() const {
    return grain_ >= tuning.streetGrain;
}

Vec3 Stage::toWorld(const Vec3& staged) const {
    Vec3 world;
    for (int axis = 0; axis < 3; ++axis) {
        const Plane& along = axes_[axis];
        world = world + along.normal * ((staged[axis] - along.offset) / along.normal.dot(along.normal));
    }
    return world;
}

Box Stage::toWorld(const Box& staged) const {
    Box box;
    for (int corner = 0; corner < 8 && !staged.empty(); ++corner) box.extend(toWorld(staged.corner(corner)));
    return box;
}

Height Stage::heightOf(const Vec3& world) const {
    const double height = axes_[2].at(world);
    // A depth camera bends a wide table by more than its noise.
    return Height::ofMetres(height, height <= *supportThickness_ && height >= -4 * *supportThickness_);
}

std::shared_ptr<const Stage> stageOf(const Project& project) {
    auto& latest = project.derived<LatestStage>();
    const std::lock_guard lock(latest.mutex);
    const auto forest = project.forest();
    const WorldFrame frame = project.frame();
    if (!latest.stage || latest.segments != forest->segments.size() || latest.frame != frame) {
        latest.stage = std::make_shared<const Stage>(frame, sampleOf(project, *forest), spacingOf(*forest));
        latest.segments = forest->segments.size();
        latest.frame = frame;
    }
    return latest.stage;
}

}  // namespace stipple
