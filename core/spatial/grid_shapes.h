#pragma once

#include "core/spatial/disjoint_sets.h"
#include "core/spatial/grid.h"

namespace stipple {

using GridMask = Grid<char>;

/// The cells of the grid's size whose place passes the test.
template <typename Value, typename Test>
GridMask maskWhere(const Grid<Value>& like, const Test& test) {
    GridMask mask(like.columns, like.rows, 0);
    for (int at = 0; at < mask.size(); ++at) mask[at] = test(at) ? 1 : 0;
    return mask;
}

/// From each cell to the nearest of the mask, in cells. It may be up to 8% too long.
Grid<float> distancesTo(const GridMask& mask);
/// Joins the mask's cells that share a side or a corner.
DisjointSets piecesOf(const GridMask& mask);
/// Each pass spreads a cell over its neighbours, with a variance of half a cell squared.
void blur(Grid<float>& grid, int passes);

}  // namespace stipple
