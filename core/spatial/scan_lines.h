#pragma once

// A scanner's beams disagree by centimetres, and so do the poses of its scans, which hides a low kerb and
// makes asphalt look as rough as a lawn. Along the line that one beam draws, heights agree to millimetres.

#include <cstdint>
#include <span>
#include <vector>

#include "core/model/geometry.h"

namespace stipple {

/// A place on a line over the ground. A break in the line is a long way `along` it.
struct LinePoint {
    double along = 0;
    double height = 0;
};

/// For each point, how far the heights just after it differ from those just before, beyond what the slope on
/// either side explains. Negative near a break. `width` is the length of each of those four stretches.
std::vector<float> stepsAlong(std::span<const LinePoint> line, double width);

/// The ground round a point, in the units of its position. Negative where it is not known.
struct LineTexture {
    float step = -1;
    /// How far it lies off the line between its two neighbours.
    float grit = -1;
};

/// For some points of one scan, with z up and ascending `records`. Empty unless they were recorded beam by
/// beam or, with a fixed number of beams, firing by firing.
std::vector<LineTexture> textureAlongLines(std::span<const Vec3> positions,
                                           std::span<const std::uint32_t> records, const Vec3& sensor,
                                           double width);

}  // namespace stipple
