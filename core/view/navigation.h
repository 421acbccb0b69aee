#pragma once

// Camera moves. The camera's `vertical` is up, and each move keeps the camera's target at the depth of
// interest.

#include <span>
#include <vector>

#include "core/model/camera.h"

namespace stipple {

enum class StandardView { Top, Front, Side, Oblique };

/// Turns about the vertical through `pivot`, then tilts, stopping at straight down and straight up. The pivot
/// stays on its pixel. In radians: a positive `turn` is anticlockwise from above, a positive `tilt` looks
/// further down.
Camera orbit(const Camera& camera, const Vec3& pivot, double turn, double tilt);

/// Slides the camera so that what lies at the depth of `anchor` moves by `shift` pixels.
Camera pan(const Camera& camera, const Vec3& anchor, const Pixel& shift);

/// Magnifies by `factor` about `anchor`, which stays on its pixel.
Camera zoom(const Camera& camera, const Vec3& anchor, double factor);

/// Slides the camera, without turning it, until it looks at `target`.
Camera centreOn(const Camera& camera, const Vec3& target);

/// Looks at the same target from the same distance. Where z is up, front looks along +y, and side along -x.
Camera lookFrom(const Camera& camera, StandardView view);

/// Stands where a calibrated camera stands, and widens or narrows the view until it just holds its picture.
Camera lookThrough(const Camera& camera, const Camera& calibrated);

/// Keeps the direction of view, and comes as close as shows all of the boxes. With none, nothing changes.
Camera fit(const Camera& camera, std::span<const Box> boxes);

/// Keeps the size of things at the target.
Camera withProjection(const Camera& camera, bool orthographic);

/// Moves an orthographic eye back until all of `bounds` is in front of it, which leaves the rest of the
/// picture as it is.
Camera standBack(const Camera& camera, const Box& bounds);

/// Travels and turns about the vertical as a sensor did between two poses.
Camera ride(const Camera& camera, const Pose& from, const Pose& to);

/// Looks level, with the same heading, from above a point of the floor.
Camera standOn(const Camera& camera, const Vec3& floor, double eyeHeight);
/// Forward is level, however the camera is tilted.
Camera walk(const Camera& camera, double right, double forward, double up);

/// The same view with a picture that just holds the outline, which it moves into that picture's pixels.
Camera widenedFor(const Camera& camera, std::vector<Pixel>& outline);

/// The height of the view at the target, in world units.
double heightAtTarget(const Camera& camera);

/// Where the line of sight through a pixel comes to `level` on the vertical axis; if nowhere near, its point
/// at the target's depth.
Vec3 pointOnLevel(const Camera& camera, const Pixel& pixel, double level);

}  // namespace stipple
