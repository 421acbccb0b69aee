#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// Colouring and filtering by any column, the plan of the ground, and the View panel that holds them.
Feature columnsFeature();

}  // namespace stipple::ui
