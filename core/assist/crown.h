#pragma once

#include "core/assist/body.h"

namespace stipple {

/// In metres from a click: no crown reaches further.
inline constexpr double crownReach = 20;

/// Whether the samples round the click are leaves rather than a roof or a wall.
bool isFoliage(std::span<const Sample> samples, const Sample& click, double spacing);

/// Which of the samples are of the trees at the seeds, in a survey from the air. Crowns touch, so they are
/// parted along the valleys of the canopy. `spacing` is the cloud's.
std::vector<bool> crownAt(std::span<const Sample> samples, const Seeds& seeds, double spacing);

}  // namespace stipple
