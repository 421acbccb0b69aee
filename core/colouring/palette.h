#pragma once

// How a point looks. Both back ends follow these rules, in order; `state` is the point's own state unless
// that is Default, and otherwise the one in its label's entry:
//   1. Discard, in the entry or the point: not drawn.
//   2. With labels and missed on, an unlabelled point that is not hidden, and is not highlighted by its own
//      state: missedColour, missedGrowth larger.
//   3. Highlight: highlightColour, highlightGrowth larger. The other highlights are as large, in
//   markColour().
//   4. The base colour if labels are off, the point is unlabelled or it is hidden; otherwise the entry's
//      colour, mixed into the base colour by the tint. With labels on, Fade puts it in the faded layer.

#include <array>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

#include "core/model/colour.h"
#include "core/model/display.h"
#include "core/model/play.h"
#include "core/model/schema.h"

namespace stipple {

inline constexpr Rgb highlightColour = 0xffe61a;
inline constexpr Rgb missedColour = 0xff2d2d;
/// For Disagreement, Finding and Remark. Each is a speckle of two colours, which no class can be.
inline constexpr std::array<std::array<Rgb, 2>, 3> markColours{
    {{0xff2bd6, 0xffffff}, {0x19f0ff, 0x0a3a8c}, {0xff8a14, 0x4a1c00}}};

constexpr Rgb markColour(PointState state, std::uint32_t slot) {
    return markColours[static_cast<int>(state) - static_cast<int>(PointState::Disagreement)]
                      [slot % 3 == 2 ? 1 : 0];
}

/// In logical pixels.
inline constexpr int highlightGrowth = 2;
inline constexpr int missedGrowth = 4;
/// The nearest faded point of a pixel is blended once over what is behind it, after eye-dome lighting.
inline constexpr float fadeOpacity = 0.6F;

/// Eye-dome lighting multiplies a point's colour by 1 - eyeDomeStrength * slope / (slope + eyeDomeHalfSlope).
/// `slope` sums, over the four pixels of the same layer that lie round(pixelRatio) away and hold a nearer
/// point, the difference in depth divided by the world size of that distance at the point.
inline constexpr float eyeDomeStrength = 0.55F;
inline constexpr float eyeDomeHalfSlope = 24;

/// The lookup tables from a label to its colour and state. A toggle changes these and no point.
class Palette {
public:
    /// An entry: the colour in bits 0-23, the PointState in bits 24-26, and these flags.
    using Entry = std::uint32_t;
    static constexpr int stateShift = 24;
    static constexpr Entry unlabelledFlag = 1U << 27;
    /// In a class's entry: some of its objects have entries of their own.
    static constexpr Entry objectsFlag = 1U << 28;

    /// Each of `ownColours` is an object that takes its objectColour(), even in an unlabelled class.
    Palette(const Schema& schema, const StateTable& states, const std::vector<Label>& ownColours = {});

    /// One for every class id.
    const std::vector<Entry>& classes() const { return classes_; }
    /// Sorted by label.
    const std::vector<std::pair<Label, Entry>>& objects() const { return objects_; }
    Entry of(Label label) const;

private:
    std::vector<Entry> classes_;
    std::vector<std::pair<Label, Entry>> objects_;
};

Rgb objectColour(Label object);

class LabelCounts;

/// Hands out the same Palette for as long as it would be equal.
class PaletteCache {
public:
    std::shared_ptr<const Palette> of(std::shared_ptr<const Schema> schema, const LabelCounts& counts,
                                      const StateTable& states, const Display& display);

private:
    struct Inputs {
        std::shared_ptr<const Schema> schema;
        StateTable states;
        bool colourBlind = false;
        std::vector<Label> ownColours;

        bool operator==(const Inputs&) const = default;
    };

    Inputs inputs_;
    std::shared_ptr<const Palette> palette_;
};

/// The schema with colours that stay apart under red-green and blue-yellow colour blindness.
Schema colourBlindSchema(Schema schema);

/// For points on a photograph: from near to far, in hues that stand out on it.
Rgb depthColour(double depth);

}  // namespace stipple
