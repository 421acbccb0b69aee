#include "core/learn/extra_trees.h"

#include <array>
#include <limits>
#include <optional>
#include <random>

#include "core/learn/tuning.h"
#include "core/spatial/groups.h"

namespace stipple {

class ExtraTrees::Grower {
public:
    /// `columns` has the rows' features, feature by feature.
    Grower(std::span<const Row> rows, std::span<const float> columns, std::size_t answers, std::size_t seed)
        : rows_(rows), columns_(columns), random_(seed), all_(answers), below_(answers) {}

    std::vector<Fork> grow() {
        std::vector<int> bag;
        for (int row = 0; row < std::ssize(rows_); ++row) {
            if (random_() % rows_.size() < teachingTuning.examplesPerTree) bag.push_back(row);
        }
        std::vector<Fork> forks(1);
        std::vector<std::pair<std::uint32_t, std::span<int>>> open{{0, bag}};
        while (!open.empty()) {
            const auto [at, members] = open.back();
            open.pop_back();
            std::optional<Fork> cut = bestCut(members);
            if (!cut) {
                const auto answer = static_cast<std::uint16_t>(std::ranges::max_element(all_) - all_.begin());
                forks[at] = {std::numeric_limits<float>::infinity(), at, 0, answer};
                continue;
            }
            const float* values = column(cut->feature);
            const auto low = [&](int row) { return values[row] <= cut->threshold; };
            const std::size_t half = std::partition(members.begin(), members.end(), low) - members.begin();
            cut->next = static_cast<std::uint32_t>(forks.size());
            forks[at] = *cut;
            forks.resize(forks.size() + 2);
            open.emplace_back(cut->next, members.first(half));
            open.emplace_back(cut->next + 1, members.subspan(half));
        }
        return forks;
    }

private:
    const float* column(std::size_t feature) const { return &columns_[feature * rows_.size()]; }

    /// By Gini's measure. It leaves the members' weight for each answer in `all_`.
    std::optional<Fork> bestCut(std::span<const int> members) {
        std::ranges::fill(all_, 0);
        for (const int row : members) all_[rows_[row].answer] += rows_[row].weight;
        std::optional<Fork> best;
        if (std::ranges::count_if(all_, [](float weight) { return weight > 0; }) < 2) return best;
        float bestPurity = 0;
        for (int trial = 0; trial < teachingTuning.cutsTried; ++trial) {
            const auto feature = static_cast<std::uint16_t>(random_() % (columns_.size() / rows_.size()));
            const float* values = column(feature);
            float low = values[members.front()];
            float high = low;
            for (const int row : members) {
                low = std::min(low, values[row]);
                high = std::max(high, values[row]);
            }
            const float threshold = low + (high - low) * static_cast<float>(random_() >> 8) * 0x1p-24F;
            if (!(threshold < high)) continue;
            std::ranges::fill(below_, 0);
            for (const int row : members)
                below_[rows_[row].answer] += static_cast<float>(values[row] <= threshold) * rows_[row].weight;
            if (const float purity = purityOfCut(); purity > bestPurity) {
                bestPurity = purity;
                best = {threshold, 0, feature};
            }
        }
        return best;
    }

    float purityOfCut() const {
        std::array<float, 2> weights{};
        std::array<float, 2> squares{};
        for (std::size_t answer = 0; answer < all_.size(); ++answer) {
            const std::array sides{below_[answer], all_[answer] - below_[answer]};
            for (const int side : {0, 1}) {
                weights[side] += sides[side];
                squares[side] += sides[side] * sides[side];
            }
        }
        return weights[0] > 0 && weights[1] > 0 ? squares[0] / weights[0] + squares[1] / weights[1] : 0;
    }

    std::span<const Row> rows_;
    std::span<const float> columns_;
    std::mt19937 random_;
    std::vector<float> all_;
    std::vector<float> below_;
};

ExtraTrees::ExtraTrees(std::span<const Row> rows, std::size_t answers)
    : width_(rows.front().features.size()), answers_(answers), trees_(teachingTuning.trees) {
    std::vector<float> columns(width_ * rows.size());
    for (std::size_t row = 0; row < rows.size(); ++row) {
        for (std::size_t feature = 0; feature < width_; ++feature)
            columns[feature * rows.size() + row] = rows[row].features[feature];
    }
    parallelFor(trees_.size(),
                [&](std::size_t tree) { trees_[tree] = Grower(rows, columns, answers, tree).grow(); });
}

std::vector<float> ExtraTrees::votes(std::span<const float> features) const {
    // Several rows descend together and without a branch, so that none waits for another's memory.
    constexpr std::size_t together = 8;
    const std::size_t count = features.size() / width_;
    const float vote = 1 / static_cast<float>(trees_.size());
    std::vector<float> shares(count * answers_);
    inStretches(count, [&](std::size_t begin, std::size_t end) {
        for (std::size_t first = begin; first < end; first += together) {
            std::array<const float*, together> rows{};
            for (std::size_t lane = 0; lane < together; ++lane)
                rows[lane] = &features[std::min(first + lane, end - 1) * width_];
            for (const std::vector<Fork>& tree : trees_) {
                std::array<std::uint32_t, together> at{};
                for (std::uint32_t moved = 1; moved != 0;) {
                    moved = 0;
#pragma GCC unroll 8
                    for (std::size_t lane = 0; lane < together; ++lane) {
                        const Fork& fork = tree[at[lane]];
                        const std::uint32_t next =
                            fork.next + std::uint32_t{rows[lane][fork.feature] > fork.threshold};
                        moved |= next ^ at[lane];
                        at[lane] = next;
                    }
                }
                for (std::size_t lane = 0; lane < std::min(together, end - first); ++lane)
                    shares[(first + lane) * answers_ + tree[at[lane]].answer] += vote;
            }
        }
    });
    return shares;
}

}  // namespace stipple
