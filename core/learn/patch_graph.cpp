#include "core/learn/patch_graph.h"

#include <tsl/robin_map.h>

#include "core/learn/tuning.h"
#include "core/spatial/disjoint_sets.h"
#include "core/spatial/key_hash.h"
#include "core/spatial/neighbours.h"

namespace stipple {
namespace {

/// Joins neighbours greedily, while what a join blurs is worth less than the border that it removes.
class Merger {
public:
    Merger(const PatchGraph& graph, std::span<const Texture> textures)
        : sets_(textures.size()), means_(textures.begin(), textures.end()) {
        for (int patch = 0; patch < std::ssize(textures); ++patch) {
            for (const PatchGraph::Link& link : graph.from(patch)) {
                if (link.to > patch) borders_.push_back({patch, link.to, link.nearness});
            }
        }
    }

    void joinBelow(float price) {
        std::vector<std::pair<float, std::size_t>> cheap;
        for (std::size_t place = 0; place < borders_.size(); ++place) {
            if (const float cost = costOf(borders_[place]); cost < price) cheap.emplace_back(cost, place);
        }
        std::ranges::sort(cheap);
        for (const auto& [cost, place] : cheap) {
            const Border border = current(borders_[place]);
            if (border.first != border.second && costOf(border) < price) join(border.first, border.second);
        }
        gatherBorders();
    }

    Grouping partition() {
        std::vector<int> names(means_.size());
        for (int patch = 0; patch < std::ssize(names); ++patch) names[patch] = sets_.find(patch);
        return Grouping(std::move(names));
    }

private:
    struct Border {
        int first, second;
        float length;
    };

    Border current(const Border& border) {
        const int first = sets_.find(border.first);
        const int second = sets_.find(border.second);
        return {std::min(first, second), std::max(first, second), border.length};
    }

    float costOf(const Border& border) {
        const auto first = static_cast<float>(sets_.sizeOf(border.first));
        const auto second = static_cast<float>(sets_.sizeOf(border.second));
        // Even parts that look the same cost a little, so that none grows without end.
        const float difference = squaredDistance(means_[border.first], means_[border.second]) + 0.01F;
        return difference * first * second / (first + second) / border.length;
    }

    void join(int first, int second) {
        const float share = static_cast<float>(sets_.sizeOf(second)) /
                            static_cast<float>(sets_.sizeOf(first) + sets_.sizeOf(second));
        Texture mean = means_[first];
        for (std::size_t each = 0; each < mean.size(); ++each)
            mean[each] += share * (means_[second][each] - mean[each]);
        sets_.join(first, second);
        means_[sets_.find(first)] = mean;
    }

    void gatherBorders() {
        tsl::robin_map<std::uint64_t, std::size_t, KeyHash> places;
        std::vector<Border> gathered;
        for (const Border& old : borders_) {
            const Border border = current(old);
            if (border.first == border.second) continue;
            const auto [place, isNew] = places.try_emplace(
                static_cast<std::uint64_t>(border.first) << 32 | border.second, gathered.size());
            if (isNew) gathered.push_back({border.first, border.second, 0});
            gathered[place->second].length += border.length;
        }
        borders_ = std::move(gathered);
    }

    DisjointSets sets_;
    std::vector<Texture> means_;
    std::vector<Border> borders_;
};

}  // namespace

float squaredDistance(const Texture& first, const Texture& second) {
    float sum = 0;
    for (std::size_t each = 0; each < first.size(); ++each)
        sum += (first[each] - second[each]) * (first[each] - second[each]);
    return sum;
}

PatchGraph::PatchGraph(std::span<const Vec3> centres, std::span<const Texture> textures) {
    const Neighbours neighbours(centres);
    std::vector<std::vector<int>> nearest = tabulate(centres.size(), [&](std::size_t patch) {
        thread_local Neighbours::Found found;
        neighbours.nearest(centres[patch], studyTuning.links + 1, found);
        return found.places;
    });
    std::vector<std::vector<int>> both = nearest;
    for (int patch = 0; patch < std::ssize(centres); ++patch) {
        for (const int other : nearest[patch]) {
            if (std::ranges::find(nearest[other], patch) == nearest[other].end())
                both[other].push_back(patch);
        }
    }
    for (int patch = 0; patch < std::ssize(centres); ++patch) {
        for (const int other : both[patch]) {
            if (other == patch) continue;
            const double apart = (centres[patch] - centres[other]).norm() / studyTuning.linkLength;
            const auto nearness = static_cast<float>(1 / (1 + apart * apart));
            links.push_back(
                {other, nearness, nearness * std::exp(-squaredDistance(textures[patch], textures[other]))});
        }
        starts.push_back(links.size());
    }
}

Grouping::Grouping(std::vector<int> names) : partOf(std::move(names)) {
    std::vector<int> numbers(partOf.size(), -1);
    int count = 0;
    for (int& part : partOf) {
        if (numbers[part] < 0) numbers[part] = count++;
        part = numbers[part];
    }
    members = {partOf, static_cast<std::size_t>(count)};
}

std::vector<Grouping> stretchesOf(const PatchGraph& graph, std::span<const Texture> textures) {
    constexpr int partitions = 3;
    constexpr int roundsEach = 4;
    Merger merger(graph, textures);
    std::vector<Grouping> stretches;
    float price = studyTuning.firstJoinPrice;
    for (int round = 1; round <= partitions * roundsEach; ++round) {
        merger.joinBelow(price);
        price *= studyTuning.joinPriceGrowth;
        if (round % roundsEach == 0) stretches.push_back(merger.partition());
    }
    return stretches;
}

}  // namespace stipple
