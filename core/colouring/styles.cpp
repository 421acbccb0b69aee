#include "core/colouring/styles.h"
#include <tuple>

namespace stipple {

void Styles::update(const std::shared_ptr<const Palette>& palette, const Display& display) {
    const auto rules = [](const Display& shown) {
        return std::tuple(shown.labels, shown.missed, in256ths(shown.tint) < 256);
    };
    const bool same = palette == palette_ && rules(display) == rules(display_);
    palette_ = palette;
    display_ = display;
    tintShare_ = in256ths(display.tint);
    if (same) return;
    classes_.clear();
    for (const Palette::Entry entry : palette->classes()) {
        classes_.push_back(of(entry, PointState::Default) |
                           ((entry & Palette::objectsFlag) != 0 ? ownEntries : 0));
    }
}

Styles::Style Styles::of(Palette::Entry entry, PointState own, std::uint32_t slot) const {
    const auto ofEntry = static_cast<PointState>(entry >> Palette::stateShift & 7);
    const PointState state = own == PointState::Default ? ofEntry : own;
    const bool unlabelled = (entry & Palette::unlabelledFlag) != 0;
    if (own == PointState::Discard || ofEntry == PointState::Discard) return notDrawn;
    if (display_.labels && display_.missed && unlabelled && state != PointState::Hide && !isHighlight(own)) {
        return missedColour | missed;
    }
    if (state == PointState::Highlight) return highlightColour | highlighted;
    if (isHighlight(state)) return markColour(state, slot) | highlighted;
    const Style colour = !display_.labels || unlabelled || state == PointState::Hide
                             ? base
                             : (entry & 0xffffff) | (tintShare_ < 256 ? tinted : 0);
    return display_.labels && state == PointState::Fade ? colour | faded : colour;
}

}  // namespace stipple
