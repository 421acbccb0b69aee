#include "core/assist/pieces.h"

#include <queue>
#include <tuple>
#include <utility>

namespace stipple {
namespace {

struct CutTuning {
    /// How much slower the front from an exclusion is.
    double handicap = 1.5;
    /// A link parts two things when it has this share of the usual strength, and the strength beyond it is
    /// this many times its own.
    double weakness = 0.2;
    double recovery = 2;
};
constexpr CutTuning tuning;

Vec3 squashed(const Vec3& position) {
    return {position.x, position.y, position.z / 2};
}

std::vector<Vec3> squashed(std::span<const Sample> samples) {
    std::vector<Vec3> positions = positionsOf(samples);
    for (Vec3& position : positions) position = squashed(position);
    return positions;
}

}  // namespace

Pieces::Pieces(std::span<const Sample> samples, double touching)
    : touching_(touching),
      voxels_(squashed(samples), touching / 2),
      neighbours_(voxels_.centres),
      heights_(voxels_.centres.size()),
      points_(voxels_.centres.size()),
      pieceOf_(voxels_.centres.size(), -1) {
    for (std::size_t place = 0; place < samples.size(); ++place) {
        heights_[voxelOf(place)] = samples[place].height.metres();
        ++points_[voxelOf(place)];
    }
}

std::size_t Pieces::pointsIn(std::span<const int> voxels) const {
    std::size_t points = 0;
    for (const int voxel : voxels) points += points_[voxel];
    return points;
}

int Pieces::voxelNear(const Vec3& position) {
    neighbours_.nearest(squashed(position), 1, found_);
    return found_.places.front();
}

double Pieces::distance(int voxel, const Vec3& position) const {
    return (voxels_.centres[voxel] - squashed(position)).norm();
}

int Pieces::pieceAt(int voxel) {
    if (pieceOf_[voxel] >= 0) return pieceOf_[voxel];
    const int number = pieceOf_[voxel] = static_cast<int>(pieces_.size());
    Piece& piece = pieces_.emplace_back(Piece{{voxel}});
    std::vector<Vec3> centres;
    for (std::size_t next = 0; next < piece.voxels.size(); ++next) {
        const int member = piece.voxels[next];
        centres.push_back(voxels_.centres[member]);
        piece.extent.bottom = std::min(piece.extent.bottom, heights_[member]);
        piece.extent.top = std::max(piece.extent.top, heights_[member]);
        neighbours_.within(centres.back(), touching_, found_);
        for (const int other : found_.places) {
            if (pieceOf_[other] >= 0) continue;
            pieceOf_[other] = number;
            piece.voxels.push_back(other);
        }
    }
    piece.extent.footprint = Footprint(std::move(centres));
    return number;
}

void Pieces::measureGaps(int number, double reach, const std::vector<bool>& taken,
                         std::map<int, double>& gaps) {
    std::vector<Vec3> centres;
    for (const int voxel : pieces_[number].voxels) centres.push_back(voxels_.centres[voxel]);
    const Neighbours own(centres);
    const Box near = grown(boundsOf(centres), reach);
    for (int voxel = 0; voxel < std::ssize(heights_); ++voxel) {
        if (taken[voxel] || !near.contains(voxels_.centres[voxel])) continue;
        const double gap = own.distanceTo(voxels_.centres[voxel]);
        if (gap > reach) continue;
        double& least = gaps.try_emplace(pieceAt(voxel), gap).first->second;
        least = std::min(least, gap);
    }
}

std::vector<int> Pieces::cutOff(const std::vector<int>& wanted, const std::vector<int>& unwanted) {
    // Two fronts race over the piece. Long steps and thin places hold them up, so that is where they meet.
    // The unwanted one is the slower, so that with no such place an exclusion takes too little, not too much.
    using Arrival = std::tuple<double, bool, int>;
    std::priority_queue<Arrival, std::vector<Arrival>, std::greater<>> fronts;
    for (const int voxel : wanted) fronts.emplace(0, true, voxel);
    for (const int voxel : unwanted) fronts.emplace(0, false, voxel);
    std::vector<bool> reached(voxelCount());
    std::vector<int> part;
    while (!fronts.empty()) {
        const auto [time, isWanted, voxel] = fronts.top();
        fronts.pop();
        if (reached[voxel]) continue;
        reached[voxel] = true;
        if (!isWanted) part.push_back(voxel);
        neighbours_.within(voxels_.centres[voxel], touching_, found_);
        const double slowness = (isWanted ? 1 : tuning.handicap) / static_cast<double>(found_.places.size());
        for (std::size_t place = 0; place < found_.places.size(); ++place) {
            const double step = found_.squaredDistances[place];
            if (!reached[found_.places[place]])
                fronts.emplace(time + slowness * step * step, isWanted, found_.places[place]);
        }
    }
    if (!heldFirmly(part)) return part;
    std::erase_if(part, [&](int voxel) {
        return std::ranges::none_of(unwanted,
                                    [&](int seed) { return distance(voxel, seed) < touching_ / 2; });
    });
    return part;
}

std::vector<int> Pieces::carveOut(int seed, const std::function<bool(const Extent&)>& fits, double shortest) {
    // The part grows by its strongest link, as in Prim's algorithm. A link is as strong as the points round
    // its far end are many, which they are not in leaves, wire or the fringe where two things meet.
    std::priority_queue<std::pair<double, int>> front;
    front.emplace(infinity, seed);
    std::vector<bool> queued(voxelCount());
    queued[seed] = true;
    Neighbours::Found round;
    const auto strengthOf = [&](int voxel) {
        neighbours_.within(voxels_.centres[voxel], touching_, round);
        double points = 0;
        for (const int other : round.places) points += points_[other];
        return points;
    };
    std::vector<int> order;
    Extent extent;
    double points = 0;
    double logStrengths = 0;
    std::pair<double, std::size_t> weakest{infinity, 0};
    std::pair<double, std::size_t> cut = weakest;
    while (!front.empty() && fits(extent)) {
        const auto [strength, voxel] = front.top();
        front.pop();
        if (strength < weakest.first && extent.footprint.length() >= shortest)
            weakest = {strength, order.size()};
        // Past a weak link, strength that comes back is another thing.
        if (weakest.second > 0 && strength > tuning.recovery * weakest.first &&
            weakest.first < tuning.weakness * std::exp(logStrengths / points) && cut.second == 0)
            cut = weakest;
        order.push_back(voxel);
        points += points_[voxel];
        logStrengths += points_[voxel] * std::log(voxel == seed ? strengthOf(seed) : strength);
        extent = extent.joined({Footprint({voxels_.centres[voxel]}), heights_[voxel], heights_[voxel]});
        neighbours_.within(voxels_.centres[voxel], touching_, found_);
        for (const int other : found_.places) {
            if (!queued[other]) front.emplace(strengthOf(other), other);
            queued[other] = true;
        }
    }
    order.resize(cut.second > 0 ? cut.second : weakest.second);
    return order;
}

bool Pieces::heldFirmly(const std::vector<int>& part) {
    std::vector<bool> inPart(voxelCount());
    for (const int voxel : part) inPart[voxel] = true;
    const auto onCut = [&](int voxel) {
        neighbours_.within(voxels_.centres[voxel], touching_, found_);
        return std::ranges::any_of(found_.places, [&](int other) { return !inPart[other]; });
    };
    return 2 * std::ranges::count_if(part, onCut) > std::ssize(part);
}

}  // namespace stipple
