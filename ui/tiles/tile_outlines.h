#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// The outline and the name of each tile of an area.
Feature tileOutlinesFeature();

}  // namespace stipple::ui
