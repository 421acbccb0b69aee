#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

Feature boxesFeature();
Feature attributesFeature();

}  // namespace stipple::ui
