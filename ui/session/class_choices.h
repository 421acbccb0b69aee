#pragma once

#include <vector>

#include "ui/session/session.h"

namespace stipple::ui {

/// The schema's classes, then any other that points carry.
std::vector<ClassInfo> listedClasses(const Session& session);

/// Classes that name no digits get those of the state.
Schema withDigits(Schema schema, const SessionState& state);

/// As it was set, whatever is isolated.
PointState ownState(const SessionState& state, ClassId id);
/// Sets the state, or returns to Default from it.
void toggleState(SessionState& state, ClassId id, PointState wanted);
void toggleLock(SessionState& state, ClassId id);

/// Whether every other class is discarded.
bool isSolo(const SessionState& state, const std::vector<ClassInfo>& classes, ClassId id);
void toggleSolo(SessionState& state, const std::vector<ClassInfo>& classes, ClassId id);

}  // namespace stipple::ui
