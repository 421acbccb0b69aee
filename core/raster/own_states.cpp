#include "core/raster/own_states.h"

#include "core/base/parallel.h"

namespace stipple {
namespace {

/// The filters that the back ends leave to the planner.
Play furtherFilters(Play play) {
    for (const Filter filter : {Filter::Window, Filter::Clip, Filter::Slab}) play.clear(filter);
    play.states = {};
    return play;
}

/// Returns false when a filter's values are not at hand.
bool discardWhatIsOut(const DrawItem& item, const Sieve& sieve, const FetchValues& fetch,
                      std::vector<PointState>& states) {
    Slots kept = slotsOf({{0, item.geometry->points()}});
    for (const Sieve::ColumnTest& test : sieve.columnTests()) {
        const Column::Values values = fetch(*test.column, item.node);
        if (!values) return false;
        keepWithin(*values, test.wanted, kept);
    }
    sieve.applyFurther(*item.geometry, *item.labels, kept);
    std::vector<PointState> filtered(states.size(), PointState::Discard);
    for (const std::uint32_t slot : kept) filtered[slot] = states[slot];
    states.swap(filtered);
    return true;
}

}  // namespace

std::vector<PointState> markedStates(const std::vector<Mark>& marks, NodeId node, std::uint32_t points) {
    std::vector<PointState> states(points);
    for (const Mark& mark : marks) {
        for (const std::uint32_t slot : mark.points->slotsIn(node)) states[slot] = mark.state;
    }
    return states;
}

void OwnStates::apply(std::span<DrawItem> items, const View& view, const Sieve& sieve, const Forest& forest,
                      const FetchValues& fetch) {
    if (const Play filters = furtherFilters(view.play); std::exchange(filters_, filters) != filters)
        known_.clear();
    std::vector<std::uint32_t> serials;
    for (const Sieve::ColumnTest& test : sieve.columnTests()) serials.push_back(test.column->serial());
    const auto sameMark = [](const auto& one, const auto& other) {
        return one.first.lock() == other.first.lock() && one.second == other.second;
    };

    std::vector<std::pair<DrawItem*, std::shared_ptr<Known>>> stale;
    for (DrawItem& item : items) {
        if (!item.drawn()) continue;
        Known wanted;
        for (const Mark& mark : view.marks) {
            if (mark.points->touches(item.node)) wanted.marks.emplace_back(mark.points, mark.state);
        }
        if (sieve.hasFurther() &&
            sieve.overlap(forest.segment(item.node), forest.node(item.node)) != Overlap::All)
            wanted.serials = serials;
        item.marked = !wanted.marks.empty();
        if (!item.marked && !wanted.serials) continue;
        const auto known = known_.find(item.node);
        if (known && known->serials.has_value() == wanted.serials.has_value() &&
            std::ranges::equal(known->marks, wanted.marks, sameMark)) {
            item.states = {known, &known->states};
            if (known->serials == wanted.serials) continue;
        }
        stale.emplace_back(&item, std::make_shared<Known>(std::move(wanted)));
    }

    parallelFor(stale.size(), [&](std::size_t place) {
        auto& [item, made] = stale[place];
        made->states = markedStates(view.marks, item->node, item->geometry->points());
        if (made->serials && !discardWhatIsOut(*item, sieve, fetch, made->states)) made.reset();
    });
    for (const auto& [item, made] : stale) {
        if (made) {
            item->states = {made, &made->states};
            known_.put(item->node, made, made->states.size());
        } else {
            item->waiting = true;
            if (!item->states) item->geometry = nullptr;
        }
    }
}

}  // namespace stipple
