#pragma once

// From what is drawn and dragged on the screen to filters in the world.

#include <optional>
#include <span>

#include "core/model/camera.h"
#include "core/model/play.h"

namespace stipple {

struct BoxFace {
    int axis = 0;
    bool high = false;
};

inline constexpr std::array<BoxFace, 6> boxFaces{
    {{0, false}, {0, true}, {1, false}, {1, true}, {2, false}, {2, true}}};

/// Of unit length.
Vec3 sightThrough(const Projection& projection, const Pixel& pixel);

/// Where the handle in the middle of a face lands. Nothing for one behind the eye, or seen so nearly head on
/// that it could not be dragged.
std::optional<Pixel> handleOf(const Box& box, const BoxFace& face, const Projection& projection);
std::optional<BoxFace> handleAt(const Box& box, const Projection& projection, const Pixel& pixel,
                                double radius);
/// The place on its axis that brings the face's handle nearest to `pixel`, short of the opposite face.
double dragFace(const Box& box, const BoxFace& face, const Projection& projection, const Pixel& pixel);

/// The box round an outline's corners, which has no limits along the view: in height for a camera that looks
/// down, where the corners lie at the height `level`.
Box clipRound(std::span<const Pixel> corners, const Camera& camera, double level);

/// Moved at right angles to its line, away from the camera that lookAt() gives.
Section shifted(const Section& section, double distance);
/// An orthographic view square to the section, with its start on the left.
Camera lookAt(const Camera& camera, const Section& section);

/// From above, with the section running from left to right and some room round it.
Camera planOf(const Camera& camera, const Section& section);
double lengthOf(const Section& section);
/// Moved at right angles to its line until that passes the point.
Section through(const Section& section, const Vec3& point);

/// The largest of 1, 2 and 5 times a power of ten that is no longer.
double roundLength(double wanted);
/// A round length of a few pixels at the camera's target, for keys that nudge.
double nudgeStep(const Camera& camera);

}  // namespace stipple
