#pragma once

#include <array>
#include <cstdint>

#include "core/raster/raster_kernels.h"

namespace stipple {

/// For each byte, the places of its set bits from the lowest up.
inline constexpr auto setBitsFirst = [] {
    std::array<std::array<std::uint8_t, 8>, 256> places{};
    for (std::size_t bits = 0; bits < places.size(); ++bits) {
        for (std::uint8_t bit = 0, found = 0; bit < 8; ++bit) {
            if ((bits >> bit & 1) != 0) places[bits][found++] = bit;
        }
    }
    return places;
}();

inline constexpr int largestDisc = Layer::largestSquare + largestGrowth;

/// By diameter and row: the pixels that a disc leaves out at each end. It holds those whose centres are in
/// it.
inline constexpr auto discInsets = [] {
    std::array<std::array<std::uint8_t, largestDisc>, largestDisc + 1> insets{};
    for (int side = 1; side <= largestDisc; ++side) {
        const auto outside = [side](int column, int row) {
            const int x = 2 * column + 1 - side, y = 2 * row + 1 - side;
            return x * x + y * y > side * side;
        };
        for (int row = (side - 1) / 2, inset = 0; row >= 0; --row) {
            while (outside(inset, row)) ++inset;
            insets[side][row] = insets[side][side - 1 - row] = static_cast<std::uint8_t>(inset);
        }
    }
    return insets;
}();

}  // namespace stipple
