#include "core/columns/ground_image.h"

#include <numbers>

namespace stipple {
namespace {

/// The side of a wide cell, in near ones. Tiles and their margins hold a whole number of them, so that
/// neighbouring images agree.
constexpr int wideCell = 8;
/// Empty cells round the points, so that no bell reaches the edge.
constexpr int border = 4;

/// Weighted means of scattered values.
class Smoother {
public:
    Smoother(int columns, int rows) : sums_(columns, rows, 0), weights_(columns, rows, 0) {}

    /// Shared among the four nearest cells, so that a slope gives no steps. The position is in cells, and at
    /// least one from the edge.
    void add(float x, float y, float value) {
        const int left = static_cast<int>(x - 0.5F), top = static_cast<int>(y - 0.5F);
        const float right = x - 0.5F - left, down = y - 0.5F - top;
        for (int corner = 0; corner < 4; ++corner) {
            const float weight = (corner & 1 ? right : 1 - right) * (corner & 2 ? down : 1 - down);
            const int at = sums_.place(left + (corner & 1), top + (corner >> 1));
            sums_[at] += weight * value;
            weights_[at] += weight;
        }
    }

    bool holds(int column, int row) const { return weights_(column, row) > 0; }

    /// Each pass adds one cell squared to the bell's variance. A cell far from every value gets NaN.
    Grid<float> means(int passes) const {
        Grid<float> sums = sums_, weights = weights_;
        for (int pass = 0; pass < passes; ++pass) {
            blur(sums);
            blur(weights);
        }
        for (int at = 0; at < sums.size(); ++at)
            sums[at] = weights[at] > 0 ? sums[at] / weights[at] : std::numeric_limits<float>::quiet_NaN();
        return sums;
    }

private:
    /// By 1, 4, 6, 4, 1 along the rows and then the columns. What wraps round a row meets only the border.
    static void blur(Grid<float>& grid) {
        std::vector<float> blurred(grid.cells.size());
        for (const int step : {1, grid.columns}) {
            std::ranges::fill(blurred, 0);
            for (int at = 2 * step; at < grid.size() - 2 * step; ++at) {
                blurred[at] = (grid[at - 2 * step] + grid[at + 2 * step] +
                               4 * (grid[at - step] + grid[at + step]) + 6 * grid[at]) /
                              16;
            }
            grid.cells.swap(blurred);
        }
    }

    Grid<float> sums_, weights_;
};

/// Each cell with points counts once in the wide mean, so that the crowded side of an edge does not pull it.
void subtractWideMean(Grid<float>& heights, const Smoother& near) {
    constexpr int wideBorder = 6;
    const auto toWide = [](int cell) { return (cell + 0.5F) / wideCell + wideBorder; };
    Smoother wide(heights.columns / wideCell + 2 * wideBorder + 1,
                  heights.rows / wideCell + 2 * wideBorder + 1);
    for (int row = 0; row < heights.rows; ++row) {
        for (int column = 0; column < heights.columns; ++column) {
            if (near.holds(column, row)) wide.add(toWide(column), toWide(row), heights(column, row));
        }
    }
    const Grid<float> means = wide.means(2);
    for (int row = 0; row < heights.rows; ++row) {
        for (int column = 0; column < heights.columns; ++column)
            heights(column, row) -= bilinear(means, toWide(column), toWide(row));
    }
}

Grid<float> hillshadeOf(const Grid<float>& heights, float cell) {
    Grid<float> shades(heights.columns, heights.rows, 0);
    for (int row = 1; row + 1 < heights.rows; ++row) {
        for (int column = 1; column + 1 < heights.columns; ++column) {
            const float east = (heights(column + 1, row) - heights(column - 1, row)) / (2 * cell);
            const float north = (heights(column, row + 1) - heights(column, row - 1)) / (2 * cell);
            const float light = (0.5F * (east - north) + std::numbers::sqrt2_v<float> / 2) /
                                std::sqrt(1 + east * east + north * north);
            shades(column, row) = std::max(light, 0.0F);
        }
    }
    return shades;
}

}  // namespace

GroundImage::GroundImage(GroundView view, std::span<const std::span<const GroundPoint>> points, float cell) {
    const auto forEachPoint = [&](auto visit) {
        for (const auto& part : points) std::ranges::for_each(part, visit);
    };
    left_ = top_ = std::numeric_limits<float>::max();
    float right = 0, bottom = 0;
    forEachPoint([&](const GroundPoint& point) {
        left_ = std::min(left_, point.x);
        top_ = std::min(top_, point.y);
        right = std::max(right, point.x);
        bottom = std::max(bottom, point.y);
    });
    left_ = wideCell * std::floor((left_ - border) / wideCell);
    top_ = wideCell * std::floor((top_ - border) / wideCell);
    const int columns = static_cast<int>(right - left_) + border + 1;
    const int rows = static_cast<int>(bottom - top_) + border + 1;

    Smoother near(columns, rows);
    forEachPoint([&](const GroundPoint& point) { near.add(point.x - left_, point.y - top_, point.value); });
    image_ = near.means(1);
    if (view == GroundView::Relief) subtractWideMean(image_, near);
    if (view == GroundView::Hillshade) image_ = hillshadeOf(image_, cell);
    if (view == GroundView::Roughness) {
        Smoother squares(columns, rows);
        forEachPoint([&](const GroundPoint& point) {
            const float rise = point.value - at(point);
            squares.add(point.x - left_, point.y - top_, rise * rise);
        });
        image_ = squares.means(1);
        for (float& value : image_.cells) value = std::sqrt(value);
    }
}

}  // namespace stipple
