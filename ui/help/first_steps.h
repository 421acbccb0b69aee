#pragma once

#include "ui/workbench/feature.h"

namespace stipple::ui {

/// On the sample drive, a strip that leads a newcomer step by step to a labelled, exported scene.
Feature firstStepsFeature();

}  // namespace stipple::ui
