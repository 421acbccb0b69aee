#pragma once

#include <cstdint>

#include "core/model/geometry.h"

namespace stipple::ui {

class Session;

/// Shows all that is in play.
void fitView(Session& session);
/// Shows the box with some of what is round it.
void flyTo(Session& session, const Box& box);
/// For a cloud or a view that has grown. A camera that the user has moved stays.
void refit(Session& session);
/// For a step from that scan to the current one.
void followSensor(Session& session, std::uint32_t scanBefore);

}  // namespace stipple::ui
