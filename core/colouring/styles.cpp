#include "core/colouring/styles.h"

namespace stipple {

void Styles::update(const std::shared_ptr<const Palette>& palette, const Display& display) {
    if (palette == palette_ && display == display_) return;
    palette_ = palette;
    display_ = display;
    classes_.clear();
    for (const Palette::Entry entry : palette->classes()) {
        classes_.push_back(of(entry, PointState::Default) |
                           ((entry & Palette::objectsFlag) != 0 ? ownEntries : 0));
    }
}

Styles::Style Styles::of(Palette::Entry entry, PointState own) const {
    const auto ofEntry = static_cast<PointState>(entry >> Palette::stateShift & 7);
    const PointState state = own == PointState::Default ? ofEntry : own;
    const bool unlabelled = (entry & Palette::unlabelledFlag) != 0;
    if (own == PointState::Discard || ofEntry == PointState::Discard) return notDrawn;
    if (display_.labels && display_.missed && unlabelled && state != PointState::Hide &&
        own != PointState::Highlight) {
        return missedColour | missed;
    }
    if (state == PointState::Highlight) return highlightColour | highlighted;
    const Style colour =
        !display_.labels || unlabelled || state == PointState::Hide ? base : entry & 0xffffff;
    return display_.labels && state == PointState::Fade ? colour | faded : colour;
}

}  // namespace stipple
