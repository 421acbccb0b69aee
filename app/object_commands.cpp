#include "app/object_commands.h"

#include "app/terminal.h"
#include "core/boxes/box_files.h"

namespace stipple {

void runObjects(const Path& project, bool json) {
    TerminalProgress progress;
    const Project opened(project, Access::ReadOnly);
    fmt::print("{}\n", json ? objectsAsJson(opened, progress) : objectsAsText(opened, progress));
}

void runBoxes(const Path& project, const Path& out, const std::string& format, bool force) {
    TerminalProgress progress;
    printNotes("note", exportBoxes(Project(project, Access::ReadOnly), out, format, force, progress));
}

}  // namespace stipple
