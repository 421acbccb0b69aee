#pragma once

#include <memory>
#include <string>

#include "core/base/progress.h"
#include "core/io/source.h"

namespace stipple {
class Importer;
class Project;
}  // namespace stipple

namespace stipple::ui {

/// The name under which a project keeps the window's state.
inline constexpr const char* stateSetting = "window";

struct OpenedProject {
    std::shared_ptr<Project> project;
    /// For a project that has only just been created.
    std::shared_ptr<Importer> importer;
    std::string savedState;
    /// What the user should hear first.
    std::vector<std::string> notes;
};

/// Where the project of a source is or would be. A project is its own.
Path projectFolderOf(const Path& path);
/// Throws Error if an option is set otherwise than the project was made with.
void requireSameReading(const Project& project, const SourceOptions& options);

/// Opens a project, or the project of a source, which it creates if there is none. It waits for the disk.
/// Throws Ambiguous for a source that the user must be asked about, and Damaged. A project that is in use
/// opens read-only.
OpenedProject openPath(const Path& path, const SourceOptions& options, bool readOnly, Progress& progress);
/// In the user's data folder.
Path sampleDriveFolder();
/// That folder, which is generated the first time.
Path sampleDrive(Progress& progress);

}  // namespace stipple::ui
