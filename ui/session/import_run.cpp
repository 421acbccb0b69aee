#include "ui/session/import_run.h"

#include "core/io/withheld.h"
#include "core/project/importer.h"
#include "core/project/source_link.h"
#include "ui/kit/text.h"
#include "ui/session/camera_moves.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

bool hasWithheldPoints(const Project& project, const SourceInfo& source, Progress& progress) {
    std::vector<std::string> harmless;
    return std::ranges::count(source.fields, withheldField) > 0 &&
           anyWithheld(*openLinkedSource(project, progress, harmless), progress);
}

void leaveOutWithheldPoints(Session& session) {
    session.change([](SessionState& state) { state.workspace.play.fields[withheldField] = {0, 0}; });
    Q_EMIT session.noted("Imported. The points that the source marks as withheld are filtered out");
}

}  // namespace

ImportRun::ImportRun(Session& session, std::shared_ptr<Importer> importer) : session_(session) {
    if (importer || canResume()) start(std::move(importer));
}

bool ImportRun::canResume() const {
    return !running() && !session_.project()->complete() && session_.project()->writable();
}

void ImportRun::resume() {
    if (canResume()) start(nullptr);
}

void ImportRun::stop() {
    if (job_) job_->progress->cancel();
}

void ImportRun::start(std::shared_ptr<Importer> importer) {
    const auto showSegment = [this] {
        QMetaObject::invokeMethod(&session_, [this] {
            refit(session_);
            Q_EMIT session_.cloudChanged();
            Q_EMIT session_.projectChanged();
        });
    };
    const auto work = [this, importer = std::move(importer), showSegment](Progress& progress) -> Jobs::Reply {
        try {
            const auto running =
                importer ? importer : std::make_shared<Importer>(session_.project(), progress);
            if (!running->warnings().empty()) Q_EMIT session_.warned(linesText(running->warnings()));
            if (importer && !running->source().account.empty())
                Q_EMIT session_.advised(linesText(running->source().account));
            if (const auto doubts = running->run(progress, showSegment); !doubts.empty())
                Q_EMIT session_.warned(linesText(doubts));
            return [this, scans = session_.project()->info().scans.size(),
                    withheld = hasWithheldPoints(*session_.project(), running->source(), progress)] {
                Q_EMIT session_.noted(!isDrive(session_) ? "Imported"
                                                         : "Imported " + countText(scans, "scan"));
                if (withheld) leaveOutWithheldPoints(session_);
            };
        } catch (const std::exception& error) {
            if (Project::isProject(session_.project()->folder())) throw;
            return [this, reason = QString(progress.cancelled() ? "" : error.what())] {
                Q_EMIT session_.removed(reason);
            };
        }
    };
    // Queued, so that whoever creates the session can connect to it before the import has anything to say.
    QMetaObject::invokeMethod(
        &session_,
        [this, work] {
            job_ = session_.jobs().run(Lane::Transfers, "Import", work, [this] {
                job_.reset();
                Q_EMIT session_.projectChanged();
            });
            Q_EMIT session_.projectChanged();
        },
        Qt::QueuedConnection);
}

}  // namespace stipple::ui
