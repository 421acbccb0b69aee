#pragma once

// The one way from a project to its source. It opens the source as the project's link says, and proves that
// it still has the project's points.

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/io/source.h"

namespace stipple {

class Project;

/// The source is not where the project last saw it; relink() mends that.
class SourceMissing : public Error {
public:
    using Error::Error;
};

/// The project's own scans, with its poses and classes, read from their files. Throws SourceMissing, or Error
/// if a scan is gone or has other points. Appends to `notes` what differs without harm.
std::unique_ptr<Source> openLinkedSource(const Project& project, Progress& progress,
                                         std::vector<std::string>& notes);

/// The source as it is now, with any added scans and with its poses read again, under options that `change`
/// may alter. Every scan that the project has indexed is in it, unchanged. Throws as openLinkedSource().
std::unique_ptr<Source> reopenSource(const Project& project,
                                     const std::function<void(SourceOptions&)>& change, Progress& progress);

/// Points the project at its source's new place, once the scans there prove to be the same.
void relink(Project& project, const Path& source, Progress& progress);

/// The source's numeric fields. Only a project from format 1 reads the source for them, and has none while
/// that is missing.
std::vector<std::string> fieldsOf(const Project& project, Progress& progress);

}  // namespace stipple
