#pragma once

#include <memory>

#include "ui/workbench/feature.h"

namespace stipple {
class RivalLabels;
}

namespace stipple::ui {

/// Comparing and merging other labels, and the pins of remarks.
Feature reviewFeature();

/// Starts a comparison with the labels that lost a merge's conflicts.
void showConflicts(Workbench& workbench, std::shared_ptr<const RivalLabels> losers);

}  // namespace stipple::ui
