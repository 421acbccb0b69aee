#pragma once

#include <array>
#include <span>
#include <vector>

#include "core/model/display.h"

namespace stipple {

/// A `share` of the way from one colour to the other, in 256ths.
constexpr Rgb mixed(Rgb from, Rgb to, std::uint32_t share) {
    const auto blend = [&](Rgb channels, Rgb half) {
        return ((from & channels) * (256 - share) + (to & channels) * share + half) >> 8 & channels;
    };
    return blend(0xff00ff, 0x800080) | blend(0x00ff00, 0x008000);
}

/// A share from 0 to 1, as mixed() takes it.
inline std::uint32_t in256ths(double share) {
    return static_cast<std::uint32_t>(std::lround(256 * std::clamp(share, 0.0, 1.0)));
}

using RampColours = std::array<Rgb, 256>;

RampColours rampThrough(std::span<const Rgb> stops);
RampColours coloursOf(Ramp ramp);

/// How a sample of a column's values is spread.
struct Spread {
    /// A column with no more values than this gets a colour for each.
    static constexpr std::size_t fewValues = 16;

    /// NaN and the infinities are left out.
    static Spread of(std::vector<double> sample);

    /// From the 3rd to the 97th percentile, or over all values where those two are equal.
    Interval usual{0, 0};
    /// What the histogram covers: all values but far strays.
    Interval extent{0, 0};
    std::array<std::uint32_t, 64> histogram{};
    /// Ascending. Empty unless there are few.
    std::vector<double> values;
    std::size_t size = 0;
};

/// From a column's values to colours.
struct ColourScale {
    Ramp ramp = Ramp::Grey;
    Interval range{0, 1};
    RampColours colours{};
    /// For Ramp::Distinct: those that are known to occur.
    std::vector<double> values;

    bool operator==(const ColourScale&) const = default;
    /// Steps of `colours` for one unit of the value.
    double perUnit() const { return range.high > range.low ? 256 / (range.high - range.low) : 0; }
    /// For a value that is not NaN.
    Rgb colourOf(double value) const;
};

inline Rgb colourOnRamp(const RampColours& colours, double place) {
    return colours[place > 0 ? static_cast<std::size_t>(std::min(place, 255.0)) : 0];
}

}  // namespace stipple
