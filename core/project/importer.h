#pragma once

#include <functional>
#include <memory>

#include "core/project/project.h"

namespace stipple {

struct BoxSet;

/// Builds a project in place, segment by segment. Finished scans can be viewed and labelled meanwhile.
class Importer {
public:
    /// Checks the source, then creates the project, or opens it if it is an incomplete import of this source.
    /// Throws Error for any other existing folder. Refused input leaves nothing at `folder`.
    Importer(const Path& source, const Path& folder, const SourceOptions& options, Progress& progress,
             const Budgets& budgets = {});
    /// Resumes an incomplete project.
    Importer(std::shared_ptr<Project> project, Progress& progress);

    const std::shared_ptr<Project>& project() const { return project_; }
    const std::vector<std::string>& warnings() const { return warnings_; }
    const SourceInfo& source() const { return source_->info(); }

    /// Indexes the remaining scans, calling `onSegment` from a working thread as each segment becomes
    /// visible. If it fails or is cancelled it throws, after removing the project unless its history holds
    /// anything. Poses that are estimated are worked out on the way; it returns the warnings of that.
    std::vector<std::string> run(Progress& progress, const std::function<void()>& onSegment = {});

private:
    void place(std::size_t scans, const Progress& progress);
    void takeBoxes();

    std::unique_ptr<Source> source_;
    std::shared_ptr<Project> project_;
    std::vector<std::string> warnings_;
    /// Null for a source that has none.
    std::shared_ptr<const BoxSet> boxes_;
};

/// Where the window keeps the project of `source`: NAME.stipple beside it or, where that place is read-only
/// or a network mount, under `dataFolder`. The project may exist already; one made from another source is
/// never named.
Path projectFolderFor(const Path& source, const Path& dataFolder);

}  // namespace stipple
