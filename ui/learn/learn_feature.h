#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// Predictions as a tint, and the ways to accept them.
Feature learnFeature();

}  // namespace stipple::ui
