#pragma once

#include "core/select/shape.h"
#include "core/view/filter_geometry.h"
#include "ui/session/session.h"

namespace stipple::ui {

/// The clip box as it is drawn: its open sides end where the cloud does. Empty when there is none.
Box drawnClip(const Session& session);

/// Both take the height that they work at from the point in the middle of what was drawn.
void placeClip(Session& session, const Outline& rectangle);
void placeSection(Session& session, const Pixel& from, const Pixel& to);

}  // namespace stipple::ui
