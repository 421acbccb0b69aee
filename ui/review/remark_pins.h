#pragma once

namespace stipple::ui {

class Workbench;

/// Draws a pin at each open remark of the scans in play, with its text, author and date.
void addRemarkPins(Workbench& workbench);

}  // namespace stipple::ui
