#pragma once

#include "ui/workbench/workbench.h"

namespace stipple::ui {

QWidget* makeViewPanel(Workbench& workbench);

}  // namespace stipple::ui
