#include "core/review/clusters.h"

#include <tsl/robin_map.h>

#include <algorithm>
#include <bit>

#include "core/project/project.h"
#include "core/spatial/disjoint_sets.h"
#include "core/spatial/key_hash.h"

namespace stipple {
namespace {

/// The bit of a brick's cell is x + 4 y + 16 z. These are its low face on each axis, and the step along it.
constexpr std::array<std::uint64_t, 3> lowFaces{0x1111111111111111, 0x000F000F000F000F, 0x000000000000FFFF};
constexpr std::array<int, 3> steps{1, 4, 16};
/// Of the 27 directions, that of a brick to itself.
constexpr int here = 13;

int offsetOf(int direction, int axis) {
    return (axis == 0 ? direction : axis == 1 ? direction / 3 : direction / 9) % 3 - 1;
}

/// The cells, of the brick in that direction, which touch any of `cells`.
std::uint64_t reachOf(std::uint64_t cells, int direction) {
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        const int step = steps[axis], offset = offsetOf(direction, axis);
        const std::uint64_t low = lowFaces[axis], high = low << 3 * step;
        cells = offset > 0   ? (cells & high) >> 3 * step
                : offset < 0 ? (cells & low) << 3 * step
                             : cells | (cells & ~high) << step | (cells & ~low) >> step;
    }
    return cells;
}

struct PlaceHash {
    std::size_t operator()(const std::array<std::int32_t, 3>& place) const {
        const auto wide = [&](int axis) { return static_cast<std::uint64_t>(place[axis]); };
        return KeyHash()(wide(0) + (wide(1) << 21) + (wide(2) << 42));
    }
};

/// The standard comparison calls memcmp().
struct SamePlace {
    bool operator()(const std::array<std::int32_t, 3>& one, const std::array<std::int32_t, 3>& other) const {
        return one[0] == other[0] && one[1] == other[1] && one[2] == other[2];
    }
};

}  // namespace

double touchingDistance(const Project& project) {
    if (project.info().kind == SourceKind::Drive) return 0.2 / project.frame().metresPerUnit;
    // The median leaf is not swayed by stray points, as the cloud's bounds would be.
    std::vector<double> spacings;
    const auto forest = project.forest();
    for (const auto& segment : forest->segments) {
        for (const Node& node : segment->nodes) {
            if (node.children == 0 && node.spacing() > 0) spacings.push_back(node.spacing());
        }
    }
    if (spacings.empty()) return 1;
    std::ranges::sort(spacings);
    return 2 * spacings[spacings.size() / 2];
}

/// The first brick at each.
class ClusterGrid::Places : public tsl::robin_map<Place, std::uint32_t, PlaceHash, SamePlace> {};

ClusterGrid::ClusterGrid(double cellSize)
    : cellSize_(cellSize), cellsInAUnit_(1 / cellSize), places_(std::make_unique<Places>()) {}

ClusterGrid::~ClusterGrid() = default;

std::uint32_t ClusterGrid::brickAt(const Place& place, std::uint64_t tag) {
    std::uint32_t& first = places_->try_emplace(place, none).first.value();
    std::uint32_t brick = first;
    while (brick != none && bricks_[brick].tag != tag) brick = bricks_[brick].next;
    if (brick != none) return brick;
    bricks_.push_back({place, first, tag});
    cells_.emplace_back();
    return first = static_cast<std::uint32_t>(bricks_.size() - 1);
}

ClusterGrid::Cell ClusterGrid::add(const Vec3& position, std::uint64_t tag, std::uint32_t scan) {
    if (bricks_.empty()) {
        for (int axis = 0; axis < 3; ++axis)
            origin_[axis] = std::floor(position[axis] / cellSize_) * cellSize_;
    }
    // What is positive is rounded down by a conversion, which is quicker than floor().
    const auto cellAt = [&](double offset) {
        constexpr std::int64_t bias = std::int64_t{1} << 31;
        return static_cast<std::int32_t>(
            static_cast<std::int64_t>(std::clamp(offset * cellsInAUnit_, -2e9, 2e9) + bias) - bias);
    };
    const std::int32_t x = cellAt(position.x - origin_.x), y = cellAt(position.y - origin_.y),
                       z = cellAt(position.z - origin_.z);
    const Place place{x >> 2, y >> 2, z >> 2};
    if (lastBrick_ == none || bricks_[lastBrick_].tag != tag ||
        !SamePlace()(bricks_[lastBrick_].place, place))
        lastBrick_ = brickAt(place, tag);
    const auto bit = static_cast<std::uint32_t>((x & 3) + 4 * (y & 3) + 16 * (z & 3));
    std::uint64_t& occupied = bricks_[lastBrick_].occupied;
    if ((occupied >> bit & 1) == 0) {
        occupied |= std::uint64_t{1} << bit;
        cells_[lastBrick_][bit] = static_cast<std::uint32_t>(counts_.size());
        counts_.emplace_back();
    }
    Count& count = counts_[cells_[lastBrick_][bit]];
    count = {count.points + 1, std::min(count.firstScan, scan), std::max(count.lastScan, scan)};
    return {lastBrick_, bit};
}

template <typename Visit>
void ClusterGrid::forEachBrickNear(const Piece& piece, int firstDirection, Visit visit) const {
    const Place& place = bricks_[piece.brick].place;
    for (int direction = firstDirection; direction < 27; ++direction) {
        const std::uint64_t reach = reachOf(piece.cells, direction);
        if (reach == 0) continue;
        const auto found =
            places_->find({place[0] + offsetOf(direction, 0), place[1] + offsetOf(direction, 1),
                           place[2] + offsetOf(direction, 2)});
        for (std::uint32_t brick = found == places_->end() ? none : found->second; brick != none;
             brick = bricks_[brick].next)
            visit(brick, reach & bricks_[brick].occupied);
    }
}

void ClusterGrid::describe(Cluster& cluster, const Piece& piece) const {
    const Brick& brick = bricks_[piece.brick];
    cluster.tag = brick.tag;
    for (std::uint64_t rest = piece.cells; rest != 0; rest &= rest - 1) {
        const Count& count = counts_[cells_[piece.brick][std::countr_zero(rest)]];
        cluster.points += count.points;
        cluster.firstScan = std::min(cluster.firstScan, count.firstScan);
        cluster.lastScan = std::max(cluster.lastScan, count.lastScan);
    }
    Box bounds;
    for (int axis = 0; axis < 3; ++axis) {
        for (int layer = 0; layer < 4; ++layer) {
            if ((piece.cells & lowFaces[axis] << layer * steps[axis]) == 0) continue;
            const double low = origin_[axis] + (4.0 * brick.place[axis] + layer) * cellSize_;
            bounds.min[axis] = std::min(bounds.min[axis], low);
            bounds.max[axis] = low + cellSize_;
        }
    }
    cluster.bounds.extend(bounds);
}

std::vector<Cluster> ClusterGrid::clusters() {
    for (std::uint32_t number = 0; number < bricks_.size(); ++number) {
        Brick& brick = bricks_[number];
        brick.firstPiece = static_cast<std::uint32_t>(pieces_.size());
        for (std::uint64_t rest = brick.occupied; rest != 0; rest &= ~pieces_.back().cells) {
            std::uint64_t cells = 0;
            for (std::uint64_t more = rest & -rest; more != cells; more = reachOf(cells, here) & rest)
                cells = more;
            pieces_.push_back({cells, number});
        }
        brick.endPiece = static_cast<std::uint32_t>(pieces_.size());
    }
    DisjointSets sets(pieces_.size());
    for (int number = 0; number < std::ssize(pieces_); ++number) {
        const std::uint64_t tag = bricks_[pieces_[number].brick].tag;
        forEachBrickNear(pieces_[number], here + 1, [&](std::uint32_t brick, std::uint64_t touched) {
            if (bricks_[brick].tag != tag) return;
            for (std::uint32_t other = bricks_[brick].firstPiece; other < bricks_[brick].endPiece; ++other) {
                if ((pieces_[other].cells & touched) != 0) sets.join(number, static_cast<int>(other));
            }
        });
    }
    std::vector<Cluster> clusters;
    std::vector<std::uint32_t> numbers(pieces_.size(), none);
    for (int place = 0; place < std::ssize(pieces_); ++place) {
        std::uint32_t& number = numbers[sets.find(place)];
        if (number == none) {
            number = static_cast<std::uint32_t>(clusters.size());
            clusters.emplace_back();
            firstPieces_.push_back(none);
        }
        pieces_[place].cluster = number;
        pieces_[place].next = std::exchange(firstPieces_[number], place);
        describe(clusters[number], pieces_[place]);
    }
    return clusters;
}

std::size_t ClusterGrid::clusterOf(Cell cell) const {
    std::uint32_t piece = bricks_[cell.brick].firstPiece;
    while ((pieces_[piece].cells >> cell.bit & 1) == 0) ++piece;
    return pieces_[piece].cluster;
}

std::map<std::uint64_t, std::uint64_t> ClusterGrid::surroundings(std::size_t cluster) const {
    std::map<std::uint32_t, std::uint64_t> near;
    for (std::uint32_t piece = firstPieces_[cluster]; piece != none; piece = pieces_[piece].next) {
        forEachBrickNear(pieces_[piece], 0, [&](std::uint32_t brick, std::uint64_t touched) {
            if (touched != 0 && bricks_[brick].tag != bricks_[pieces_[piece].brick].tag)
                near[brick] |= touched;
        });
    }
    std::map<std::uint64_t, std::uint64_t> points;
    for (const auto& [brick, cells] : near) {
        for (std::uint64_t rest = cells; rest != 0; rest &= rest - 1)
            points[bricks_[brick].tag] += counts_[cells_[brick][std::countr_zero(rest)]].points;
    }
    return points;
}

}  // namespace stipple
