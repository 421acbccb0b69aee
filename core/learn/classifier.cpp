#include "core/learn/classifier.h"

#include <map>

#include "core/base/error.h"
#include "core/learn/tuning.h"
#include "core/spatial/key_hash.h"

namespace stipple {
namespace {

/// Rows of shares are padded to whole blocks, which the compiler turns into vector instructions.
constexpr std::size_t block = 4;

void addScaled(float* __restrict sum, const float* __restrict row, float factor, std::size_t width) {
    for (std::size_t first = 0; first < width; first += block) {
        for (std::size_t lane = 0; lane < block; ++lane) sum[first + lane] += factor * row[first + lane];
    }
}

std::size_t padded(std::size_t count) {
    return (count + block - 1) / block * block;
}

}  // namespace

std::vector<Example> examplesOf(const Patches& patches, std::span<const TaughtPoint> points) {
    // Boyer and Moore's vote finds a patch's majority, if it has one, without a count for each class.
    std::vector<ClassId> classes(patches.size());
    std::vector<int> counts(patches.size());
    for (const auto& [patch, classId] : points) {
        if (counts[patch] == 0) classes[patch] = classId;
        counts[patch] += classes[patch] == classId ? 1 : -1;
    }
    std::ranges::fill(counts, 0);
    for (const auto& [patch, classId] : points) counts[patch] += classes[patch] == classId;

    const auto coverOf = [&](int patch) {
        return static_cast<float>(counts[patch]) / static_cast<float>(patches.points[patch]);
    };
    std::vector<Example> examples;
    for (int patch = 0; patch < std::ssize(counts); ++patch) {
        if (counts[patch] == 0) continue;
        float fullest = coverOf(patch);
        for (const PatchGraph::Link& link : patches.graph.from(patch)) {
            if (classes[link.to] == classes[patch]) fullest = std::max(fullest, coverOf(link.to));
        }
        const float weight = coverOf(patch) / fullest;
        if (weight > teachingTuning.leastCover) examples.push_back({patch, classes[patch], weight});
    }
    return examples;
}

Lesson::Lesson(const Patches& patches, std::span<const Example> all, std::size_t perClass) {
    std::vector<Example> shuffled(all.begin(), all.end());
    std::ranges::stable_sort(shuffled, {}, [](const Example& example) { return KeyHash()(example.patch); });
    std::map<std::pair<int, ClassId>, int> inStretch;
    std::vector<std::pair<int, std::size_t>> turns;
    turns.reserve(shuffled.size());
    for (const Example& example : shuffled)
        turns.emplace_back(inStretch[{patches.stretchOf[example.patch], example.classId}]++, turns.size());
    std::ranges::sort(turns);
    std::map<ClassId, std::size_t> taken;
    for (const auto& [turn, place] : turns) {
        if (taken[shuffled[place].classId]++ >= perClass) continue;
        examples.push_back(shuffled[place]);
        std::ranges::copy(patches.featuresOf(shuffled[place].patch), std::back_inserter(features));
    }
}

Classifier::Classifier(std::span<const Lesson* const> lessons) {
    std::map<ClassId, float> weights;
    for (const Lesson* lesson : lessons) {
        for (const Example& example : lesson->examples) weights[example.classId] += example.weight;
    }
    if (weights.size() > mostClasses)
        fail("the labels have {} classes, and at most {} can be learned", weights.size(), mostClasses);
    for (const auto& [classId, weight] : weights) {
        classes_.push_back(classId);
        taught_.push_back(weight);
    }
    std::vector<ExtraTrees::Row> rows;
    for (const Lesson* lesson : lessons) {
        for (std::size_t place = 0; place < lesson->examples.size(); ++place) {
            const Example& example = lesson->examples[place];
            const std::size_t width = lesson->features.size() / lesson->examples.size();
            const std::size_t answer = answerOf(example.classId);
            rows.push_back({std::span(lesson->features).subspan(place * width, width),
                            static_cast<int>(answer), example.weight / std::sqrt(taught_[answer])});
        }
    }
    trees_.emplace(rows, padded(classes_.size()));
}

std::size_t Classifier::answerOf(ClassId classId) const {
    return std::ranges::lower_bound(classes_, classId) - classes_.begin();
}

std::vector<float> Classifier::smoothed(const Patches& patches, std::span<const Example> examples,
                                        const std::vector<float>& votes) const {
    const std::size_t width = padded(classes_.size());
    const PatchGraph& graph = patches.graph;
    std::vector<float> pulls(graph.links.size());
    inStretches(patches.size(), [&](std::size_t begin, std::size_t end) {
        for (std::size_t patch = begin; patch < end; ++patch) {
            for (std::size_t link = graph.starts[patch]; link < graph.starts[patch + 1]; ++link) {
                const float* other = &votes[graph.links[link].to * width];
                float difference = 0;
                for (std::size_t answer = 0; answer < classes_.size(); ++answer) {
                    const float gap = votes[patch * width + answer] - other[answer];
                    difference += gap * gap;
                }
                // The constant keeps clear of denormal numbers, which are slow.
                pulls[link] =
                    graph.links[link].likeness * std::exp(-teachingTuning.voteEdge * difference) + 1e-4F;
            }
        }
    });
    std::vector<float> own = votes;
    for (float& share : own) share = share * teachingTuning.voteWeight + 1e-9F;
    for (const Example& example : examples) {
        if (std::ranges::binary_search(classes_, example.classId))
            own[example.patch * width + answerOf(example.classId)] +=
                teachingTuning.labelWeight * example.weight;
    }

    // Each patch takes the weighted mean of its neighbours and its own evidence. Passes alternate in
    // direction.
    std::vector<float> shares = votes;
    std::vector<float> sum(width);
    for (int pass = 0; pass < teachingTuning.smoothingPasses; ++pass) {
        for (std::size_t step = 0; step < patches.size(); ++step) {
            const std::size_t patch = pass % 2 == 0 ? step : patches.size() - 1 - step;
            std::copy_n(&own[patch * width], width, sum.begin());
            for (std::size_t link = graph.starts[patch]; link < graph.starts[patch + 1]; ++link)
                addScaled(sum.data(), &shares[graph.links[link].to * width], pulls[link], width);
            const float scale = 1 / std::accumulate(sum.begin(), sum.end(), 0.0F);
            for (std::size_t answer = 0; answer < width; ++answer)
                shares[patch * width + answer] = sum[answer] * scale;
        }
    }
    return shares;
}

std::vector<Guess> Classifier::guess(const Patches& patches, std::span<const Example> examples) const {
    std::vector<float> shares = smoothed(patches, examples, trees_->votes(patches.features));
    const auto sharesOf = [&](std::size_t patch) {
        return std::span(shares).subspan(patch * padded(classes_.size()), classes_.size());
    };
    const auto winnerOf = [](std::span<const float> row) {
        return std::ranges::max_element(row) - row.begin();
    };
    std::vector<float> factors(classes_.size(), 1);
    for (std::size_t patch = 0; patch < patches.size(); ++patch) ++factors[winnerOf(sharesOf(patch))];
    for (std::size_t answer = 0; answer < factors.size(); ++answer)
        factors[answer] = std::pow(factors[answer] / taught_[answer], teachingTuning.extentPower);

    // The trees' shares understate how often the winner is right, the more so the more they have been taught.
    const float sharpness = 1 + std::min(1.0F, std::accumulate(taught_.begin(), taught_.end(), 0.0F) /
                                                   teachingTuning.ampleExamples);
    return tabulate(patches.size(), [&](std::size_t patch) {
        const std::span<float> row = sharesOf(patch);
        for (std::size_t answer = 0; answer < row.size(); ++answer)
            row[answer] = std::pow(row[answer] * factors[answer], sharpness);
        const auto winner = winnerOf(row);
        // One class wins everywhere for want of another, which is no ground for confidence.
        const float confidence =
            row.size() == 1 ? 0 : row[winner] / std::accumulate(row.begin(), row.end(), 0.0F);
        return Guess{makeLabel(classes_[winner]), confidence};
    });
}

}  // namespace stipple
