#include "core/colouring/colour_scale.h"

#include <algorithm>

namespace stipple {

RampColours rampThrough(std::span<const Rgb> stops) {
    RampColours colours{};
    for (std::size_t step = 0; step < colours.size(); ++step) {
        const double place = static_cast<double>(step * (stops.size() - 1)) / 255;
        const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        for (const int shift : {0, 8, 16}) {
            const double channel = std::lerp(stops[stop] >> shift & 255, stops[stop + 1] >> shift & 255,
                                             place - static_cast<double>(stop));
            colours[step] |= static_cast<Rgb>(std::lround(channel)) << shift;
        }
    }
    return colours;
}

// They keep clear of the highlight's yellow and the warning's red, and of the background's black.
RampColours coloursOf(Ramp ramp) {
    switch (ramp) {
        case Ramp::Grey: return rampThrough(std::array<Rgb, 2>{0x2e3136, 0xffffff});
        case Ramp::Terrain:
            return rampThrough(std::array<Rgb, 5>{0x45508f, 0x3b82a8, 0x4cb3a0, 0xa5d6a0, 0xf2f0dc});
        case Ramp::Heat:
            return rampThrough(std::array<Rgb, 5>{0x33305e, 0x7b3585, 0xc9517a, 0xf59560, 0xfff0d8});
        case Ramp::Diverging:
            return rampThrough(std::array<Rgb, 5>{0x2350c8, 0x7fa6ec, 0xeeeeee, 0xf0a070, 0xc8501e});
        case Ramp::Spectrum:
        case Ramp::Distinct: break;
    }
    return rampThrough(std::array<Rgb, 5>{0x7a5fd0, 0x3f9be0, 0x45c7a0, 0xa8cf62, 0xe89a55});
}

Spread Spread::of(std::vector<double> sample) {
    std::erase_if(sample, [](double value) { return !std::isfinite(value); });
    Spread spread{.size = sample.size()};
    if (sample.empty()) return spread;
    std::ranges::sort(sample);
    const std::size_t tail = sample.size() * 3 / 100;
    spread.usual = {sample[tail], sample[sample.size() - 1 - tail]};
    if (spread.usual.low == spread.usual.high) spread.usual = {sample.front(), sample.back()};
    const double room = (spread.usual.high - spread.usual.low) / 2;
    spread.extent = {std::max(sample.front(), spread.usual.low - room),
                     std::min(sample.back(), spread.usual.high + room)};

    const double bars = spread.histogram.size();
    const double width = spread.extent.high - spread.extent.low;
    for (const double value : sample) {
        const double place = std::isnormal(width) ? (value - spread.extent.low) / width : 0.5;
        if (spread.extent.contains(value))
            ++spread.histogram[static_cast<std::size_t>(std::min(place * bars, bars - 1))];
    }
    sample.erase(std::unique(sample.begin(), sample.end()), sample.end());
    if (sample.size() <= fewValues) spread.values = std::move(sample);
    return spread;
}

Rgb ColourScale::colourOf(double value) const {
    if (ramp != Ramp::Distinct) return colourOnRamp(colours, (value - range.low) * perUnit());
    // A whole number keeps its colour whatever else is in play.
    if (value == std::floor(value) && std::abs(value) < 0x1p62)
        return distinctColour(static_cast<std::uint32_t>(static_cast<std::int64_t>(value)));
    constexpr std::uint32_t firstForFractions = 1000;
    return distinctColour(firstForFractions + (std::ranges::lower_bound(values, value) - values.begin()));
}

}  // namespace stipple
