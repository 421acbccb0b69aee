#pragma once

#include <cstdint>
#include <vector>

namespace stipple {

struct Picture {
    int width = 0;
    int height = 0;
    /// 0xFFRRGGBB, top row first.
    std::vector<std::uint32_t> pixels;
    /// In a picture of a cloud, those submitted to the depth test.
    std::uint64_t points = 0;
};

}  // namespace stipple
