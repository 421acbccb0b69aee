#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <optional>

#include "core/model/geometry.h"

namespace stipple {

/// A cell of a grid. It repeats after two million cells, which is far beyond what a map holds at once.
class CellKey {
public:
    CellKey() = default;
    /// `place` is in cells.
    explicit CellKey(const Vec3& place);

    bool operator==(const CellKey&) const = default;
    /// Bits 0, 1 and 2 of `corner` step along x, y and z.
    CellKey stepped(int corner) const;
    /// In cells, the short way round.
    Vec3 offsetFrom(const CellKey& other) const;

    struct Hash {
        std::size_t operator()(const CellKey& key) const {
            return (key.bits_ ^ key.bits_ >> 29) * 0x9e3779b97f4a7c15 >> 32;
        }
    };

private:
    static constexpr int axisShift = 21;
    static constexpr std::uint64_t axisMask = (1 << axisShift) - 1;

    std::uint64_t bits_ = UINT64_MAX;
};

/// A point, and how far it moves for each radian by which the sensor's beams prove to point higher.
struct BeamPoint {
    Vec3 position, lift;
};

/// A small piece of a surface.
struct Facet {
    BeamPoint centre;
    Vec3 normal;
    /// Of its points along the normal.
    double variance = 0;
};

/// The surfaces round a sensor, at one resolution. A cell keeps only the sums from which a plane is fitted,
/// so a query costs the same however many scans have seen the place.
class SurfaceGrid {
public:
    explicit SurfaceGrid(double cell) : cell_(cell) {}

    void add(std::span<const BeamPoint> points);
    void keepWithin(double distance, const Vec3& centre);

    double cell() const { return cell_; }
    /// Through the points of the 2 x 2 x 2 cells nearest to `point`, unless they show no surface.
    std::optional<Facet> facetAround(const Vec3& point) const;

private:
    /// Of coordinates in cells, counted from the cell's lowest corner.
    struct Moments {
        float count = 0;
        std::array<float, 3> sums{}, lifts{};
        /// xx, xy, xz, yy, yz, zz.
        std::array<float, 6> products{};
    };

    double cell_;
    tsl::robin_map<CellKey, Moments, CellKey::Hash> cells_;
};

}  // namespace stipple
