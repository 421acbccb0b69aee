#pragma once

#include "core/assist/samples.h"

namespace stipple {

/// In metres: a little more than the cloud's own spacing and detail.
double usualConnectingGap(const Project& project);

/// The points in play that can be reached from the click in steps of about `gap` metres or less. Throws Error
/// when the click is not in play.
Selection connectedPoints(const Project& project, const Play& play, const Hit& click, double gap,
                          const Progress& progress);

}  // namespace stipple
