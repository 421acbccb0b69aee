#pragma once

#include <span>
#include <vector>

#include "core/assist/thing_kinds.h"

namespace stipple {

/// Lower than this, in metres, grass and kerbs would join everything to everything.
inline constexpr double clearance = 0.25;

inline bool standsClear(const Sample& sample) {
    return !sample.height.ground && sample.height.metres() > clearance;
}

/// What the user has pointed at, in the frame of the samples.
struct Seeds {
    /// The first is the object. The rest are parts of it that were missed.
    Samples inside;
    Samples outside;
    /// Scales the gaps that count as touching: below 1 for a smaller candidate, and above it for a larger.
    double looseness = 1;
    ThingKind kind;
};

/// Which of the samples make up the one thing at the seeds, down to the ground.
std::vector<bool> bodyAt(std::span<const Sample> samples, const Seeds& seeds);

Samples chosen(std::span<const Sample> samples, const std::vector<bool>& taken);

}  // namespace stipple
