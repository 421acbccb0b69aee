#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "core/model/geometry.h"

namespace stipple {

class Project;

/// A length at which neighbouring points of one surface touch: 0.2 m in a drive, and else by the cloud's
/// density.
double touchingDistance(const Project& project);

/// Points of one tag in cubic cells that touch, by face, edge or corner.
struct Cluster {
    std::uint64_t tag = 0;
    std::uint64_t points = 0;
    /// Of its cells.
    Box bounds;
    std::uint32_t firstScan = UINT32_MAX;
    std::uint32_t lastScan = 0;
};

/// Finds the connected patches among tagged points. It keeps counts by cell, and no point.
///
/// Cells come in bricks of 4 x 4 x 4, one for each tag, whose occupied cells are the bits of a word. Shifts
/// of that word find what touches within a brick and across its faces, so a table is asked only for whole
/// bricks.
class ClusterGrid {
public:
    /// One tag's cell.
    struct Cell {
        std::uint32_t brick = 0, bit = 0;
    };

    explicit ClusterGrid(double cellSize);
    ~ClusterGrid();

    Cell add(const Vec3& position, std::uint64_t tag, std::uint32_t scan);
    /// After the last point. The members below number them as this does.
    std::vector<Cluster> clusters();
    std::size_t clusterOf(Cell cell) const;
    /// The points of other tags in and next to a cluster's cells.
    std::map<std::uint64_t, std::uint64_t> surroundings(std::size_t cluster) const;

private:
    using Place = std::array<std::int32_t, 3>;
    class Places;

    static constexpr std::uint32_t none = UINT32_MAX;

    struct Count {
        std::uint32_t points = 0, firstScan = UINT32_MAX, lastScan = 0;
    };
    struct Brick {
        Place place;
        /// Of another tag, at the same place.
        std::uint32_t next = none;
        std::uint64_t tag = 0;
        std::uint64_t occupied = 0;
        std::uint32_t firstPiece = 0, endPiece = 0;
    };
    /// Cells that touch within one brick.
    struct Piece {
        std::uint64_t cells = 0;
        std::uint32_t brick = 0, cluster = 0;
        /// Of the same cluster.
        std::uint32_t next = none;
    };

    std::uint32_t brickAt(const Place& place, std::uint64_t tag);
    /// Calls `visit` with each brick in those directions of 27 and those of its cells that touch the piece.
    template <typename Visit>
    void forEachBrickNear(const Piece& piece, int firstDirection, Visit visit) const;
    void describe(Cluster& cluster, const Piece& piece) const;

    double cellSize_, cellsInAUnit_;
    /// The corner of cell (0,0,0), near the first point so that survey coordinates fit.
    Vec3 origin_;
    std::unique_ptr<Places> places_;
    std::vector<Brick> bricks_;
    /// By brick and bit, a place in `counts_`.
    std::vector<std::array<std::uint32_t, 64>> cells_;
    std::vector<Count> counts_;
    std::uint32_t lastBrick_ = none;
    std::vector<Piece> pieces_;
    std::vector<std::uint32_t> firstPieces_;
};

}  // namespace stipple
