#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// Work units, and the steps of a job but for taking a unit, which needs no open project.
Feature teamFeature();

}  // namespace stipple::ui
