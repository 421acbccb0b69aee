#pragma once

#include "core/base/error.h"

class QWidget;

namespace stipple::ui {

/// Says that Stipple crashed, and shows the file if the user asks. It returns at once, and blocks nothing.
void offerCrashReport(QWidget& parent, const Path& report);

}  // namespace stipple::ui
