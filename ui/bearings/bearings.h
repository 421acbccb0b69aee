#pragma once

// Knowing where you are: units, the scale bar and the axes, the ruler, and walking.

#include "ui/workbench/feature.h"

namespace stipple::ui {

Feature unitsFeature();
Feature scaleFeature();
Feature rulerFeature();
Feature walkingFeature();

}  // namespace stipple::ui
