#pragma once

// The parts of columnsFeature(). Each lives as long as the workbench.

#include "ui/workbench/workbench.h"

namespace stipple::ui {

/// A column as the window first shows it: over the range that suits it, or else fitted.
BaseColouring colouringBy(const Project& project, const std::string& column);

/// Calls `show` on each painting of the main view, with the plan that is on the screen.
void watchPlans(Workbench& workbench, std::function<void(const DrawPlan&)> show);

/// The rows of the View panel that choose the base colouring and its range.
QWidget* makeColourRows(Workbench& workbench);
/// The legend, and above it the fields of the point under the cursor.
void installLegend(Workbench& workbench);
void installSimilarTool(Workbench& workbench);
void installGroundPlan(Workbench& workbench);

}  // namespace stipple::ui
