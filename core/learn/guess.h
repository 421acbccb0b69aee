#pragma once

#include "core/model/label.h"

namespace stipple {

/// What a prediction says of a point or a patch.
struct Guess {
    Label label = 0;
    /// The chance that it is right, from 0 to 1. Negative where there is no guess.
    float confidence = -1;

    explicit operator bool() const { return confidence >= 0; }
};

}  // namespace stipple
