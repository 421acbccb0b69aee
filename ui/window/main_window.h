#pragma once

#include <QMainWindow>
#include <optional>

#include "core/project/snapshots.h"
#include "ui/actions/actions.h"
#include "ui/dialogs/import_dialog.h"
#include "ui/kit/backend.h"
#include "ui/session/jobs.h"
#include "ui/session/opening.h"

class QStackedWidget;

namespace stipple::ui {

class Banner;
class Session;
class StartPage;
struct UnitTaker;
class Workbench;

/// The name places its settings and data. It may be called before there is an application.
void nameApplication();
/// Also gives it its theme.
void prepareApplication();

/// The menus, and the start page or the workbench of one project.
class MainWindow : public QMainWindow {
public:
    /// `renderer` overrides the user's setting.
    explicit MainWindow(std::optional<Backend> renderer = {});
    ~MainWindow() override;

    /// As it was left, or else filling the screen.
    void showAsLeft();
    /// A source or a project. Returns at once.
    void open(const Path& path, const SourceOptions& options = {}, bool readOnly = false);

    /// Null while no project is open.
    Workbench* workbench() const { return workbench_.get(); }

protected:
    void closeEvent(QCloseEvent* event) override;
    void dragEnterEvent(QDragEnterEvent* event) override;
    void dropEvent(QDropEvent* event) override;

private:
    void fillScreen();
    void bindActions();
    UnitTaker unitTaker();
    void askWhatToOpen(bool folder);
    /// With `offerClasses`, it first asks whether a new project is to have the classes that the user last
    /// made.
    void openAs(const Path& path, const SourceOptions& options, bool readOnly, bool offerClasses);
    /// Starts from the open project's source, and from `options` or else that project's.
    void askHowToImport(ImportTopic topic, const std::optional<SourceOptions>& options = {});
    /// Even if the source has a project.
    void importAs(const ImportRequest& request);
    /// Closes the open project first, and opens `folder` again if that fails.
    void importAgain(const ImportRequest& request, const Path& folder);
    /// The open project, if any, stays until the work has another to show.
    void startOpening(const Jobs::Work& open, const QString& title = "Opening");
    /// Closes the open project first.
    void switchTo(const OpenedProject& opened);
    /// Opens the project afterwards.
    void repair(const Path& folder, const std::optional<SnapshotInfo>& from = {},
                const Path& movedSource = {});
    void offerSnapshots(const Path& folder, const QString& cause, const std::vector<SnapshotInfo>& snapshots);
    void beginSession(OpenedProject opened);
    /// Runs `change`, which may bring the window its first OpenGL widget.
    void keepingGeometry(const std::function<void()>& change);
    void applyRenderer();
    /// `then` follows once everything is saved, and never if that fails.
    void closeProject(std::function<void()> then);
    void endSession();
    void chooseRenderer(std::optional<Backend> renderer);
    void showCommands();
    Banner& banner();

    std::optional<Backend> renderer_;
    Actions actions_;
    Jobs opening_;
    QStackedWidget* pages_;
    StartPage* startPage_;
    std::function<void()> afterClosing_;
    std::weak_ptr<Job> openingJob_;
    /// A source that was refused, for the import dialog to start from.
    ImportRequest lastTried_;
    /// To return to if the import that replaced it fails.
    Path projectBefore_;
    /// One that the start page showed too briefly, to be told again when a project opens.
    QString carriedFailure_;
    std::unique_ptr<Session> session_;
    /// It goes just before the session, with no event between, so no reply of a job outlives its widgets.
    std::unique_ptr<Workbench> workbench_;
};

}  // namespace stipple::ui
