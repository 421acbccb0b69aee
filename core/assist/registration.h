#pragma once

// Lays a model of an object, in its own frame, over the points of a scan.

#include <span>

#include "core/assist/track.h"
#include "core/spatial/neighbours.h"

namespace stipple {

/// The horizontal shift of at most `reach` from the guess that covers the most of the model. It tries them
/// all, so it needs no good guess.
Stance searchShift(std::span<const Vec3> model, std::span<const Vec3> scene, const Stance& guess,
                   double reach);

/// Iterative closest points, in the horizontal plane. `neighbours` is over `scene`.
Stance refineStance(std::span<const Vec3> model, std::span<const Vec3> scene, const Neighbours& neighbours,
                    Stance stance);

/// The share of the model that has a point of the scene close by.
double coverage(std::span<const Vec3> model, const Neighbours& scene, const Stance& stance);

}  // namespace stipple
