#pragma once

// What the current OpenGL context says of itself. The functions throw an Error that gives the cause.

namespace stipple::ui {

/// Clears the errors that others left, and fails only if memory ran out or the GPU was reset.
void requireLiveContext();
/// As requireLiveContext(), but any error since the last check fails.
void requireNoGlError();

}  // namespace stipple::ui
