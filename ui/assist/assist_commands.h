#pragma once

namespace stipple::ui {

class Workbench;

void bindAssistCommands(Workbench& workbench);

}  // namespace stipple::ui
