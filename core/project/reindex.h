#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/project/project.h"

namespace stipple {

/// Rebuilds the index from the source as it is now, for corrected poses or added scans, and keeps every label
/// and the history. Nothing else may have the project open for writing. It changes whole or not at all.
/// Returns the source's warnings.
std::vector<std::string> reindex(const Path& folder, const std::function<void(SourceOptions&)>& changeOptions,
                                 Progress& progress, const Budgets& budgets = {});

/// A new index of a project's source, built beside the old one. It starts with the source's labels, and goes
/// again unless it is put in the old one's place. The caller holds the folder's lock.
class Rebuild {
public:
    /// `like` is the project in `folder`, or one of its snapshots.
    Rebuild(const Path& folder, const Project& like, const Source& source, Progress& progress);

    Project& project() const { return *rebuilt_; }

    /// Moves the new geometry into the folder, and has `replaceStore` make the given project's store the
    /// folder's own, which is the moment of change. Any other open Project of the folder is then only fit to
    /// be closed.
    void install(const std::function<void(const Project&)>& replaceStore);
    /// For a project that is open for writing.
    void installIn(Project& project);

private:
    struct DraftFolder {
        Path path;
        ~DraftFolder();
    };

    Path folder_;
    DraftFolder draft_;
    /// The highest that is known to have been in use.
    int generation_;
    std::unique_ptr<Project> rebuilt_;
};

}  // namespace stipple
