#pragma once

#include <functional>
#include <optional>

#include "core/assist/draft.h"
#include "core/learn/guess.h"

namespace stipple {

/// Labels that are offered but not yet given: the learner's, or those of a model from outside. It is worked
/// out node by node, so it may be far larger than memory.
struct Prediction {
    /// Those that may have guesses. Ascending.
    std::vector<NodeId> nodes;
    /// One for each slot. Threads may call it at once, for any node that has points.
    std::function<std::vector<Guess>(NodeAccess&)> guessesIn;
    /// It was learned from the project's own labels, which it therefore replaces in no mode.
    bool learned = false;
};

/// Which part of a prediction becomes labels.
struct Acceptance {
    /// Any but Delete.
    Mode mode = Mode::NoOverwrite;
    /// Less certain points are left alone.
    double confidence = 0;
    std::optional<ClassId> onlyClass;
    /// Null for all that is in play.
    std::shared_ptr<const Selection> within;
    /// Each cluster of a countable class becomes a new object.
    bool splitObjects = false;
};

using TakePrediction = std::function<void(const std::shared_ptr<const Prediction>&)>;
/// Hands over a prediction in any number of parts, so that only one need be in memory.
using Predict = std::function<void(const Project&, const Play&, const TakePrediction&, Progress&)>;

/// The assist that gives the points in play their predicted labels, as one edit.
Assist accepting(Predict predict, Acceptance acceptance);
Assist accepting(std::shared_ptr<const Prediction> prediction, Acceptance acceptance);

/// Offers its classes as the column that tints unlabelled points, and its confidence as another. Classes
/// below `confidence` are not offered.
void showAsColumns(const Project& project, const std::shared_ptr<const Prediction>& prediction,
                   double confidence);
void removePredictionColumns(const Project& project);

/// The places where most unlabelled points in play are in doubt, worst first, and well apart.
std::vector<Box> doubtfulPlaces(const Project& project, const Play& play, const Prediction& prediction,
                                std::size_t most, Progress& progress);

}  // namespace stipple
