#include "core/raster/cpu_raster.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "core/base/big_buffer.h"
#include "core/base/error.h"
#include "core/base/parallel.h"
#include "core/base/stopwatch.h"
#include "core/raster/prop_raster.h"
#include "core/raster/raster_kernels.h"

namespace stipple {
namespace {

bool fades(const View& view) {
    return view.play.states.uses(PointState::Fade) ||
           std::ranges::count(view.marks, PointState::Fade, &Mark::state) > 0;
}

/// The pixels that an item's squares can touch.
struct Reach {
    Band rows;
    ColumnRange columns;
};

Reach reachOf(const DrawPlan& plan, const DrawItem& item) {
    const double height = rowsOfLayer(plan), width = plan.projection.width;
    const auto extent = plan.projection.extentOf(item.bounds);
    if (!extent) return {{0, rowsOfLayer(plan)}, {0, plan.projection.width}};
    const double reach = (plan.largestPoint + missedGrowth * plan.view.display.pixelRatio) / 2 + 2;
    const auto& [low, high] = *extent;
    const auto within = [](double value, double least, double most) {
        return static_cast<int>(std::clamp(value, least, most));
    };
    return {{within(low.y - reach, 0, height - 1), within(high.y + reach, 1, height)},
            {within(low.x - reach, 0, width - 1), within(high.x + reach, 1, width)}};
}

/// For each stripe of rows, the columns that squares may have touched. A view from afar leaves most of the
/// picture empty, and clearing and shading that would cost as much as a million points.
class Footprint {
public:
    static constexpr int stripeRows = 24;

    Footprint() = default;
    explicit Footprint(int rows) : stripes_(rows / stripeRows + 1) {}

    void add(const Reach& reach) {
        for (int stripe = reach.rows.top / stripeRows; stripe * stripeRows < reach.rows.bottom; ++stripe) {
            ColumnRange& columns = stripes_[stripe];
            columns = columns.right == 0 ? reach.columns
                                         : ColumnRange{std::min(columns.left, reach.columns.left),
                                                       std::max(columns.right, reach.columns.right)};
        }
    }

    ColumnRange at(int row) const { return stripes_[row / stripeRows]; }

private:
    std::vector<ColumnRange> stripes_;
};

/// Each band's share of a frame's estimated work. An item is projected once for each band that it touches, so
/// the bands are few, and their times in one frame correct their shares in the next.
class BandShares {
public:
    /// Many cores are often unlike one another, and need bands to spare.
    BandShares() : shares_(threadCount() <= 2 ? threadCount() : 2 * threadCount(), 1) {}

    /// Of the first `bands` together.
    double upTo(std::size_t bands) const {
        if (bands >= shares_.size()) return 1;
        return std::reduce(shares_.begin(), shares_.begin() + static_cast<std::ptrdiff_t>(bands)) /
               std::reduce(shares_.begin(), shares_.end());
    }

    void record(std::span<const double> milliseconds) {
        if (milliseconds.size() != shares_.size()) return;
        const double mean =
            std::reduce(milliseconds.begin(), milliseconds.end()) / static_cast<double>(shares_.size());
        for (std::size_t band = 0; band < shares_.size(); ++band) {
            // Damped, as a band may merely have waited for its core.
            const double step = std::clamp(std::sqrt(mean / std::max(milliseconds[band], 1e-3)), 0.9, 1.1);
            shares_[band] = std::clamp(shares_[band] * step, 0.5, 2.0);
        }
    }

private:
    std::vector<double> shares_;
};

/// Each thread owns whole rows, so none shares a pixel.
std::vector<Band> chooseBands(const DrawPlan& plan, const std::vector<Reach>& reaches,
                              const BandShares& shares) {
    const int height = rowsOfLayer(plan);
    // Clearing a row costs about as much as drawing a point for every sixteen of its pixels.
    std::vector<double> work(height + 1);
    work[0] = plan.projection.width / 16.0;
    for (std::size_t place = 0; place < reaches.size(); ++place) {
        double points = 0;
        for (const SlotRange& range : plan.items[place].ranges) points += range.size();
        const auto [top, bottom] = reaches[place].rows;
        work[top] += points / (bottom - top);
        work[bottom] -= points / (bottom - top);
    }
    work.pop_back();
    std::partial_sum(work.begin(), work.end(), work.begin());
    std::partial_sum(work.begin(), work.end(), work.begin());

    std::vector<Band> bands;
    for (int top = 0; top < height; top = bands.back().bottom) {
        const double share = work.back() * shares.upTo(bands.size() + 1);
        const auto bottom = static_cast<int>(std::ranges::upper_bound(work, share) - work.begin());
        bands.push_back({top, std::max(bottom, top + 1)});
    }
    return bands;
}

/// Squares spill over the picture's sides, so the columns take in the margins next to them.
void clearRows(const Layer& layer, Band band, const Footprint& used, int width) {
    for (int row = band.top; row < band.bottom; ++row) {
        const auto [left, right] = used.at(row);
        if (right == 0) continue;
        double* const pixels = layer.origin + row * layer.stride;
        std::fill(pixels + (left == 0 ? -Layer::sideMargin : left),
                  pixels + (right == width ? layer.stride - Layer::sideMargin : right),
                  std::bit_cast<double>(Layer::emptyPixel));
    }
}

}  // namespace

struct CpuRaster::Layers {
    /// The width, the height and whether there is a faded layer.
    using Form = std::tuple<int, int, bool>;

    void start(const DrawPlan& plan) {
        const Camera& camera = plan.view.camera;
        if (static_cast<std::size_t>(camera.width) * camera.height > maxPicturePixels)
            fail("a picture may have at most {} pixels", maxPicturePixels);
        // An odd number of cache lines a row keeps the rows of a square out of each other's cache sets.
        const std::ptrdiff_t stride = ((camera.width + 2 * Layer::sideMargin + 7) / 8 | 1) * 8;
        // A square with no row in the last band still points at the row after it.
        const std::size_t size = stride * (rowsOfLayer(plan) + 1);
        const bool faded = fades(plan.view);
        double* const origin = memory.take(faded ? 2 * size : size).data() + Layer::sideMargin;
        pair = {Layer{origin, stride}, Layer{faded ? origin + size : nullptr, stride}};

        const Form now{camera.width, camera.height, faded};
        stale = std::exchange(used, Footprint(rowsOfLayer(plan)));
        if (std::exchange(form, std::nullopt) == now) return;
        stale = used;
        stale.add({{0, rowsOfLayer(plan)}, {0, camera.width}});
    }

    BigBuffer<double> memory;
    LayerPair pair;
    /// What the picture before left in the layers, and what this one has put there.
    Footprint stale, used;
    /// Nothing while the layers may hold anything outside `used`.
    std::optional<Form> form;
    BandShares shares;
    Styles styles;
    BigBuffer<double> propMemory;
    /// Empty when there are none.
    std::span<double> props;
    /// Whether `pair` holds the earlier parts of the picture in hand.
    bool started = false;
};

CpuRaster::CpuRaster() : layers_(std::make_unique<Layers>()) {}

CpuRaster::~CpuRaster() = default;

void CpuRaster::render(const DrawPlan& plan, std::span<std::uint32_t> pixels, const Progress& progress) {
    layers_->started = false;
    draw(plan, progress);
    finish(plan, pixels);
}

void CpuRaster::draw(const DrawPlan& plan, const Progress& progress) {
    const bool first = !std::exchange(layers_->started, false);
    if (first) layers_->start(plan);
    layers_->styles.update(plan.palette, plan.view.display);
    if (first) {
        const std::size_t pixels = static_cast<std::size_t>(plan.projection.width) * plan.projection.height;
        layers_->props = plan.view.props.any() ? layers_->propMemory.take(pixels) : std::span<double>();
        if (!layers_->props.empty()) drawProps(plan, layers_->styles, layers_->props, progress);
    }
    std::vector<Reach> reaches;
    reaches.reserve(plan.items.size());
    for (const DrawItem& item : plan.items) layers_->used.add(reaches.emplace_back(reachOf(plan, item)));

    const std::vector<Band> bands = chooseBands(plan, reaches, layers_->shares);
    // Nodes with close numbers lie close together, so each finds its pixels in the cache.
    std::vector<std::size_t> order(plan.items.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::size_t place) { return plan.items[place].node; });
    std::vector<double> milliseconds(bands.size());
    parallelFor(bands.size(), [&](std::size_t number) {
        const Stopwatch stopwatch;
        const Band band = bands[number];
        for (const Layer& layer : layers_->pair) {
            if (first && layer.origin != nullptr)
                clearRows(layer, band, layers_->stale, plan.projection.width);
        }
        for (const std::size_t place : order) {
            if (reaches[place].rows.bottom <= band.top || reaches[place].rows.top >= band.bottom) continue;
            progress.throwIfCancelled();
            splatItem(plan, layers_->styles, plan.items[place], band, layers_->pair);
        }
        milliseconds[number] = stopwatch.milliseconds();
    });
    layers_->shares.record(milliseconds);
    layers_->started = true;
    layers_->form = {plan.projection.width, plan.projection.height, layers_->pair[1].origin != nullptr};
}

void CpuRaster::finish(const DrawPlan& plan, std::span<std::uint32_t> pixels) {
    constexpr int rowsPerTask = Footprint::stripeRows;
    const int height = plan.projection.height;
    layers_->started = false;
    parallelFor((height + rowsPerTask - 1) / rowsPerTask, [&](std::size_t task) {
        const int top = static_cast<int>(task) * rowsPerTask;
        const ColumnRange columns =
            layers_->props.empty() ? layers_->used.at(top) : ColumnRange{0, plan.projection.width};
        shadeBand(plan, layers_->pair, layers_->props.data(), {top, std::min(top + rowsPerTask, height)},
                  columns, pixels.data());
    });
}

std::vector<float> CpuRaster::depths(const DrawPlan& plan) const {
    const Layer& layer = layers_->pair[0];
    const int side = smallestSide(plan), before = side - 1 - side / 2;
    std::vector<float> depths;
    for (int row = 0; row < plan.projection.height; ++row) {
        for (int column = 0; column < plan.projection.width; ++column) {
            auto nearest = std::bit_cast<double>(Layer::emptyPixel);
            for (int y = std::max(row - before, 0); y < std::min(row - before + side, rowsOfLayer(plan));
                 ++y) {
                const double* const first = layer.origin + y * layer.stride + column - before;
                nearest = std::min(nearest, *std::min_element(first, first + side));
            }
            depths.push_back(std::bit_cast<float>(
                static_cast<std::uint32_t>(std::bit_cast<std::uint64_t>(nearest) >> 32)));
        }
    }
    return depths;
}

}  // namespace stipple
