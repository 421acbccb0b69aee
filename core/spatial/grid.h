#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

namespace stipple {

/// Values on square cells, row by row. Cell (0, 0) has its corner at the origin.
template <typename Value>
struct Grid {
    Grid() = default;
    Grid(int columnCount, int rowCount, Value value)
        : columns(columnCount), rows(rowCount), cells(static_cast<std::size_t>(columns) * rows, value) {}

    int size() const { return columns * rows; }
    bool contains(int column, int row) const {
        return column >= 0 && column < columns && row >= 0 && row < rows;
    }
    int place(int column, int row) const { return row * columns + column; }
    /// Of the cell nearest to a position, which is in cells.
    int placeNear(float x, float y) const {
        return place(std::clamp(static_cast<int>(x), 0, columns - 1),
                     std::clamp(static_cast<int>(y), 0, rows - 1));
    }
    Value& operator[](int at) { return cells[at]; }
    const Value& operator[](int at) const { return cells[at]; }
    Value& operator()(int column, int row) { return cells[place(column, row)]; }
    const Value& operator()(int column, int row) const { return cells[place(column, row)]; }

    int columns = 0;
    int rows = 0;
    std::vector<Value> cells;
};

/// In a grid of heights, a cell that has none.
inline constexpr float noHeight = std::numeric_limits<float>::infinity();

/// Between the centres of the cells round a position, which is in cells.
inline float bilinear(const Grid<float>& grid, float x, float y) {
    x = std::clamp(x - 0.5F, 0.0F, static_cast<float>(grid.columns - 1));
    y = std::clamp(y - 0.5F, 0.0F, static_cast<float>(grid.rows - 1));
    const int left = static_cast<int>(x);
    const int right = std::min(left + 1, grid.columns - 1);
    const int near = static_cast<int>(y);
    const int far = std::min(near + 1, grid.rows - 1);
    const auto along = [&](int row) {
        return grid(left, row) + (x - left) * (grid(right, row) - grid(left, row));
    };
    return along(near) + (y - near) * (along(far) - along(near));
}

/// Stretches a smooth sheet over the cells that have no height. At least one must have one.
void fillHoles(Grid<float>& heights);

}  // namespace stipple
