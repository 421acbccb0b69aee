#include "core/select/visible_surface.h"

#include <algorithm>

#include "core/project/project.h"
#include "core/spatial/grid.h"

namespace stipple {
namespace {

/// How many times the reach of a sparse surface doubles that of any other.
constexpr int mostDoublings = 4;

/// Gives each cell the extreme of the nine round it.
template <typename Extreme>
Grid<float> overNeighbours(const Grid<float>& grid, Extreme extreme) {
    Grid<float> result = grid;
    for (int row = 0; row < grid.rows; ++row) {
        for (int column = 0; column < grid.columns; ++column) {
            for (int near = 0; near < 9; ++near) {
                const int x = column + near % 3 - 1, y = row + near / 3 - 1;
                if (grid.contains(x, y)) result(column, row) = extreme(result(column, row), grid(x, y));
            }
        }
    }
    return result;
}

/// Leaves only the points that stand clear of every surface that fills 3 x 3 cells of `side` pixels. Returns
/// whether there are any.
bool keepSparsePoints(DepthMap& map, int side, const std::function<double(double)>& clearanceAt) {
    const PixelRect rect = map.rect();
    Grid<float> cells(rect.width() / side + 1, rect.height() / side + 1, DepthMap::empty);
    const auto forEachPoint = [&](auto visit) {
        for (int row = rect.top; row < rect.bottom; ++row) {
            for (int column = rect.left; column < rect.right; ++column) {
                if (float& depth = map.at(column, row); depth != DepthMap::empty)
                    visit(depth, cells((column - rect.left) / side, (row - rect.top) / side));
            }
        }
    };
    forEachPoint([](float depth, float& cell) { cell = std::min(cell, depth); });
    cells = overNeighbours(overNeighbours(cells, std::ranges::max), std::ranges::min);
    bool any = false;
    forEachPoint([&](float& depth, float dense) {
        if (dense - depth <= clearanceAt(depth)) depth = DepthMap::empty;
        any |= depth != DepthMap::empty;
    });
    return any;
}

}  // namespace

VisibleSurface::VisibleSurface(const Project& project, const Projection& projection, const Play& play,
                               const PixelRect& rect, Progress& progress)
    : projection_(projection),
      rect_(rect),
      reach_(std::max(8, projection.height / 64)),
      widestGap_(std::min(0.2, 0.1 * project.forest()->bounds().longestSide())),
      noise_(std::min(0.15, 0.002 * project.forest()->bounds().longestSide())),
      nearest_(rect.grown(reach_)) {
    nearest_.draw(project, projection, play, progress);
    nearest_.spread(reach_);
    findSparseCover(project, play, progress);
}

double VisibleSurface::clearance(int reach, double depth) const {
    return std::max(noise_, reach * (projection_.w == projection_.depth ? depth : 1) / projection_.scale);
}

void VisibleSurface::findSparseCover(const Project& project, Play play, Progress& progress) {
    const bool perspective = projection_.w == projection_.depth;
    // The greatest w at which the widest gap still covers `reach` pixels.
    const auto farthestFor = [&](int reach) { return widestGap_ * projection_.scale / reach; };
    int margin = reach_ << mostDoublings;
    while (!perspective && margin > reach_ && farthestFor(margin) < 1) margin /= 2;
    if (margin == reach_) return;

    // A surface goes on past the edge of the screen, so the screen is widened.
    Projection wide = projection_;
    wide.x = wide.x + wide.w * margin;
    wide.y = wide.y + wide.w * margin;
    wide.width += 2 * margin;
    wide.height += 2 * margin;
    const PixelRect around{rect_.left, rect_.top, rect_.right + 2 * margin, rect_.bottom + 2 * margin};
    if (perspective) {
        Box near;
        for (const double depth : {0.0, farthestFor(2 * reach_)}) {
            for (const double x : {around.left, around.right}) {
                for (const double y : {around.top, around.bottom}) near.extend(wide.unproject({x, y}, depth));
            }
        }
        if (near.intersection(project.forest()->bounds()).empty()) return;
        play.clip = play.clip ? play.clip->intersection(near) : near;
    }
    DepthMap sparse(around);
    sparse.draw(project, wide, play, progress);
    if (!keepSparsePoints(sparse, reach_ / 2, [&](double depth) { return clearance(2 * reach_, depth); }))
        return;

    sparseCover_.emplace(rect_);
    for (int reach = 2 * reach_; reach <= margin; reach *= 2) {
        sparse.spread(reach);
        const double farthest = perspective ? farthestFor(reach) : std::numeric_limits<float>::max();
        for (int row = rect_.top; row < rect_.bottom; ++row) {
            for (int column = rect_.left; column < rect_.right; ++column) {
                const double cover = sparse.coverAt(column + margin, row + margin);
                if (cover > farthest) continue;
                float& beyond = sparseCover_->at(column, row);
                beyond = std::min(beyond, static_cast<float>(cover + clearance(2 * reach, cover)));
            }
        }
    }
}

bool VisibleSurface::hides(const Vec3& point) const {
    const auto [column, row] = rect_.nearestTo(projection_.pixelOf(point));
    const double depth = projection_.depth.at(point);
    return depth - nearest_.coverAt(column, row) > clearance(reach_, depth) ||
           (sparseCover_ && depth > sparseCover_->at(column, row));
}

}  // namespace stipple
