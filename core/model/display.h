#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "core/model/colour.h"
#include "core/model/play.h"

namespace stipple {

/// The columns that Stipple works out. Each numeric field of the source is a column too, by its own name.
namespace column {
inline constexpr const char* intensity = "intensity";
inline constexpr const char* height = "height";
inline constexpr const char* rgb = "rgb";
inline constexpr const char* scan = "scan";
inline constexpr const char* time = "time";
inline constexpr const char* range = "range";
inline constexpr const char* aboveGround = "above_ground";
inline constexpr const char* smoothIntensity = "smooth_intensity";
inline constexpr const char* relief = "relief";
inline constexpr const char* roughness = "roughness";
inline constexpr const char* hillshade = "hillshade";
/// The class that a model would give a point, and from 0 to 1 how sure it is.
inline constexpr const char* suggestion = "suggestion";
inline constexpr const char* confidence = "confidence";
}  // namespace column

enum class Ramp : std::uint8_t { Grey, Terrain, Spectrum, Heat, Diverging, Distinct };

/// What colours a point where its label does not.
struct BaseColouring {
    /// A cloud with no intensity shows its colour instead, and one with no colour its height.
    std::string column = column::intensity;
    /// Unless it is set, the one that suits the column.
    std::optional<Ramp> ramp;
    /// The values at the ends of the ramp.
    std::optional<Interval> range;
    /// With no range, the ramp is fitted to the points in play. Off, a column with a usual range takes that.
    bool fitted = false;

    bool operator==(const BaseColouring&) const = default;
};

inline constexpr Rgb backgroundColour = 0x14161a;

struct Display {
    /// Off, every point shows the base colouring; of the states, only highlight and discard still apply.
    bool labels = true;
    /// Draws unlabelled points large, in the warning colour.
    bool missed = false;
    BaseColouring base;
    /// From 0 to 1: how much of a labelled point's colour is its class's. The rest is its base colour.
    double tint = 1;
    /// From 0 to 1: how much of an unlabelled point's colour is that of its class in column::suggestion.
    double suggestionTint = 0;
    /// Each object takes a colour of its own in place of its class's.
    bool byInstance = false;
    /// Class colours come from colourBlindSchema().
    bool colourBlind = false;
    bool eyeDome = true;
    /// Points are round, and grow as far as it takes to close the gaps between them.
    bool solid = false;
    /// Points whose own colour is too near the background's are moved away from it.
    bool liftDark = false;
    Rgb background = backgroundColour;
    /// The smallest side of a point, in logical pixels.
    int pointSize = 2;
    /// Device pixels to a logical one.
    double pixelRatio = 1;

    bool operator==(const Display&) const = default;
};

}  // namespace stipple
