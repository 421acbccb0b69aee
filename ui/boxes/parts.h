#pragma once

#include "ui/boxes/boxes.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {

inline constexpr Tool boxTool{"tool.box", "Box"};

/// Draws new boxes and drags the one in hand.
void addBoxTool(Workbench& workbench, Boxes& boxes);
/// The object in hand in each of its scans. It shows while the action "box.strip" is on.
void addBoxStrip(Workbench& workbench, Boxes& boxes);
void showAttributeEditor(QWidget& parent, Session& session);

}  // namespace stipple::ui
