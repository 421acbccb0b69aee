#include "core/io/formats/bin_width.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
#include <utility>

namespace stipple {
namespace {

/// The share of the variance that lies between the columns.
double explainedBy(std::span<const double> trait, int width) {
    std::vector<double> sums(width), counts(width);
    double total = 0, between = 0;
    for (std::size_t i = 0; i < trait.size(); ++i) {
        sums[i % width] += trait[i];
        ++counts[i % width];
        total += trait[i] * trait[i];
    }
    for (int column = 0; column < width; ++column)
        between += sums[column] * sums[column] / std::max(counts[column], 1.0);
    return total > 0 ? between / total : 0;
}

}  // namespace

ColumnPeriods::ColumnPeriods(std::span<const double> values) : values_(values.begin(), values.end()) {
    std::ranges::replace_if(values_, [](double value) { return std::isnan(value); }, 0);
    std::vector<double> sorted = values_;
    std::ranges::sort(sorted);
    for (const double value : values_) {
        const auto [first, last] = std::ranges::equal_range(sorted, value);
        const double middle = static_cast<double>(first - sorted.begin() + (last - sorted.begin())) / 2;
        const double rank = middle / static_cast<double>(sorted.size()) - 0.5;
        traits_[0].push_back(rank);
        traits_[1].push_back(std::abs(rank) - 0.25);
    }
}

bool ColumnPeriods::sweeps(int width) const {
    constexpr std::size_t fewestPoints = 100;
    constexpr double cosineOfWidestStep = 0.94, mostOfThem = 0.9;
    std::size_t points = 0, following = 0;
    double lastX = 0, lastY = 0;
    for (std::size_t i = 0; i + 1 < values_.size(); i += width) {
        const double range = std::hypot(values_[i], values_[i + 1]);
        if (!std::isnormal(range)) continue;
        const double x = values_[i] / range, y = values_[i + 1] / range;
        ++points;
        following += x * std::exchange(lastX, x) + y * std::exchange(lastY, y) > cosineOfWidestStep ? 1 : 0;
    }
    return points >= fewestPoints &&
           static_cast<double>(following) > mostOfThem * static_cast<double>(points);
}

bool ColumnPeriods::isWider(int width, int usual) const {
    std::size_t records = 0, negative = 0;
    std::set<double> xs;
    double lowest = 0, highest = 0;
    for (std::size_t i = 0; i + width <= values_.size(); i += width, ++records) {
        xs.insert(values_[i]);
        negative += std::min(values_[i], values_[i + 1]) < 0 ? 1 : 0;
        lowest = std::min({lowest, values_[i + usual], values_[i + usual + 1]});
        highest = std::max({highest, values_[i + usual], values_[i + usual + 1]});
    }
    const bool grid = 4 * xs.size() < records, scores = lowest == 0 && highest > 0 && 5 * negative > records;
    return !grid && (scores || sweeps(width));
}

bool ColumnPeriods::allow(int width) const {
    // Lasers that fire in turn give z a period of its own, so this comes first.
    if (sweeps(width)) return true;
    // Finer columns always explain a little more: by chance, one value's share each.
    constexpr double plainGain = 0.05, timesChance = 6;
    for (int other = 3; other <= widestGuessedRecord; ++other) {
        if (sweeps(other)) return false;
        const int both = std::lcm(width, other);
        const double enough = std::max(plainGain, timesChance * both / static_cast<double>(values_.size()));
        for (const std::vector<double>& trait : traits_) {
            if (explainedBy(trait, both) - explainedBy(trait, width) > enough) return false;
        }
    }
    return true;
}

}  // namespace stipple
