#include "core/raster/point_painter.h"

#include "core/base/parallel.h"
#include "core/cameras/point_colours.h"
#include "core/columns/columns.h"
#include "core/project/project.h"

namespace stipple {
namespace {

constexpr std::uint64_t sampleSize = 30'000;

int brightnessOf(Rgb colour) {
    return static_cast<int>((2 * (colour >> 16) + 5 * (colour >> 8 & 255) + (colour & 255)) / 8);
}

/// Narrows the range of the colours at the background's end, which keeps their order.
void moveFromBackground(Rgb background, std::span<Rgb> colours) {
    constexpr int margin = 36;
    const int behind = brightnessOf(background);
    const bool dark = behind < 128;
    const auto share = static_cast<std::uint32_t>((dark ? behind : 255 - behind) + margin);
    // On a middling background no end is safe, and black and white both show.
    if (share > 2 * margin + 16) return;
    for (Rgb& colour : colours) colour = mixed(colour, dark ? 0xffffff : 0, share);
}

void addSuggestions(const ColumnValues& classes, const NodeLabels& labels, const Palette& palette,
                    std::uint32_t share, std::span<Rgb> colours) {
    const std::vector<Palette::Entry>& entries = palette.classes();
    classes.read([&](auto classAt) {
        for (std::size_t slot = 0; slot < colours.size(); ++slot) {
            const double id = classAt(slot);
            if (!(id >= 0 && id < classIdCount)) continue;
            const Palette::Entry suggested = entries[static_cast<std::size_t>(id)];
            if ((entries[classOf(labels.labels[slot])] & ~suggested & Palette::unlabelledFlag) != 0)
                colours[slot] = mixed(colours[slot], suggested & 0xffffff, share);
        }
    });
}

/// Every `stride`-th of the item's points, where that is in play.
Slots sampleOf(const DrawItem& item, const Sieve& sieve, std::uint64_t stride) {
    Slots slots;
    std::uint64_t next = item.node * std::uint64_t{2654435761} % stride;
    for (const SlotRange& range : item.ranges) {
        for (; next < range.size(); next += stride) slots.push_back(range.begin + next);
        next -= range.size();
    }
    sieve.applyStates(*item.labels, slots);
    sieve.applyBox(*item.geometry, slots);
    if (item.states)
        std::erase_if(slots, [&](std::uint32_t slot) { return (*item.states)[slot] == PointState::Discard; });
    return slots;
}

}  // namespace

void PointPainter::follow(const View& view, std::shared_ptr<const Palette> palette) {
    const Display& display = view.display;
    base_.emplace(project_, display.base, view.play.window,
                  view.props.imageColours ? view.props.imageColours->column() : nullptr);
    if (display.liftDark) base_->showUnseen();
    suggestions_ = display.labels && display.suggestionTint > 0
                       ? project_.derived<Columns>().derived(column::suggestion)
                       : nullptr;
    next_ = {.column = base_->legend().column,
             .columnSerial = base_->column() ? base_->column()->serial() : 0};
    if (display.liftDark && !base_->legend().scale) next_.background = display.background;
    if (!suggestions_) return;
    next_.suggestionSerial = suggestions_->serial();
    next_.suggestionShare = in256ths(display.suggestionTint);
    next_.palette = std::move(palette);
}

bool PointPainter::paints() const {
    return base_->column() || suggestions_ || base_->ramp().source == BaseSource::Colour;
}

ColumnList PointPainter::columns() const {
    ColumnList columns{base_->column(), suggestions_};
    std::erase(columns, nullptr);
    return columns;
}

void PointPainter::fit(std::span<const DrawItem> items, const Sieve& sieve, const FetchValues& fetch) {
    if (!base_->needsSpread()) {
        fit_.reset();
        return;
    }
    const bool same = fit_ && fit_->column == next_.column && fit_->serial == next_.columnSerial &&
                      fit_->play == sieve.play();
    const auto sampled = [&](const DrawItem& item) {
        return std::ranges::binary_search(fit_->nodes, item.node);
    };
    const bool holds = same && (fit_->nodes.empty() || std::ranges::any_of(items, sampled));
    if (holds && fit_->whole) return base_->fit(fit_->spread);

    Fit made{.column = next_.column, .serial = next_.columnSerial, .play = sieve.play(), .whole = true};
    std::vector<std::pair<const DrawItem*, Column::Values>> ready;
    for (const DrawItem& item : items) {
        Column::Values values =
            item.drawn() && base_->column() ? fetch(*base_->column(), item.node) : nullptr;
        if (!item.drawn() || (base_->column() && !values)) {
            made.whole &= !item.drawn() && !item.waiting;
            continue;
        }
        ready.emplace_back(&item, std::move(values));
        if (placeOf(item.node) != 0) made.nodes.push_back(item.node);
        for (const SlotRange& range : item.ranges) made.points += range.size();
    }
    made.whole &= made.points > 0;
    // Each new fit paints every node again, so while they load it waits for many more points.
    const bool tooSoon = holds ? !made.whole && made.points < 4 * fit_->points
                               : made.points == 0 && fit_ && fit_->column == made.column;
    if (!tooSoon) {
        std::vector<double> sample;
        for (const auto& [item, values] : ready) {
            for (const std::uint32_t slot : sampleOf(*item, sieve, made.points / sampleSize + 1))
                sample.push_back(
                    base_->valueOf(*item->geometry, values.get(), slot, item->labels->scanAt(slot)));
        }
        made.spread = Spread::of(std::move(sample));
        std::ranges::sort(made.nodes);
        fit_ = std::move(made);
    }
    base_->fit(fit_->spread);
}

std::optional<std::vector<Rgb>> PointPainter::paint(const DrawItem& item, const FetchValues& fetch) const {
    const Column::Values values = base_->column() ? fetch(*base_->column(), item.node) : nullptr;
    const Column::Values suggested = suggestions_ ? fetch(*suggestions_, item.node) : nullptr;
    if ((base_->column() && !values) || (suggestions_ && !suggested)) return std::nullopt;
    std::vector<Rgb> colours = base_->coloursOf(*item.geometry, values.get(), *item.labels);
    if (recipe_.background) moveFromBackground(*recipe_.background, colours);
    if (suggested)
        addSuggestions(*suggested, *item.labels, *recipe_.palette, recipe_.suggestionShare, colours);
    return colours;
}

void PointPainter::apply(std::span<DrawItem> items, const FetchValues& fetch) {
    next_.ramp = base_->ramp();
    next_.scale = base_->legend().scale;
    if (next_.column != recipe_.column || !paints()) known_.clear();
    if (std::exchange(recipe_, next_) != next_) ++generation_;
    if (!paints()) return;

    std::vector<std::pair<DrawItem*, std::shared_ptr<Known>>> stale;
    for (DrawItem& item : items) {
        if (!item.drawn()) continue;
        const auto known = known_.find(item.node);
        if (known) item.colours = {known, &known->colours};
        if (!known || known->generation != generation_ ||
            (suggestions_ && known->labels.lock() != item.labels))
            stale.emplace_back(&item, nullptr);
    }
    parallelFor(stale.size(), [&](std::size_t place) {
        auto& [item, made] = stale[place];
        if (auto colours = paint(*item, fetch))
            made = std::make_shared<Known>(Known{std::move(*colours), generation_, item->labels});
    });
    for (const auto& [item, made] : stale) {
        if (made) {
            item->colours = {made, &made->colours};
            known_.put(item->node, made, made->colours.size() * sizeof(Rgb));
            continue;
        }
        item->waiting = true;
        // A back end has no ramp for the cloud's own colours.
        if (!item->colours && base_->ramp().source == BaseSource::Colour) {
            auto own = std::make_shared<std::vector<Rgb>>(item->geometry->points());
            for (std::uint32_t slot = 0; slot < own->size(); ++slot)
                (*own)[slot] = base_->ramp().colourOf(*item->geometry, slot, 0);
            item->colours = std::move(own);
        }
    }
}

}  // namespace stipple
