#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <unordered_map>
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
    std::vector<std::uint32_t> entries;
};

/// Finds the connected patches among tagged points. It keeps counts by cell, and no point.
class ClusterGrid {
public:
    explicit ClusterGrid(double cellSize) : cellSize_(cellSize) {}

    void add(const Vec3& position, std::uint64_t tag, std::uint32_t scan);
    /// In the order of their first points.
    std::vector<Cluster> clusters() const;
    /// The points of other tags in and next to the cluster's cells.
    std::map<std::uint64_t, std::uint64_t> surroundings(const Cluster& cluster) const;

private:
    using Cell = std::array<std::int32_t, 3>;
    struct CellHash {
        std::size_t operator()(const Cell& cell) const noexcept;
    };

    static constexpr std::uint32_t none = UINT32_MAX;

    /// One tag in one cell.
    struct Entry {
        Cell cell;
        std::uint64_t tag = 0;
        std::uint32_t points = 0;
        std::uint32_t firstScan = UINT32_MAX;
        std::uint32_t lastScan = 0;
        std::uint32_t nextInCell = none;
    };

    template <typename Visit>
    void forEachEntryNear(const Cell& cell, Visit visit) const;

    double cellSize_;
    /// The corner of cell (0,0,0), near the first point so that survey coordinates fit.
    Vec3 origin_;
    std::unordered_map<Cell, std::uint32_t, CellHash> firstInCell_;
    std::vector<Entry> entries_;
    std::uint32_t lastEntry_ = none;
};

}  // namespace stipple
