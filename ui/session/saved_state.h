#pragma once

#include <string>

#include "ui/session/session_state.h"

namespace stipple {
class Project;
}

namespace stipple::ui {

/// The form in which a project keeps the window's state.
std::string toJson(const SessionState& state);
/// What `saved` lacks starts as in a new project, and so does everything if it cannot be read.
SessionState restoreState(const Project& project, const std::string& saved);

}  // namespace stipple::ui
