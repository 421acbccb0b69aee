#pragma once

#include <memory>

#include "ui/session/jobs.h"

namespace stipple {
class Importer;
}

namespace stipple::ui {

class Session;

/// The import that goes on behind the window.
class ImportRun {
public:
    /// With no importer, it resumes a project that is incomplete.
    ImportRun(Session& session, std::shared_ptr<Importer> importer);

    bool running() const { return job_ != nullptr; }
    bool canResume() const;
    void resume();
    void stop();

private:
    void start(std::shared_ptr<Importer> importer);

    Session& session_;
    std::shared_ptr<Job> job_;
};

}  // namespace stipple::ui
