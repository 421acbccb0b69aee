#include "ui/window/main_window.h"

#include <QApplication>
#include <QCloseEvent>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QStackedWidget>
#include <QSurfaceFormat>
#include <QWindow>

#include "core/io/schema_file.h"
#include "core/project/reimport.h"
#include "core/project/repair.h"
#include "core/project/source_link.h"
#include "core/store/failures.h"
#include "ui/actions/keys_dialog.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/class_editor.h"
#include "ui/dialogs/reading_dialog.h"
#include "ui/dialogs/safety_dialogs.h"
#include "ui/help/manual.h"
#include "ui/kit/banner.h"
#include "ui/kit/preferences.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"
#include "ui/session/own_classes.h"
#include "ui/team/unit_taker.h"
#include "ui/view/cloud_view.h"
#include "ui/window/about.h"
#include "ui/window/features.h"
#include "ui/window/focus_keeper.h"
#include "ui/window/import_summary.h"
#include "ui/window/start_page.h"

namespace stipple::ui {
namespace {

bool onWayland() {
    return QApplication::platformName().startsWith("wayland");
}

Backend backendFor(std::optional<Backend> wanted) {
    if (wanted == Backend::Cpu || onWayland()) return Backend::Cpu;
    static const OpenGl openGl = probeOpenGl();
    return openGl == OpenGl::Hardware || (wanted && openGl == OpenGl::Software) ? Backend::Gpu : Backend::Cpu;
}

const char* whyNoGpu() {
    if (onWayland())
        return "The GPU draws only through XWayland, which the next start will use if it is there. Until "
               "then "
               "the CPU draws.";
    return probeOpenGl() == OpenGl::NotBuiltIn ? "This build has no GPU back end, so the CPU draws."
                                               : "This display has no OpenGL 3.3, so the CPU draws instead.";
}

QString firstRunHint(const Actions& actions) {
    const auto key = [&](const char* id) { return actions[id]->shortcut().toString(); };
    return QString(
               "Press %1 and drag round some points to label them. The right button orbits, the middle one "
               "pans and the wheel zooms. Every edit is saved as you make it. %2 lists all keys.")
        .arg(key("tool.lasso"), key("help.keys"));
}

}  // namespace

void nameApplication() {
    QApplication::setOrganizationName("stipple");
    QApplication::setApplicationName("stipple");
    QApplication::setApplicationDisplayName("Stipple");
    QApplication::setDesktopFileName("stipple");
}

void prepareApplication() {
    nameApplication();
    applyTheme();
    // For every context, since those that share must agree on it.
    QSurfaceFormat format;
    format.setOption(QSurfaceFormat::ResetNotification);
    QSurfaceFormat::setDefaultFormat(format);
}

MainWindow::MainWindow(std::optional<Backend> renderer)
    : renderer_(renderer ? renderer : preferences::renderer()),
      actions_(*this, allActions()),
      pages_(new QStackedWidget),
      startPage_(new StartPage(actions_, opening_, [this](const QString& folder) { open(toPath(folder)); })) {
    setAcceptDrops(true);
    setCentralWidget(pages_);
    pages_->addWidget(startPage_);
    startPage_->setFocus();
    new FocusKeeper(*pages_);
    actions_.fill(*menuBar());
    bindActions();
    connect(&opening_, &Jobs::failed, &startPage_->banner(), &Banner::showFailure);
    try {
        actions_.keymap().load();
        actions_.applyKeys();
    } catch (const Error& error) {
        carriedFailure_ = error.what() + QString(". The default keys apply.");
        banner().showFailure(carriedFailure_);
    }
}

MainWindow::~MainWindow() {
    workbench_.reset();
    delete pages_;
}

void MainWindow::showAsLeft() {
    if (restoreGeometry(preferences::windowGeometry())) {
        show();
    } else {
        fillScreen();
    }
    activateWindow();
}

void MainWindow::fillScreen() {
    setWindowState(Qt::WindowNoState);
    // With no window manager, nothing acts on the wish to be maximised.
    setGeometry(screen()->availableGeometry());
    showMaximized();
}

void MainWindow::bindActions() {
    const auto bind = [this](const char* id, Actions::Binding binding) {
        actions_.bind(id, *this, std::move(binding));
    };
    bind("file.open-folder", {[this] { askWhatToOpen(true); }});
    bind("file.open-file", {[this] { askWhatToOpen(false); }});
    bind("file.import", {[this] { askHowToImport(ImportTopic::Points); }});
    bind("file.sample", {[this] {
             startOpening([this](Progress& progress) {
                 return [this, drive = sampleDrive(progress)] { openAs(drive, {}, false, false); };
             });
         }});
    bind("team.take", {[this] { unitTaker().start(session_ ? session_->project() : nullptr); }});
    bind("file.repair", {.run = [this] { repair(session_->project()->folder()); },
                         .enabled = [this] { return session_ && session_->project()->writable(); }});
    bind("file.close",
         {.run = [this] { closeProject({}); }, .enabled = [this] { return session_ != nullptr; }});
    bind("file.quit", {[this] { close(); }});
    for (const auto& [id, renderer] : {std::pair<const char*, std::optional<Backend>>{"renderer.auto", {}},
                                       {"renderer.cpu", Backend::Cpu},
                                       {"renderer.gpu", Backend::Gpu}}) {
        bind(id, {[this, renderer] { chooseRenderer(renderer); },
                  [this, renderer] { return renderer_ == renderer; }});
    }
    bind("help.commands", {[this] { showCommands(); }});
    bind("help.manual", {[this] { showManual(*this); }});
    bind("help.keys", {[this] { showKeysDialog(*this, actions_); }});
    bind("help.about", {[this] {
             const auto backend =
                 session_ ? std::optional(workbench_->view().viewport().backend()) : std::nullopt;
             auto* box = new QMessageBox(QMessageBox::NoIcon, "About", {}, QMessageBox::Close, this);
             box->setAttribute(Qt::WA_DeleteOnClose);
             box->setIconPixmap(icon("stipple").pixmap(56));
             box->setTextFormat(Qt::PlainText);
             box->setTextInteractionFlags(Qt::TextSelectableByMouse);
             box->setText(QString::fromStdString(aboutText(backend)));
             box->open();
         }});
    actions_.refresh();
}

UnitTaker MainWindow::unitTaker() {
    return {*this, std::bind_front(&MainWindow::startOpening, this),
            [this](const Path& project) { open(project); }};
}

void MainWindow::askWhatToOpen(bool folder) {
    const auto chosen = [this](const Path& path) { open(path); };
    if (folder) return askFolder(*this, "Open a sequence or project", {}, chosen);
    askFile(*this, "Open a point cloud", {}, {}, chosen);
}

void MainWindow::open(const Path& path, const SourceOptions& options, bool readOnly) {
    openAs(path, options, readOnly, options.classes.empty() && !readOnly);
}

void MainWindow::openAs(const Path& path, const SourceOptions& options, bool readOnly, bool offerClasses) {
    lastTried_ = {path, options};
    startOpening([this, path, options, readOnly, offerClasses,
                  current = session_ ? session_->project() : nullptr](Progress& progress) -> Jobs::Reply {
        if (UnitTaker::isJob(path)) return unitTaker().offer(path);
        std::error_code absent;
        if (current && equivalent(projectFolderOf(path), current->folder(), absent)) {
            requireSameReading(*current, options);
            return [this, path, readOnly] {
                closeProject([this, path, readOnly] { open(path, {}, readOnly); });
            };
        }
        if (offerClasses && exists(path) && exists(rememberedClassesFile()) &&
            !Project::isProject(projectFolderOf(path))) {
            return [this, path, options, classes = loadSchema(rememberedClassesFile())] {
                offerOwnClasses(*this, classes, [this, path, options](bool wanted) {
                    SourceOptions chosen = options;
                    if (wanted) chosen.classes = rememberedClassesFile();
                    openAs(path, chosen, false, false);
                });
            };
        }
        try {
            return [this, opened = openPath(path, options, readOnly, progress)] { switchTo(opened); };
        } catch (const Ambiguous& question) {
            return [this, path, question] {
                showReadingDialog(*this, question, [this, path](const SourceOptions& chosen) {
                    openAs(path, chosen, false, false);
                });
            };
        } catch (const Damaged& damage) {
            return [this, folder = damage.file().parent_path(),
                    finding = QString::fromStdString(damage.finding())] {
                banner().showFailure(finding);
                askBefore(*this, "The project is damaged",
                          finding +
                              "\n\nA repair rebuilds the index from the source, and keeps every label that "
                              "can be read.",
                          "&Repair", [this, folder] { repair(folder); });
            };
        }
    });
}

void MainWindow::askHowToImport(ImportTopic topic, const std::optional<SourceOptions>& options) {
    ImportRequest start = lastTried_;
    if (session_ && (options || start.source.empty()))
        start = {session_->project()->info().source,
                 options.value_or(choicesOf(session_->project()->info().options))};
    showImportDialog(
        *this, start, topic,
        "A source that has a project is read anew, and no edit is lost: they all stay if only the poses "
        "change, and otherwise a second project is made.",
        [this](const ImportRequest& request) { importAs(request); });
}

void MainWindow::importAs(const ImportRequest& request) {
    startOpening(
        [this, request, current = session_ ? session_->project() : nullptr](Progress&) -> Jobs::Reply {
            std::error_code absent;
            const bool own = current && equivalent(current->info().source, request.source, absent);
            const Path folder = own ? current->folder() : projectFolderOf(request.source);
            if (folder != request.source && Project::isProject(folder))
                return [=, this] { importAgain(request, folder); };
            return [=, this] { openAs(request.source, request.options, false, false); };
        });
}

void MainWindow::importAgain(const ImportRequest& request, const Path& folder) {
    if (session_) return closeProject([=, this] { importAgain(request, folder); });
    startOpening([this, request, folder](Progress& progress) -> Jobs::Reply {
        SourceOptions asking = request.options;
        asking.asking = true;
        try {
            const Reimport made = reimport(request.source, folder, asking, progress);
            OpenedProject opened = made.importer ? OpenedProject{made.importer->project(), made.importer}
                                                 : openPath(made.folder, {}, false, progress);
            opened.notes = made.notes;
            return [this, opened] { beginSession(opened); };
        } catch (const Ambiguous& question) {
            return [=, this] {
                showReadingDialog(*this, question, [=, this](const SourceOptions& chosen) {
                    importAgain({request.source, chosen}, folder);
                });
            };
        } catch (const Error& error) {
            return [this, folder, cause = QString(progress.cancelled() ? "" : error.what())] {
                carriedFailure_ = cause;
                open(folder);
            };
        }
    });
}

void MainWindow::repair(const Path& folder, const std::optional<SnapshotInfo>& from,
                        const Path& movedSource) {
    if (session_) return closeProject([=, this] { repair(folder, from, movedSource); });
    startOpening(
        [this, folder, from, movedSource](Progress& progress) -> Jobs::Reply {
            try {
                if (!movedSource.empty()) {
                    Project project(folder, Access::ReadWrite, {}, Needs::LabelsOnly);
                    relink(project, movedSource, progress);
                }
                const auto notes =
                    from ? repairFromSnapshot(folder, *from, progress) : repairProject(folder, progress);
                OpenedProject opened = openPath(folder, {}, false, progress);
                opened.notes = notes;
                return [this, opened] { beginSession(opened); };
            } catch (const BeyondRepair& error) {
                return [this, folder, cause = QString(error.what()), snapshots = listSnapshots(folder)] {
                    offerSnapshots(folder, cause, snapshots);
                };
            } catch (const SourceMissing&) {
                if (from) throw;
                return
                    [this, folder, info = Project(folder, Access::ReadOnly, {}, Needs::LabelsOnly).info()] {
                        banner().showAdvice(
                            "The source has moved. A repair needs it, so please say where it is now.");
                        askWhereSourceIs(*this, info, folder,
                                         [this, folder](const Path& source) { repair(folder, {}, source); });
                    };
            }
        },
        "Repair");
}

void MainWindow::offerSnapshots(const Path& folder, const QString& cause,
                                const std::vector<SnapshotInfo>& snapshots) {
    banner().showFailure(cause);
    if (snapshots.empty()) return;
    chooseSnapshot(*this, snapshots, [this, folder](const SnapshotInfo& chosen) { repair(folder, chosen); });
}

void MainWindow::startOpening(const Jobs::Work& open, const QString& title) {
    if (!openingJob_.expired()) return;
    if (!session_) banner().hide();
    Jobs& jobs = session_ ? session_->jobs() : opening_;
    openingJob_ = jobs.run(Lane::Queries, title, [this, open](Progress& progress) {
        return [this, reply = open(progress)] {
            openingJob_.reset();
            reply();
        };
    });
}

void MainWindow::switchTo(const OpenedProject& opened) {
    projectBefore_ = session_ && session_->project()->complete() ? session_->project()->folder() : Path();
    closeProject([this, opened] { beginSession(opened); });
}

void MainWindow::beginSession(OpenedProject opened) {
    lastTried_ = {};
    const QString notes = linesText(opened.notes);
    const auto imported = opened.importer ? std::optional(opened.importer->source()) : std::nullopt;
    session_ = std::make_unique<Session>(std::move(opened));
    const Project& project = *session_->project();
    const QString folder = pathText((absolute(project.folder()) / "").lexically_normal().parent_path());
    preferences::addRecentProject(folder);
    setWindowTitle(pathText(project.info().source.filename()));

    // Queued, since the session cannot go while it is signalling.
    connect(session_.get(), &Session::finished, this, &MainWindow::endSession, Qt::QueuedConnection);
    connect(
        session_.get(), &Session::removed, this,
        [this, folder](const QString& reason) {
            preferences::forgetRecentProject(folder);
            endSession();
            if (!projectBefore_.empty() && !session_) open(std::exchange(projectBefore_, {}));
            if (!reason.isEmpty()) {
                carriedFailure_ = "Import failed: " + reason;
                banner().showFailure(carriedFailure_);
                if (openingJob_.expired()) carriedFailure_.clear();
            }
        },
        Qt::QueuedConnection);
    connect(&session_->jobs(), &Jobs::failed, this, [this] {
        if (!session_->saveWatch().givenUp()) afterClosing_ = {};
    });
    keepingGeometry([this] {
        workbench_ = std::make_unique<Workbench>(*session_, actions_, backendFor(renderer_));
        furnish(*workbench_);
        pages_->setCurrentIndex(pages_->addWidget(workbench_.get()));
        workbench_->setFocus();
        applyRenderer();
    });
    if (!carriedFailure_.isEmpty()) banner().showFailure(std::exchange(carriedFailure_, {}));
    if (!notes.isEmpty()) banner().showWarning(notes);
    // The sample has steps of its own to show.
    if (project.info().source == sampleDriveFolder()) {
        if (imported)
            connect(session_.get(), &Session::advised, &banner(), &Banner::hideAdvice,
                    Qt::SingleShotConnection);
        return;
    }
    const QString hint = notes.isEmpty() && preferences::takeFirstRunHint() ? firstRunHint(actions_) : "";
    if (!hint.isEmpty()) banner().showAdvice(hint);
    if (!imported) return;
    // The import's own warnings come first, and would take the summary away.
    connect(
        session_.get(), &Session::advised, &banner(),
        [this, source = *imported, hint] {
            showImportSummary(
                banner(), source, hint,
                [this](ImportTopic topic, const SourceOptions& options) { askHowToImport(topic, options); });
        },
        Qt::SingleShotConnection);
}

// Qt makes the native window anew for its first OpenGL widget, and only then.
void MainWindow::keepingGeometry(const std::function<void()>& change) {
    const auto surface = [this] {
        return windowHandle() ? windowHandle()->surfaceType() : QSurface::RasterSurface;
    };
    const bool maximised = isMaximized();
    const auto before = surface();
    change();
    if (surface() == before) return;
    if (maximised) fillScreen();
    activateWindow();
}

void MainWindow::applyRenderer() {
    const Backend backend = backendFor(renderer_);
    workbench_->view().useBackend(backend);
    if (renderer_ == Backend::Gpu && backend == Backend::Cpu) {
        renderer_ = Backend::Cpu;
        actions_.refresh();
        banner().showFailure(whyNoGpu());
    }
}

void MainWindow::closeProject(std::function<void()> then) {
    if (session_ && session_->saveWatch().stalled() && !session_->saveWatch().givenUp()) {
        askBefore(
            *this, "Changes are not saved",
            session_->saveWatch().cause() +
                "\n\nThe latest changes are waiting for the disk. Closing now loses them, and nothing older.",
            "&Lose them and close", [this, then] {
                if (session_) session_->saveWatch().giveUp();
                closeProject(then);
            });
    } else if (session_) {
        afterClosing_ = std::move(then);
        session_->finish();
    } else if (then) {
        then();
    }
}

void MainWindow::endSession() {
    if (QWidget* popup = QApplication::activePopupWidget()) popup->close();
    workbench_.reset();
    session_.reset();
    setWindowTitle({});
    startPage_->listRecentProjects();
    startPage_->setFocus();
    actions_.refresh();
    if (const auto then = std::exchange(afterClosing_, {})) then();
}

void MainWindow::chooseRenderer(std::optional<Backend> renderer) {
    renderer_ = renderer;
    preferences::setRenderer(renderer);
    if (session_) keepingGeometry([this] { applyRenderer(); });
}

void MainWindow::showCommands() {
    std::vector<PaletteEntry> commands;
    for (QAction* action : actions()) {
        if (!action->isEnabled() || !action->isVisible()) continue;
        commands.push_back(
            {action->text(), keysText(action->shortcuts()), action->icon(), [action] { action->trigger(); }});
    }
    if (session_) {
        std::ranges::move(classCommands(*session_, [this](ClassId id) { session_->chooseClass(id); }),
                          std::back_inserter(commands));
        std::ranges::move(objectCommands(*session_), std::back_inserter(commands));
    }
    showCommandPalette(*this, std::move(commands), "Type a command, a class or an object");
}

Banner& MainWindow::banner() {
    return workbench_ ? workbench_->banner() : startPage_->banner();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    preferences::setWindowGeometry(saveGeometry());
    if (!session_) return;
    event->ignore();
    closeProject([this] { close(); });
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    const QList<QUrl> urls = event->mimeData()->urls();
    if (urls.size() == 1 && urls.front().isLocalFile()) event->acceptProposedAction();
}

void MainWindow::dropEvent(QDropEvent* event) {
    open(toPath(event->mimeData()->urls().front().toLocalFile()));
}

}  // namespace stipple::ui
