#pragma once

#include <optional>
#include <string>

#include "core/model/world_frame.h"

namespace stipple {

/// What a file says about its coordinates.
struct SpatialReference {
    /// Equal for files in one coordinate system, such as "EPSG:2154". Empty where none is named.
    std::string system;
    /// Longitude and latitude.
    bool geographic = false;
    std::optional<WorldFrame> frame;
    /// As the header states them, which may be wrong.
    Box bounds;
};

}  // namespace stipple
