#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace stipple {

/// Extremely randomised trees (Geurts, Ernst and Wehenkel, 2006): each node takes the best of a few random
/// cuts. The same rows give the same trees, on any number of cores.
class ExtraTrees {
public:
    struct Row {
        std::span<const float> features;
        /// Below the number of answers.
        int answer = 0;
        float weight = 1;
    };

    /// There must be a row.
    ExtraTrees(std::span<const Row> rows, std::size_t answers);

    /// For each row of `features`, the share of the trees that gives each answer.
    std::vector<float> votes(std::span<const float> features) const;

private:
    /// Goes on to `next`, or above the threshold to the fork after that. A leaf is its own next.
    struct Fork {
        float threshold = 0;
        std::uint32_t next = 0;
        std::uint16_t feature = 0;
        std::uint16_t answer = 0;
    };
    class Grower;

    std::size_t width_;
    std::size_t answers_;
    std::vector<std::vector<Fork>> trees_;
};

}  // namespace stipple
