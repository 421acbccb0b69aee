#include "core/assist/registration.h"

#include "core/spatial/grid.h"

namespace stipple {
namespace {

/// In metres: two scans of one surface lie this close together.
constexpr double closeBy = 0.2;

}  // namespace

Stance searchShift(std::span<const Vec3> model, std::span<const Vec3> scene, const Stance& guess,
                   double reach) {
    constexpr double cellSide = 0.1;
    const int middle = static_cast<int>(reach / cellSide) + 1;
    Grid<float> votes(2 * middle + 1, 2 * middle + 1, 0);
    Grid<float> ballot = votes;
    for (const Vec3& own : model) {
        const Vec3 point = guess.toWorld(own);
        std::ranges::fill(ballot.cells, 0);
        for (const Vec3& other : scene) {
            const Vec3 shift = other - point;
            if (std::abs(shift.z) > closeBy ||
                std::max(std::abs(shift.x), std::abs(shift.y)) >= reach - cellSide)
                continue;
            const int column = middle + static_cast<int>(std::lround(shift.x / cellSide));
            const int row = middle + static_cast<int>(std::lround(shift.y / cellSide));
            for (const int dy : {-1, 0, 1}) {
                for (const int dx : {-1, 0, 1}) {
                    float& vote = ballot(column + dx, row + dy);
                    vote = std::max(vote, 1 - 0.25F * (std::abs(dx) + std::abs(dy)));
                }
            }
        }
        for (int at = 0; at < votes.size(); ++at) votes[at] += ballot[at];
    }
    Vec3 best;
    double mostVotes = 0;
    for (int at = 0; at < votes.size(); ++at) {
        const int column = at % votes.columns - middle;
        const int row = at / votes.columns - middle;
        const Vec3 shift{column * cellSide, row * cellSide, 0};
        // A flat side fits as well anywhere along itself, so the guess breaks ties.
        const double weighted = votes[at] * (1 - 0.15 * shift.norm() / reach);
        if (weighted > mostVotes) std::tie(mostVotes, best) = std::pair(weighted, shift);
    }
    return {guess.origin + best, guess.yaw};
}

Stance refineStance(std::span<const Vec3> model, std::span<const Vec3> scene, const Neighbours& neighbours,
                    Stance stance) {
    constexpr int rounds = 6;
    // In square metres a point. It keeps something as small as a person from spinning.
    constexpr double turningInertia = 0.5;
    Neighbours::Found found;
    for (int round = 0; round < rounds; ++round) {
        Vec3 arms;
        Vec3 pulls;
        double torque = 0;
        double inertia = 0;
        int pairs = 0;
        for (const Vec3& own : model) {
            const Vec3 point = stance.toWorld(own);
            neighbours.nearest(point, 1, found);
            if (found.places.empty() || std::sqrt(found.squaredDistances[0]) > 1.5 * closeBy) continue;
            const Vec3 arm = point - stance.origin;
            const Vec3 pull = scene[found.places[0]] - point;
            arms = arms + arm;
            pulls = pulls + pull;
            torque += arm.x * pull.y - arm.y * pull.x;
            inertia += arm.x * arm.x + arm.y * arm.y + turningInertia;
            ++pairs;
        }
        if (pairs == 0) break;
        const Vec3 arm = arms * (1.0 / pairs);
        const Vec3 pull = pulls * (1.0 / pairs);
        const double turn = (torque / pairs - (arm.x * pull.y - arm.y * pull.x)) /
                            (inertia / pairs - (arm.x * arm.x + arm.y * arm.y));
        stance = {stance.origin + Vec3{pull.x + turn * arm.y, pull.y - turn * arm.x, 0}, stance.yaw + turn};
    }
    return stance;
}

double coverage(std::span<const Vec3> model, const Neighbours& scene, const Stance& stance) {
    const auto covered = [&](const Vec3& own) { return scene.distanceTo(stance.toWorld(own)) < closeBy; };
    return static_cast<double>(std::ranges::count_if(model, covered)) / static_cast<double>(model.size());
}

}  // namespace stipple
