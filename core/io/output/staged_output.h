#pragma once

#include <map>
#include <set>
#include <vector>

#include "core/platform/open_folder.h"

namespace stipple {

/// Files that appear together or not at all. They are written to hidden folders near their destinations,
/// which go again unless commit() is reached.
class StagedOutput {
public:
    StagedOutput() = default;
    StagedOutput(const StagedOutput&) = delete;
    StagedOutput& operator=(const StagedOutput&) = delete;
    ~StagedOutput();

    /// For an output that fills folders of its own. Their stages then lie beside them, where no program takes
    /// the files for finished ones, and from where a whole folder can be replaced in one step.
    void fillWholeFolders() { wholeFolders_ = true; }

    /// Where to write what will become `destination` or, if that is a symbolic link, its target.
    Path stage(const Path& destination);
    /// Whether something is staged to take the place of `file`, under any of its names.
    bool replaces(const Path& file) const;
    /// Returns once every file is in place and on disk.
    void commit();

private:
    struct Stage {
        /// Open and locked, which tells it from one that a killed export left.
        OpenFolder folder;
        /// Relative to the folder.
        std::vector<Path> files;
    };

    Stage& stageFor(const Path& target);

    /// By the folder that each will become or be merged into.
    std::map<Path, Stage> stages_;
    /// With no link in them.
    std::set<Path> destinations_;
    bool wholeFolders_ = false;
};

}  // namespace stipple
