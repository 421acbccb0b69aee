#include "core/io/formats/bin_width.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace stipple {

ColumnPeriods::ColumnPeriods(std::span<const double> values) : ranks_(values.begin(), values.end()) {
    std::ranges::replace_if(ranks_, [](double value) { return std::isnan(value); }, 0);
    std::vector<double> sorted = ranks_;
    std::ranges::sort(sorted);
    for (double& value : ranks_) {
        const auto [first, last] = std::ranges::equal_range(sorted, value);
        value = static_cast<double>(first - sorted.begin() + (last - sorted.begin())) / 2 /
                    static_cast<double>(sorted.size()) -
                0.5;
    }
}

double ColumnPeriods::explainedBy(int width) const {
    std::vector<double> sums(width), counts(width);
    double total = 0, between = 0;
    for (std::size_t i = 0; i < ranks_.size(); ++i) {
        sums[i % width] += ranks_[i];
        ++counts[i % width];
        total += ranks_[i] * ranks_[i];
    }
    for (int column = 0; column < width; ++column)
        between += sums[column] * sums[column] / std::max(counts[column], 1.0);
    return total > 0 ? between / total : 0;
}

bool ColumnPeriods::allow(int width) const {
    // Finer columns always explain a little more: by chance, one value's share each.
    constexpr double plainGain = 0.05, timesChance = 6;
    const double own = explainedBy(width);
    for (int other = 3; other <= widestGuessedRecord; ++other) {
        const int both = std::lcm(width, other);
        const double chance = both / static_cast<double>(ranks_.size());
        if (explainedBy(both) - own > std::max(plainGain, timesChance * chance)) return false;
    }
    return true;
}

}  // namespace stipple
