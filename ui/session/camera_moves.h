#pragma once

#include <cstdint>

#include "core/model/geometry.h"

namespace stipple::ui {

class Session;

/// Shows all that is in play.
void fitView(Session& session);
/// Shows the box with some of what is round it.
void flyTo(Session& session, const Box& box);
/// Gives the first view again, for a cloud or a view that has grown. A camera that the user has moved stays.
void refit(Session& session);
/// For a step from that scan to the current one. A view that shows the sensor rides with it. One that looks
/// at something else stays, unless the new scan cannot reach there.
void followSensor(Session& session, std::uint32_t scanBefore);
/// Makes the camera and the filters go by the project's units and up axis.
void followFrame(Session& session);

/// Whether the scans are one sensor's, through time.
bool isDrive(const Session& session);

}  // namespace stipple::ui
