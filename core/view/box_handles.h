#pragma once

// From what is dragged on the screen to an object's box.

#include <optional>
#include <vector>

#include "core/model/cuboid.h"
#include "core/view/filter_geometry.h"
#include "core/view/navigation.h"
#include "core/view/trajectory.h"

namespace stipple {

/// The edges of a box in the frame that `pose` takes to the world.
std::vector<ScreenLine> projectEdges(const Box& box, const Pose& pose, const Projection& projection);
/// Its edges, and an arrowhead on its roof that points forward.
std::vector<ScreenLine> projectBox(const Cuboid& box, const Projection& projection);

struct BoxGrip {
    enum class Kind { Move, Face, Turn };

    Kind kind = Kind::Move;
    BoxFace face;
    /// Where the handle is, or where the box was gripped.
    Pixel pixel;
};

/// Those that could be dragged in this view.
std::vector<BoxGrip> handlesOf(const Cuboid& box, const Projection& projection);
/// The nearest handle within `radius`, or else the box itself if it covers the pixel.
std::optional<BoxGrip> gripAt(const Cuboid& box, const Projection& projection, const Pixel& pixel,
                              double radius);
/// A face moves alone. The whole box slides on its floor, or across the view where that is level.
Cuboid dragged(const Cuboid& box, const BoxGrip& grip, const Projection& projection, const Pixel& to);

/// In the box's own frame. Its floor stays where it is as it grows.
struct BoxNudge {
    Vec3 shift, growth;
    double turn = 0;
};
Cuboid nudged(const Cuboid& box, const BoxNudge& nudge);

/// The orthographic view of `room`, in the box's frame, that lookFrom() gives there.
Camera cameraOn(const Camera& like, const Pose& box, const Box& room, StandardView view);

}  // namespace stipple
