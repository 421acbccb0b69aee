#pragma once

#include "tests/bench/assist/truth.h"

namespace stipple::bench {

/// Over up to 250,000 of the points that no dab touched, in classes of 1,000 points or more.
struct StrokeScores {
    double right = 0;
    double meanIou = 0;
    /// The share with a confidence of 0.9 or more, and the share of those that is right.
    double sure = 0;
    double sureRight = 0;
    std::map<ClassId, double> iou;
};

struct StrokeTrial {
    StrokeScores learned;
    /// For a user who corrects the class of the nearest dabbed point instead.
    StrokeScores nearest;
    /// Processor time to the first prediction, and the median from a round of dabs to the next.
    double firstMs = 0;
    double strokeMs = 0;
    double peakMegabytes = 0;
};

/// A simulated user dabs three times on each class, and then in ten rounds on ten wrong points. A dab gives
/// its class to the points of that class within `radius` metres. It removes the project's labels first.
StrokeTrial tryStrokes(Truth& truth, double radius, std::uint64_t seed);

}  // namespace stipple::bench
