#include "core/spatial/grid.h"

namespace stipple {
namespace {

Grid<float> halved(const Grid<float>& fine) {
    Grid<float> coarse((fine.columns + 1) / 2, (fine.rows + 1) / 2, 0);
    Grid<int> counts(coarse.columns, coarse.rows, 0);
    for (int row = 0; row < fine.rows; ++row) {
        for (int column = 0; column < fine.columns; ++column) {
            if (fine(column, row) == noHeight) continue;
            coarse(column / 2, row / 2) += fine(column, row);
            ++counts(column / 2, row / 2);
        }
    }
    for (int at = 0; at < coarse.size(); ++at)
        coarse[at] = counts[at] > 0 ? coarse[at] / counts[at] : noHeight;
    return coarse;
}

}  // namespace

void fillHoles(Grid<float>& heights) {
    if (heights.size() == 1) return;
    Grid<float> coarse = halved(heights);
    fillHoles(coarse);
    // Each pass takes alternate cells first, so that no cell waits for the one before it.
    std::vector<std::pair<int, int>> holes;
    for (const int parity : {0, 1}) {
        for (int row = 0; row < heights.rows; ++row) {
            for (int column = (row + parity) % 2; column < heights.columns; column += 2) {
                if (heights(column, row) != noHeight) continue;
                heights(column, row) = bilinear(coarse, (column + 0.5F) / 2, (row + 0.5F) / 2);
                holes.emplace_back(column, row);
            }
        }
    }
    constexpr int smoothingPasses = 3;
    for (int pass = 0; pass < smoothingPasses; ++pass) {
        for (const auto& [column, row] : holes) {
            heights(column, row) = 0.25F * (heights(std::max(column - 1, 0), row) +
                                            heights(std::min(column + 1, heights.columns - 1), row) +
                                            heights(column, std::max(row - 1, 0)) +
                                            heights(column, std::min(row + 1, heights.rows - 1)));
        }
    }
}

}  // namespace stipple
