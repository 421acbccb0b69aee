#pragma once

// How the mouse feels, in the main view and the camera image alike.

namespace stipple::ui {

/// In logical pixels: how far from the cursor a point is found, and how far a click may slip.
inline constexpr double pickRadius = 6;
inline constexpr double clickSlack = 3;
inline constexpr double zoomPerNotch = 1.25;

}  // namespace stipple::ui
