#pragma once

#include <functional>

#include "core/model/schema.h"

class QWidget;

namespace stipple::ui {

class Session;

/// Edits, loads and saves the project's list of classes. Returns at once.
void showClassEditor(QWidget& parent, Session& session);

/// Asks whether a new project is to have these classes, and returns at once. `then` does not follow a cancel.
void offerOwnClasses(QWidget& parent, const Schema& classes, const std::function<void(bool wanted)>& then);

}  // namespace stipple::ui
