#pragma once

// A project divides into work units. Each point has one unit that owns it. A unit also reaches a margin into
// its neighbours, where its labels count only as evidence that an object there is the same as one here.

#include <optional>
#include <string>
#include <vector>

#include "core/base/progress.h"
#include "core/model/play.h"
#include "core/review/objects.h"

namespace stipple {

enum class UnitState { ToDo, InProgress, Done, Returned, Approved };

/// As commands print and take it, such as "in-progress".
const char* nameOf(UnitState state);
std::optional<UnitState> unitStateNamed(const std::string& name);

struct WorkUnit {
    /// From 1.
    std::uint32_t number = 0;
    ScanWindow scans;
    /// With the margin.
    ScanWindow reach;
    /// It owns its low faces and not its high ones. It has no top or bottom.
    std::optional<Box> tile;
    /// Round the tile, in the world's units.
    double margin = 0;
    /// Such as "scans 100-199", by the numbers of the project that was divided.
    std::string extent;

    bool operator==(const WorkUnit&) const = default;
    bool owns(std::uint32_t scan, const Vec3& position) const;
    bool touches(const WorkUnit& other) const;
    /// Its own points and its margin.
    Play play() const;
};

struct Division {
    enum class Kind {
        /// `size` and `margin` are numbers of scans.
        Scans,
        /// The scans of each stretch of the sensor's path. `size` and `margin` are in metres, here and for
        /// tiles.
        Road,
        Tiles
    };

    Kind kind = Kind::Scans;
    double size = 100;
    /// A twentieth of the size by default.
    std::optional<double> margin;
};

inline constexpr std::size_t mostUnits = 10'000;

/// Tiles come row by row, each next to the one before, and none is empty. Finding them reads the points on
/// their borders.
std::vector<WorkUnit> divide(const Project& project, const Division& division, Progress& progress);

/// Of the points that it owns. Only a tile's border is read; the rest comes from the stored counts.
LabelledShare labelledShare(const Project& project, const WorkUnit& unit, Progress& progress);

}  // namespace stipple
