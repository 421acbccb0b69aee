#pragma once

#include "core/base/error.h"
#include "ui/session/jobs.h"

class QWidget;

namespace stipple {
class Project;
}

namespace stipple::ui {

/// Takes a unit of a job and opens its project, whether or not another is open. Copies of it are cheap.
struct UnitTaker {
    QWidget& window;
    /// Runs work that leads to another project, under a title.
    std::function<void(const Jobs::Work&, const QString&)> run;
    std::function<void(const Path& project)> open;

    static bool isJob(const Path& path);
    /// From the job that `current` belongs to, or else one that the user is asked for.
    void start(const std::shared_ptr<const Project>& current) const;
    /// Reads the job's folder. The reply asks which unit.
    Jobs::Reply offer(const Path& job) const;
    void take(const Path& job, std::uint32_t unit, const Path& source) const;
};

}  // namespace stipple::ui
