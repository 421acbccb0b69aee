#pragma once

#include "core/model/geometry.h"

namespace stipple {

/// What the world's coordinates mean. It changes what assists, checks, rulers and navigation assume, and
/// never a coordinate.
struct WorldFrame {
    /// Across the up axis.
    double metresPerUnit = 1;
    /// Along the up axis. Surveys in metres often give heights in feet.
    double metresPerHeightUnit = 1;
    /// One of the three axes, or its opposite.
    Vec3 up{0, 0, 1};

    bool operator==(const WorldFrame&) const = default;
};

}  // namespace stipple
