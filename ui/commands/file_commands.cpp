#include <QPointer>

#include "core/exporting/export_project.h"
#include "core/exporting/newer_labels.h"
#include "core/project/source_link.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/export_dialog.h"
#include "ui/dialogs/safety_dialogs.h"
#include "ui/kit/text.h"
#include "ui/session/cameras.h"
#include "ui/session/import_run.h"

namespace stipple::ui {
namespace {

/// Asks where the source has moved to. `then` follows once the project is linked to it.
void askForSource(Workbench& workbench, const std::function<void()>& then) {
    const std::shared_ptr<Project>& project = workbench.session().project();
    const auto link = [&session = workbench.session(), project, then](const Path& place) {
        session.jobs().run(Lane::Transfers, "Relinking", [project, place, then](Progress& progress) {
            relink(*project, place, progress);
            return then;
        });
    };
    askWhereSourceIs(workbench, project->info(), project->folder(), link);
}

/// The dialog, if any, may be closed at any time.
void startExport(Session& session, const QPointer<Workbench>& workbench, const QPointer<ExportDialog>& dialog,
                 const ExportRequest& request) {
    const auto failed = [&session, dialog](const QString& message) -> Jobs::Reply {
        return [&session, dialog, message] {
            if (dialog) return dialog->showFailure(message);
            Q_EMIT session.jobs().failed("Export failed: " + message);
        };
    };
    session.jobs().runAfterEdits(
        Lane::Transfers, exportTitle, [=, &session](Progress& progress) -> Jobs::Reply {
            std::vector<std::string> notes;
            try {
                notes = exportProject(*session.project(), request.out, request.options, progress);
            } catch (const Cancelled&) {
                throw;
            } catch (const NewerLabels& error) {
                return [=, &session, cause = QString(error.what())] {
                    if (dialog) dialog->close();
                    ExportRequest forced = request;
                    forced.options.force = true;
                    if (workbench) {
                        askBefore(*workbench, "The source has newer labels",
                                  cause + "\n\nIn the window, Review > Merge other labels takes them in.",
                                  "&Overwrite anyway",
                                  [=, &session] { startExport(session, workbench, nullptr, forced); });
                    }
                };
            } catch (const SourceMissing&) {
                return [=, &session] {
                    if (dialog) dialog->close();
                    Q_EMIT session.advised(
                        "The source has moved. An export needs it, so please say where it is now.");
                    if (workbench)
                        askForSource(*workbench,
                                     [=, &session] { startExport(session, workbench, nullptr, request); });
                };
            } catch (const std::exception& error) {
                return failed(error.what());
            }
            if (session.project()->writable()) rememberExport(*session.project(), request);
            return [=, &session] {
                if (dialog) dialog->close();
                Q_EMIT session.noted("Exported to " + pathText(request.out));
                if (!notes.empty()) Q_EMIT session.warned(linesText(notes));
            };
        });
}

/// Opens the dialog, unless there is an export to `repeat`.
void requestExport(Workbench& bench, bool repeat) {
    Session& session = bench.session();
    session.jobs().run(Lane::Queries, {}, [&session, workbench = QPointer(&bench), repeat](Progress&) {
        return [&session, workbench, repeat, last = lastExport(*session.project())] {
            if (!workbench) return;
            if (repeat && last) return startExport(session, workbench, nullptr, *last);
            auto* dialog = new ExportDialog(*workbench, *session.project(), session.jobs(), last);
            if (session.cameras().names().empty()) dialog->hideImageColours();
            dialog->onExport = [=, &session](const ExportRequest& request) {
                startExport(session, workbench, dialog, request);
            };
            dialog->open();
        };
    });
}

}  // namespace

void bindFileCommands(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("file.export", {[&workbench] { requestExport(workbench, false); }});
    workbench.bind("file.export-again", {[&workbench] { requestExport(workbench, true); }});
    workbench.bind("file.resume", {.run = [&session] { session.importRun().resume(); },
                                   .enabled = [&session] { return session.importRun().canResume(); }});
}

}  // namespace stipple::ui
