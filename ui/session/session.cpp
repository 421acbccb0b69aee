#include "ui/session/session.h"

#include "core/view/navigation.h"
#include "ui/session/camera_moves.h"
#include "ui/session/cameras.h"
#include "ui/session/edits.h"
#include "ui/session/import_run.h"
#include "ui/session/opening.h"
#include "ui/session/pointer.h"
#include "ui/session/saved_state.h"
#include "ui/session/scenery.h"

namespace stipple::ui {
namespace {

constexpr int saveDelayMs = 2000;

PointState lookOf(MarkKind kind) {
    switch (kind) {
        case MarkKind::Disagreements: return PointState::Disagreement;
        case MarkKind::Pins: return PointState::Remark;
        case MarkKind::Finding: return PointState::Finding;
        default: return PointState::Highlight;
    }
}

}  // namespace

Session::Session(OpenedProject opened)
    : project_(std::move(opened.project)),

      state_(restoreState(*project_, opened.savedState)),
      savedState_(toJson(state_)) {
    state_.workspace.play.window = state_.scans.window();
    saveTimer_.setSingleShot(true);
    saveTimer_.setInterval(saveDelayMs);
    connect(&saveTimer_, &QTimer::timeout, this, &Session::saveState);
    connect(&jobs_, &Jobs::cancelled, this,
            [this](const QString& title) { Q_EMIT noted(title + " cancelled"); });
    connect(&jobs_, &Jobs::failed, this, [this] { finishing_ &= saveWatch_.givenUp(); });
    connect(&saveWatch_, &SaveWatch::changed, this, [this] {
        jobs_.protectEdits(saveWatch_.stalled());
        if (saveWatch_.stalled()) finishing_ &= saveWatch_.givenUp();
    });
    connect(&jobs_, &Jobs::changed, this, &Session::continueFinishing);
    connect(this, &Session::projectChanged, this, &Session::listObjectsAgain);
    listObjectsAgain();
    edits_ = std::make_unique<Edits>(*this);
    pointer_ = std::make_unique<Pointer>(*this);
    cameras_ = std::make_unique<Cameras>(*this);
    scenery_ = std::make_unique<Scenery>(*this);
    connect(this, &Session::projectChanged, this, [this] { followFrame(*this); });
    followFrame(*this);
    importRun_ = std::make_unique<ImportRun>(*this, std::move(opened.importer));
}

Session::~Session() {
    saveWatch_.giveUp();
}

void Session::change(const std::function<void(SessionState&)>& apply) {
    const std::uint32_t scanBefore = state_.scans.current();
    apply(state_);
    state_.workspace.play.window = state_.scans.window();
    StateTable& states = state_.workspace.play.states;
    if (const auto object = state_.object(); !object) {
        state_.splitting = false;
        states.isolate({});
    } else if (states.isolation()) {
        states.isolate({{*object, states.isolation()->rest}});
    }
    if (state_.scans.current() != scanBefore) followSensor(*this, scanBefore);
    saveTimer_.start();
    Q_EMIT stateChanged();
}

void Session::chooseClass(ClassId id) {
    change([id](SessionState& state) { state.aimAt(makeLabel(id)); });
}

void Session::mark(MarkKind kind, std::shared_ptr<const Selection> points) {
    if (!points && !state_.hasMark(kind)) return;
    change([&](SessionState& state) {
        state.marks.erase(kind);
        if (points) state.marks.emplace(kind, std::move(points));
    });
}

Schema Session::shownSchema() const {
    return state_.workspace.display.colourBlind ? colourBlindSchema(*project_->schema())
                                                : *project_->schema();
}

void Session::listObjectsAgain() {
    objectQuery_.run([this, now = project_->snapshot()](Progress&) {
        return [this, objects = listObjects(*now.counts, *now.objects)] {
            objects_ = objects;
            Q_EMIT objectsChanged();
        };
    });
}

void Session::moveCamera(const Camera& camera) {
    state_.autoFit = false;
    saveTimer_.start();
    placeCamera(camera);
}

void Session::placeCamera(const Camera& camera) {
    state_.workspace.camera = standBack(camera, project_->forest()->bounds());
    Q_EMIT cameraChanged();
}

void Session::resizeView(int width, int height, double pixelRatio) {
    state_.workspace.camera->width = std::clamp(width, 1, maxPictureSide);
    state_.workspace.camera->height = std::clamp(height, 1, maxPictureSide);
    state_.workspace.display.pixelRatio = pixelRatio;
    refit(*this);
}

View Session::view() const {
    View view{.camera = camera(),
              .play = state_.workspace.play,
              .display = state_.workspace.display,
              .props = scenery_->props()};
    // What a shape or an assist would take shows only on points.
    if (state_.hasMark(MarkKind::Selection) || state_.hasMark(MarkKind::Assist)) view.props.voxels.reset();
    StateTable& states = view.play.states;
    for (const Label label : states.isolation() ? state_.alsoSelected : state_.highlighted()) {
        if (states.of(label) != PointState::Discard) states.set(matchOf(label), PointState::Highlight);
    }
    for (const auto& [kind, points] : state_.marks) view.marks.push_back({points, lookOf(kind)});
    return view;
}

void Session::saveState() {
    std::string json = toJson(state_);
    if (json == savedState_ || !project_->writable()) return;
    savedState_ = json;
    jobs_.run(Lane::Edits, {}, [this, json = std::move(json)](Progress&) {
        project_->setSetting(stateSetting, json);
        return Jobs::Reply();
    });
}

void Session::finish() {
    saveTimer_.stop();
    saveState();
    finishing_ = true;
    continueFinishing();
}

void Session::continueFinishing() {
    if (!finishing_ || jobs_.busy(Lane::Edits)) return;
    importRun_->stop();
    if (jobs_.busy(Lane::Transfers)) return;
    finishing_ = false;
    Q_EMIT finished();
}

}  // namespace stipple::ui
