#pragma once

#include <cstdint>
#include <string>

#include "core/model/geometry.h"

namespace stipple {

/// A reviewer's note, pinned to a place in a scan. It stays on its points through corrected poses and added
/// scans.
struct Remark {
    std::string text;
    std::uint32_t scan = 0;
    /// In the world.
    Vec3 position;
    bool resolved = false;
    /// From 1, and unique in the project.
    std::uint32_t id = 0;
    /// Empty and 0 for a remark from format 1. The time is in seconds since 1970.
    std::string author;
    std::int64_t time = 0;

    bool operator==(const Remark&) const = default;
};

}  // namespace stipple
