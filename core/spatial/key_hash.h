#pragma once

#include <cstddef>
#include <cstdint>

namespace stipple {

/// For numbers packed into one key. A table takes the low bits, which the standard hash would leave as they
/// are.
struct KeyHash {
    std::size_t operator()(std::uint64_t key) const {
        constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
        key *= golden;
        return (key ^ key >> 32) * golden >> 32;
    }
};

}  // namespace stipple
