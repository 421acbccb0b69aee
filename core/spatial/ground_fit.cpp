#include "core/spatial/ground_fit.h"

#include <array>
#include <numbers>

#include "core/spatial/disjoint_sets.h"

namespace stipple {
namespace {

constexpr int cellsPerMetre = 2;
constexpr int columnsPerMetre = 2 * cellsPerMetre;

/// Lengths are in metres.
struct GroundTuning {
    /// A column holds something upright when it has points this far above its lowest.
    float uprightFrom = 0.25F;
    float uprightTo = 1.0F;
    /// The most that the ground rises from one cell to the next that has points, and the most cells between
    /// them.
    float highestStep = 0.3F;
    int longestStride = 4;
    /// The slope that is assumed at most where the ground cannot be seen.
    float hiddenSlope = 0.1F;
    float kerbHeight = 0.15F;
    /// A smaller sheet may be a reflection below the road, so nothing is measured against it.
    int trustedCells = 30;
    /// How far the ground's points lie above and below its level: in the open, and at the foot of something
    /// upright.
    float openThickness = 0.15F;
    float footThickness = 0.05F;
    float deepestGround = 0.5F;
    /// Cells grow until a point has no more than this many, so that cost follows the points and not the area.
    int mostCellsPerPoint = 128;
};
constexpr GroundTuning tuning;

/// A fine cell's points.
struct Column {
    float lowest = noHeight;
    bool upright = false;
};

Grid<Column> columnsOf(std::span<const LocalPoint> points, int width, int depth) {
    Grid<Column> columns(width * columnsPerMetre, depth * columnsPerMetre, {});
    const auto columnOf = [&](const LocalPoint& point) -> Column& {
        return columns[columns.placeNear(point.x * columnsPerMetre, point.y * columnsPerMetre)];
    };
    for (const LocalPoint& point : points) columnOf(point).lowest = std::min(columnOf(point).lowest, point.z);
    for (const LocalPoint& point : points) {
        Column& column = columnOf(point);
        const float rise = point.z - column.lowest;
        column.upright |= rise > tuning.uprightFrom && rise < tuning.uprightTo;
    }
    return columns;
}

/// The lowest point of each cell, leaving out the upright columns unless there are no others.
Grid<float> floorsOf(const Grid<Column>& columns) {
    const bool anyOpen = std::ranges::any_of(
        columns.cells, [](const Column& column) { return column.lowest != noHeight && !column.upright; });
    Grid<float> floors(columns.columns / 2, columns.rows / 2, noHeight);
    for (int y = 0; y < columns.rows; ++y) {
        for (int x = 0; x < columns.columns; ++x) {
            if (anyOpen && columns(x, y).upright) continue;
            floors(x / 2, y / 2) = std::min(floors(x / 2, y / 2), columns(x, y).lowest);
        }
    }
    return floors;
}

/// Half of the eight neighbours: those that come earlier, row by row.
constexpr std::array<std::pair<int, int>, 4> earlierNeighbours{{{-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

/// Whether something upright stands in the cell or next to it.
bool cluttered(const Grid<Column>& columns, int x, int y) {
    for (int row = 2 * y - 1; row < 2 * y + 2 + 1; ++row) {
        for (int column = 2 * x - 1; column < 2 * x + 2 + 1; ++column) {
            if (columns.contains(column, row) && columns(column, row).upright) return true;
        }
    }
    return false;
}

/// Joins the cells that can be walked between.
DisjointSets sheetsOf(const Grid<float>& floors, const Grid<Column>& columns) {
    DisjointSets sheets(floors.size());
    for (int y = 0; y < floors.rows; ++y) {
        for (int x = 0; x < floors.columns; ++x) {
            if (floors(x, y) == noHeight) continue;
            for (const auto& [dx, dy] : earlierNeighbours) {
                for (int step = 1;
                     step <= tuning.longestStride && floors.contains(x + step * dx, y + step * dy); ++step) {
                    const int other = floors.place(x + step * dx, y + step * dy);
                    if (floors[other] == noHeight) continue;
                    const float rise = std::abs(floors[other] - floors(x, y));
                    // Only a bank that is seen, and is bare, may be steeper than a kerb.
                    const bool walkable =
                        rise <= tuning.kerbHeight ||
                        (rise <= tuning.highestStep && step <= tuning.longestStride / 2 &&
                         !cluttered(columns, x, y) && !cluttered(columns, x + step * dx, y + step * dy));
                    if (walkable) sheets.join(floors.place(x, y), other);
                    break;
                }
            }
        }
    }
    return sheets;
}

/// The highest that the ground can be in a cell, rising at the hidden slope from the cell `source`.
struct Ceiling {
    float height = noHeight;
    int source = 0;
};

Grid<Ceiling> ceilingsOf(const Grid<float>& floors, DisjointSets& sheets, int fewestCells, float cellSide) {
    Grid<Ceiling> ceilings(floors.columns, floors.rows, {});
    for (int at = 0; at < floors.size(); ++at) {
        if (sheets.sizeOf(at) >= fewestCells) ceilings[at] = {floors[at], at};
    }
    const auto lower = [&](int x, int y, int direction) {
        for (const auto& [dx, dy] : earlierNeighbours) {
            if (!ceilings.contains(x + direction * dx, y + direction * dy)) continue;
            Ceiling offered = ceilings(x + direction * dx, y + direction * dy);
            offered.height +=
                tuning.hiddenSlope * cellSide * (dx != 0 && dy != 0 ? std::numbers::sqrt2_v<float> : 1);
            if (offered.height < ceilings(x, y).height) ceilings(x, y) = offered;
        }
    };
    for (int y = 0; y < floors.rows; ++y) {
        for (int x = 0; x < floors.columns; ++x) lower(x, y, 1);
    }
    for (int y = floors.rows; y-- > 0;) {
        for (int x = floors.columns; x-- > 0;) lower(x, y, -1);
    }
    return ceilings;
}

/// Clears the floors of the sheets that stand above others, as roofs do, and of small ones that lie below.
void keepGroundSheets(Grid<float>& floors, const Grid<Column>& columns, float cellSide) {
    DisjointSets sheets = sheetsOf(floors, columns);
    int largest = 1;
    for (int at = 0; at < floors.size(); ++at) largest = std::max(largest, sheets.sizeOf(at));
    const int fewestCells = largest >= tuning.trustedCells ? tuning.trustedCells : 1;
    const Grid<Ceiling> ceilings = ceilingsOf(floors, sheets, fewestCells, cellSide);

    constexpr int cellsPerVote = 4;
    constexpr int levelJoinVotes = 20;
    std::vector<int> votes(floors.size());
    for (int at = 0; at < floors.size(); ++at) {
        if (floors[at] == noHeight) continue;
        // Far off, where no road is seen, the sills of passing cars make a sheet too.
        if (cluttered(columns, at % floors.columns, at / floors.columns)) continue;
        const int sheet = sheets.find(at);
        const auto [ceiling, source] = ceilings[at];
        const float aboveSource = floors[at] - floors[source];
        const float sunk = floors[source] - (ceiling - floors[source]) - floors[at];
        if (sheets.find(source) == sheet) {
            ++votes[sheet];
        } else if (floors[at] <= ceiling + tuning.kerbHeight && sunk < tuning.highestStep) {
            // A sheet that meets its neighbour level is ground, however far it climbs from there.
            votes[sheet] += aboveSource <= tuning.highestStep ? levelJoinVotes : 1;
        }
    }
    Grid<float> kept = floors;
    for (int at = 0; at < floors.size(); ++at) {
        if (cellsPerVote * votes[sheets.find(at)] < sheets.sizeOf(at)) kept[at] = noHeight;
    }
    if (std::ranges::min(kept.cells) != noHeight) floors = std::move(kept);
}

/// The mean of the open columns' points that lie near the rough level.
Grid<float> refined(const Grid<float>& rough, const Grid<Column>& columns,
                    std::span<const LocalPoint> points) {
    Grid<float> level(rough.columns, rough.rows, 0);
    Grid<int> counts(rough.columns, rough.rows, 0);
    for (const LocalPoint& point : points) {
        if (columns[columns.placeNear(point.x * columnsPerMetre, point.y * columnsPerMetre)].upright)
            continue;
        const float rise = point.z - bilinear(rough, point.x * cellsPerMetre, point.y * cellsPerMetre);
        if (rise < -tuning.deepestGround || rise > tuning.uprightFrom) continue;
        const int at = level.placeNear(point.x * cellsPerMetre, point.y * cellsPerMetre);
        level[at] += rise;
        ++counts[at];
    }
    if (std::ranges::max(counts.cells) == 0) return rough;
    for (int at = 0; at < level.size(); ++at)
        level[at] = counts[at] > 0 ? rough[at] + level[at] / counts[at] : noHeight;
    fillHoles(level);
    return level;
}

/// Thin where points crowd just above the ground: the foot of a wall or a wheel, but not the road under a
/// car.
Grid<std::int8_t> thicknessOf(const Grid<float>& level, std::span<const LocalPoint> points) {
    Grid<int> balance(2 * level.columns, 2 * level.rows, 0);
    for (const LocalPoint& point : points) {
        const float rise = point.z - bilinear(level, point.x * cellsPerMetre, point.y * cellsPerMetre);
        if (rise > 2 * tuning.uprightFrom) continue;
        balance[balance.placeNear(point.x * columnsPerMetre, point.y * columnsPerMetre)] +=
            rise > tuning.openThickness ? 3 : -1;
    }
    Grid<std::int8_t> thickness(balance.columns, balance.rows, 0);
    for (int at = 0; at < balance.size(); ++at)
        thickness[at] = static_cast<std::int8_t>(
            std::lround(100 * (balance[at] > 0 ? tuning.footThickness : tuning.openThickness)));
    return thickness;
}

/// The cells from `first` up to `end`, which count `cellsEach` cells as one.
template <typename Value>
Grid<Value> cropped(const Grid<Value>& grid, std::array<int, 2> first, std::array<int, 2> end,
                    int cellsEach) {
    Grid<Value> inner((end[0] - first[0]) * cellsEach, (end[1] - first[1]) * cellsEach, {});
    for (int row = 0; row < inner.rows; ++row)
        std::copy_n(&grid(first[0] * cellsEach, first[1] * cellsEach + row), inner.columns, &inner(0, row));
    return inner;
}

/// A no-data coordinate such as -3.4e38 would overflow the sums.
float tamed(float coordinate) {
    return std::clamp(coordinate, -1e6F, 1e6F);
}

}  // namespace

GroundPatch::GroundPatch(std::span<const LocalPoint> given, int side, int margin) {
    if (given.empty()) return;
    const auto whole = static_cast<float>(side + 2 * margin);
    std::vector<LocalPoint> points(given.begin(), given.end());
    std::array low{whole, whole};
    std::array high{0.0F, 0.0F};
    for (LocalPoint& point : points) {
        point = {std::clamp(point.x, 0.0F, whole), std::clamp(point.y, 0.0F, whole), tamed(point.z)};
        low = {std::min(low[0], std::floor(point.x)), std::min(low[1], std::floor(point.y))};
        high = {std::max(high[0], point.x), std::max(high[1], point.y)};
    }
    const float cells = (high[0] - low[0] + 1) * (high[1] - low[1] + 1) * cellsPerMetre * cellsPerMetre;
    stretch_ = std::ceil(std::sqrt(cells / static_cast<float>(tuning.mostCellsPerPoint * points.size())));
    for (LocalPoint& point : points)
        point = {(point.x - low[0]) / stretch_, (point.y - low[1]) / stretch_, point.z};

    std::array<int, 2> size{};
    std::array<int, 2> first{};
    std::array<int, 2> end{};
    for (const int axis : {0, 1}) {
        const auto stepsTo = [&](int metres) { return static_cast<int>((metres - low[axis]) / stretch_); };
        size[axis] = static_cast<int>((high[axis] - low[axis]) / stretch_) + 1;
        // A metre of the margin stays, so that the level runs on smoothly into the next patch.
        first[axis] = std::clamp(stepsTo(margin - 1), 0, size[axis] - 1);
        end[axis] = std::clamp(stepsTo(margin + side) + 1, first[axis] + 1, size[axis]);
        corner_[axis] = low[axis] + first[axis] * stretch_;
    }
    const Grid<Column> columns = columnsOf(points, size[0], size[1]);
    Grid<float> rough = floorsOf(columns);
    keepGroundSheets(rough, columns, stretch_ / cellsPerMetre);
    fillHoles(rough);
    const Grid<float> level = refined(rough, columns, points);
    level_ = cropped(level, first, end, cellsPerMetre);
    thickness_ = cropped(thicknessOf(level, points), first, end, columnsPerMetre);
}

Height GroundPatch::heightOf(const LocalPoint& point) const {
    const float x = (tamed(point.x) - corner_[0]) / stretch_;
    const float y = (tamed(point.y) - corner_[1]) / stretch_;
    const float rise = tamed(point.z) - bilinear(level_, x * cellsPerMetre, y * cellsPerMetre);
    const float thickness =
        0.01F * thickness_[thickness_.placeNear(x * columnsPerMetre, y * columnsPerMetre)];
    return Height::ofMetres(rise, rise >= -tuning.deepestGround && rise <= thickness);
}

}  // namespace stipple
