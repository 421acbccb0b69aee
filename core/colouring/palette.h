#pragma once

// How a point looks. Both back ends follow these rules, in order; `state` is the point's own state unless
// that is Default, and otherwise the one in its label's entry:
//   1. Discard, in the entry or the point: not drawn.
//   2. With labels and missed on, an unlabelled point that is not hidden, and is not highlighted by its own
//      state: missedColour, missedGrowth larger.
//   3. Highlight: highlightColour, highlightGrowth larger.
//   4. The base colouring if labels are off, the point is unlabelled or it is hidden; otherwise the entry's
//   colour.
//      With labels on, Fade puts it in the faded layer.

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

    /// Each of `ownColours` is an object that takes distinctColour() of its label.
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

class NodeGeometry;

enum class BaseSource : std::uint8_t { Intensity, Height, Colour, Scan };

/// The base colouring as a ramp over intensity, world z or scan number. A value's colour is
/// colours[clamp(floor((value - low) * perUnit), 0, 255)]. BaseSource::Colour uses the point's own
/// instead.
struct BaseRamp {
    BaseSource source = BaseSource::Intensity;
    double low = 0;
    double perUnit = 0;
    std::array<Rgb, 256> colours{};

    Rgb colourOf(const NodeGeometry& geometry, std::uint32_t slot, std::uint32_t scan) const;
};

/// For points on a photograph: from near to far, in hues that stand out on it.
Rgb depthColour(double depth);

struct Forest;

/// Falls back from what the cloud lacks, as Display::base describes. The scan ramp spreads over the window.
BaseRamp baseRampFor(const Forest& forest, const std::string& wanted, const ScanWindow& window);

}  // namespace stipple
