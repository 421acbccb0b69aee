#pragma once

#include <memory>
#include <vector>

#include "core/colouring/colour_scale.h"
#include "core/colouring/palette.h"

namespace stipple {

/// The rules of palette.h for the CPU, worked out once for each class.
class Styles {
public:
    /// A colour in the low 24 bits, and these flags.
    using Style = std::uint32_t;
    /// The point takes the base colouring, and the colour bits are zero.
    static constexpr Style base = 1U << 24;
    static constexpr Style highlighted = 1U << 25;
    static constexpr Style missed = 1U << 26;
    static constexpr Style faded = 1U << 27;
    static constexpr Style notDrawn = 1U << 28;
    /// In a class's style: some of its objects have entries of their own.
    static constexpr Style ownEntries = 1U << 29;
    /// The colour bits are mixed into the base colour by tintShare().
    static constexpr Style tinted = 1U << 30;

    /// Costs nothing when neither has changed.
    void update(const std::shared_ptr<const Palette>& palette, const Display& display);

    /// The slot chooses between a mark's two colours.
    Style of(Palette::Entry entry, PointState own, std::uint32_t slot = 0) const;
    /// As mixed() takes it.
    std::uint32_t tintShare() const { return tintShare_; }
    Rgb withBase(Style style, Rgb baseColour) const {
        const Rgb own = style & 0xffffff;
        return (style & base) != 0     ? baseColour
               : (style & tinted) != 0 ? mixed(baseColour, own, tintShare_)
                                       : own;
    }
    /// For what is neither drawn larger nor faded, such as a cube.
    Rgb colourOf(Label label, Rgb baseColour, PointState own = PointState::Default,
                 std::uint32_t slot = 0) const {
        return withBase(of(palette_->of(label), own, slot), baseColour);
    }
    /// For each class id, the style of its points that have no state of their own.
    const Style* ofClasses() const { return classes_.data(); }

private:
    std::shared_ptr<const Palette> palette_;
    Display display_;
    std::uint32_t tintShare_ = 256;
    std::vector<Style> classes_;
};

}  // namespace stipple
