#pragma once

#include "ui/actions/action_table.h"

namespace stipple::ui {

class Workbench;

/// Every action of the window, in the order of the menus.
ActionTable allActions();
/// Gives a new workbench its commands, tools and panels.
void furnish(Workbench& workbench);

}  // namespace stipple::ui
