#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// Lets the user's own scripts work on the open project, and shows what they write. It needs learnFeature().
Feature remoteFeature();

}  // namespace stipple::ui
