#pragma once

class QWidget;

namespace stipple::ui {

class WorkUnits;
class Workbench;

/// The map and the list of the units, with the buttons of the project's role. It also outlines the tile in
/// play.
QWidget* makeUnitPanel(Workbench& workbench, WorkUnits& units);

}  // namespace stipple::ui
