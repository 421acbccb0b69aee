#pragma once

namespace stipple {

/// Puts this copy of the program in the user's application menu, and makes it one that opens point clouds.
void addDesktopEntry();
void removeDesktopEntry();

}  // namespace stipple
