#pragma once

#include <optional>

#include "core/learn/extra_trees.h"
#include "core/learn/guess.h"
#include "core/learn/patches.h"

namespace stipple {

/// A labelled point, by its patch.
struct TaughtPoint {
    int patch = 0;
    ClassId classId = 0;
};

/// A patch that the labels give a class.
struct Example {
    int patch = 0;
    ClassId classId = 0;
    /// From 0 to 1: how fully it is labelled.
    float weight = 0;
};
std::vector<Example> examplesOf(const Patches& patches, std::span<const TaughtPoint> points);

/// Some examples with their features, so that they can teach after their patches are gone.
struct Lesson {
    Lesson() = default;
    /// Takes at most `perClass` of each class, from as many different stretches as it can, so that a small
    /// correction is not lost beside a large stroke.
    Lesson(const Patches& patches, std::span<const Example> all, std::size_t perClass);

    std::vector<Example> examples;
    /// A row for each example.
    std::vector<float> features;
};

class Classifier {
public:
    /// The learner tells at most this many classes apart.
    static constexpr std::size_t mostClasses = 256;

    /// At least one of the lessons must have an example. Throws Error for too many classes.
    explicit Classifier(std::span<const Lesson* const> lessons);

    const std::vector<ClassId>& classes() const { return classes_; }
    /// One for each patch. `examples` are those among these patches, which pull their neighbours along.
    std::vector<Guess> guess(const Patches& patches, std::span<const Example> examples) const;

private:
    std::size_t answerOf(ClassId classId) const;
    std::vector<float> smoothed(const Patches& patches, std::span<const Example> examples,
                                const std::vector<float>& votes) const;

    /// Ascending, with the weight of each one's examples.
    std::vector<ClassId> classes_;
    std::vector<float> taught_;
    std::optional<ExtraTrees> trees_;
};

}  // namespace stipple
