#pragma once

#include <QObject>
#include <QTimer>

#include "core/project/project.h"
#include "core/raster/plan.h"
#include "core/review/objects.h"
#include "ui/session/jobs.h"
#include "ui/session/save_watch.h"
#include "ui/session/session_state.h"

namespace stipple::ui {

class Cameras;
class Edits;
class ImportRun;
class Pointer;
class Scenery;
struct OpenedProject;

/// The camera of the image in which the hand is working. None for the main view.
using InImage = std::optional<Camera>;

/// An open project and the user's choices about it. Views, tools and panels know each other only through
/// this. It keeps the state and tells of changes; each other job is a part of its own.
class Session : public QObject {
    Q_OBJECT

public:
    explicit Session(OpenedProject opened);
    ~Session() override;

    const std::shared_ptr<Project>& project() const { return project_; }
    Jobs& jobs() { return jobs_; }
    SaveWatch& saveWatch() { return saveWatch_; }
    Edits& edits() const { return *edits_; }
    Pointer& pointer() const { return *pointer_; }
    ImportRun& importRun() const { return *importRun_; }
    Cameras& cameras() const { return *cameras_; }
    Scenery& scenery() const { return *scenery_; }

    const SessionState& state() const { return state_; }
    void change(const std::function<void(SessionState&)>& apply);
    /// Makes a class active, with no object.
    void chooseClass(ClassId id);
    /// Null takes the mark away.
    void mark(MarkKind kind, std::shared_ptr<const Selection> points);

    const Camera& camera() const { return *state_.workspace.camera; }
    /// The user's own move, which ends the automatic fitting. See camera_moves.h for more.
    void moveCamera(const Camera& camera);
    /// A move that the user did not ask for.
    void placeCamera(const Camera& camera);
    void resizeView(int width, int height, double pixelRatio);

    /// What the main view should show.
    View view() const;
    /// The classes in the colours that the view shows.
    Schema shownSchema() const;
    const std::vector<ObjectInfo>& objects() const { return objects_; }

    /// Saves the state, lets edits and exports finish, stops an import and then signals finished(). A failure
    /// on the way keeps the session open, so that the user hears of it.
    void finish();

Q_SIGNALS:
    void cameraChanged();
    /// Anything in state() but the camera.
    void stateChanged();
    /// The points or their labels. It comes from any thread, before an edit is saved.
    void cloudChanged();
    /// The counts, the history, the classes or the remarks.
    void projectChanged();
    void objectsChanged();
    void hoverChanged();
    /// The outcome of a command, for the status bar.
    void noted(const QString& text);
    /// Something that the user should read now. The next stroke takes it away.
    void advised(const QString& text);
    /// Something that was skipped, assumed or dropped. It stays until it is dismissed.
    void warned(const QString& text);
    /// An import stopped before the first edit, which removes the project. `reason` is empty if it was
    /// cancelled.
    void removed(const QString& reason);
    void finished();

private:
    void listObjectsAgain();
    void saveState();
    void continueFinishing();

    std::shared_ptr<Project> project_;
    SaveWatch saveWatch_{*project_};
    SessionState state_;
    std::string savedState_;
    QTimer saveTimer_;
    std::vector<ObjectInfo> objects_;
    bool finishing_ = false;
    std::unique_ptr<Edits> edits_;
    std::unique_ptr<Pointer> pointer_;
    std::unique_ptr<ImportRun> importRun_;
    std::unique_ptr<Cameras> cameras_;
    std::unique_ptr<Scenery> scenery_;
    /// After the members that its threads use.
    Jobs jobs_;
    LatestQuery objectQuery_{jobs_};
};

}  // namespace stipple::ui
