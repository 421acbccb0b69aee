#pragma once

// What the actions do while a project is open, one function for each menu.

#include <vector>

#include "ui/actions/command_palette.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {

void bindFileCommands(Workbench& workbench);
void bindSnapshotCommands(Workbench& workbench);
void bindToolCommands(Workbench& workbench);
void bindClassCommands(Workbench& workbench);
void bindScanCommands(Workbench& workbench);
void bindViewCommands(Workbench& workbench);
void bindObjectCommands(Workbench& workbench);
void bindFilterCommands(Workbench& workbench);

void bindReviewCommands(Workbench& workbench);
void bindCameraCommands(Workbench& workbench);
void bindRayCommands(Workbench& workbench);

/// Asks for a folder, and fills it off the GUI thread. `write` returns what it wrote, such as "3 scans".
using FolderExport = std::function<QString(const Project&, const Path& out, Progress&)>;
void exportToFolder(Workbench& workbench, const QString& title, const FolderExport& write);

/// Selects it, and brings it into play and into view.
void jumpToObject(Session& session, Label object);

/// One for each class or object, for the command palette.
std::vector<PaletteEntry> classCommands(const Session& session, const std::function<void(ClassId)>& run);
std::vector<PaletteEntry> objectCommands(Session& session);

}  // namespace stipple::ui
