#include "core/spatial/grid_shapes.h"

#include <numbers>

namespace stipple {

Grid<float> distancesTo(const GridMask& mask) {
    Grid<float> distances(mask.columns, mask.rows, 0);
    for (int at = 0; at < mask.size(); ++at) distances[at] = mask[at] != 0 ? 0 : noHeight;
    const int last = mask.columns - 1;
    const auto sweep = [&](int row, int from) {
        float* own = &distances(0, row);
        if (distances.contains(0, from)) {
            const float* other = &distances(0, from);
            for (int column = 0; column <= last; ++column) {
                const float aslant =
                    std::min(other[std::max(column - 1, 0)], other[std::min(column + 1, last)]);
                own[column] =
                    std::min({own[column], other[column] + 1, aslant + std::numbers::sqrt2_v<float>});
            }
        }
        for (int column = 1; column <= last; ++column)
            own[column] = std::min(own[column], own[column - 1] + 1);
        for (int column = last; column-- > 0;) own[column] = std::min(own[column], own[column + 1] + 1);
    };
    for (int row = 0; row < mask.rows; ++row) sweep(row, row - 1);
    for (int row = mask.rows; row-- > 0;) sweep(row, row + 1);
    return distances;
}

DisjointSets piecesOf(const GridMask& mask) {
    DisjointSets pieces(mask.size());
    for (int row = 0; row < mask.rows; ++row) {
        for (int column = 0; column < mask.columns; ++column) {
            if (mask(column, row) == 0) continue;
            for (const auto& [x, y] : {std::pair{column - 1, row},
                                       {column - 1, row - 1},
                                       {column, row - 1},
                                       {column + 1, row - 1}}) {
                if (mask.contains(x, y) && mask(x, y) != 0)
                    pieces.join(mask.place(column, row), mask.place(x, y));
            }
        }
    }
    return pieces;
}

void blur(Grid<float>& grid, int passes) {
    Grid<float> across = grid;
    for (int pass = 0; pass < passes; ++pass) {
        for (int row = 0; row < grid.rows; ++row) {
            for (int column = 0; column < grid.columns; ++column)
                across(column, row) = (grid(std::max(column - 1, 0), row) + 2 * grid(column, row) +
                                       grid(std::min(column + 1, grid.columns - 1), row)) /
                                      4;
        }
        for (int row = 0; row < grid.rows; ++row) {
            for (int column = 0; column < grid.columns; ++column)
                grid(column, row) = (across(column, std::max(row - 1, 0)) + 2 * across(column, row) +
                                     across(column, std::min(row + 1, grid.rows - 1))) /
                                    4;
        }
    }
}

}  // namespace stipple
