#include "ui/learn/predictor.h"

#include <QPointer>

#include "core/columns/columns.h"
#include "core/review/outside_prediction.h"
#include "ui/kit/text.h"

namespace stipple::ui {
namespace {

/// Of a label's tint, so that a stroke stands out from the prediction round it.
constexpr double tintShare = 0.5;
constexpr int viewSettlingMs = 300;

}  // namespace

Predictor::Predictor(Session& session, QObject& parent) : QObject(&parent), session_(session) {
    viewSettled_.setSingleShot(true);
    viewSettled_.setInterval(viewSettlingMs);
    const auto viewMoved = [this] {
        if (learning()) viewSettled_.start();
    };
    connect(&session, &Session::cameraChanged, this, viewMoved);
    connect(&session, &Session::stateChanged, this, viewMoved);
    connect(&session, &Session::stateChanged, this, &Predictor::followTint, Qt::QueuedConnection);
    connect(&viewSettled_, &QTimer::timeout, this, [this] {
        behind_ = true;
        startNextJob();
    });
    connect(&session, &Session::projectChanged, this, &Predictor::catchUp);
    // The last sitting may have ended with a prediction on show.
    forgetColumns();
}

void Predictor::startLearning() {
    if (!session_.project()->complete()) {
        Q_EMIT session_.advised("Learning can start once the import is complete");
        return;
    }
    stop();
    learner_ = std::make_shared<std::optional<Learner>>();
    learnedFrame_ = session_.project()->frame();
    catchUp();
}

void Predictor::open(const Path& path) {
    const auto work = [self = QPointer(this), project = session_.project(), path](Progress& progress) {
        return [self, path, opened = openPrediction(*project, path, progress)] {
            if (!self) return;
            const QString name = pathText((path / "").parent_path().filename());
            self->offer(opened.prediction, opened.hasConfidences ? name : name + ", no confidences");
            if (!opened.warnings.empty()) Q_EMIT self->session_.warned(linesText(opened.warnings));
        };
    };
    session_.jobs().run(Lane::Queries, "Opening the prediction", work);
}

void Predictor::offer(std::shared_ptr<const Prediction> prediction, const QString& name) {
    if (learning()) stop();
    outsideName_ = name;
    show(std::move(prediction));
}

void Predictor::stop() {
    if (job_) job_->progress->cancel();
    learner_.reset();
    prediction_.reset();
    classes_ = 0;
    forgetColumns();
    Q_EMIT changed();
}

std::string Predictor::confidenceColumn() const {
    const bool sourceHasOne =
        session_.project()->derived<Columns>().has(std::string(sourcePrefix) + column::confidence);
    return std::string(sourceHasOne ? derivedPrefix : "") + column::confidence;
}

void Predictor::forgetColumns() {
    const Workspace& now = session_.state().workspace;
    const auto isConfidence = [&](const std::string& name) {
        return name.ends_with(column::confidence) && name == confidenceColumn();
    };
    Workspace without = now;
    without.display.suggestionTint = 0;
    std::erase_if(without.play.fields, [&](const auto& filter) { return isConfidence(filter.first); });
    if (isConfidence(now.display.base.column)) without.display.base = {.fitted = true};
    if (without.play != now.play || without.display != now.display)
        session_.change([&](SessionState& state) { state.workspace = without; });
    removePredictionColumns(*session_.project());
}

QString Predictor::status() const {
    if (!learning()) return outsideName_;
    if (!prediction_) return "Studying the cloud…";
    return classes_ < 2 ? "Dab two classes or more" : QString("Learned %1 classes").arg(classes_);
}

void Predictor::setConfidence(double confidence) {
    confidence_ = confidence;
    if (prediction_) show(prediction_);
}

Focus Predictor::focus() const {
    return {session_.camera().target, session_.state().workspace.play.window};
}

void Predictor::catchUp() {
    if (!learning()) return;
    if (learnedFrame_ != session_.project()->frame()) return startLearning();
    behind_ = true;
    if (job_ && jobIsWidening_) job_->progress->cancel();
    startNextJob();
    Q_EMIT changed();
}

void Predictor::startNextJob() {
    if (job_ || !learning() || !(behind_ || mayWiden_)) return;
    jobIsWidening_ = !std::exchange(behind_, false);
    mayWiden_ = false;
    const auto work = [step = jobIsWidening_ ? widening() : following()](Progress& progress) -> Jobs::Reply {
        try {
            return step(progress);
        } catch (const Cancelled&) {
            // Giving way to a stroke is nothing to tell the user of.
            return {};
        }
    };
    job_ = session_.jobs().run(Lane::Queries, {}, work, [self = QPointer(this)] {
        if (!self) return;
        self->job_.reset();
        self->startNextJob();
    });
}

Jobs::Work Predictor::following() {
    return [self = QPointer(this), jobs = &session_.jobs(), project = session_.project(), learner = learner_,
            focus = focus()](Progress& progress) -> Jobs::Reply {
        if (!*learner) learner->emplace(*project);
        const auto publish = [&](const std::shared_ptr<const Prediction>& prediction) {
            QMetaObject::invokeMethod(jobs, [self, owner = std::weak_ptr(learner), prediction,
                                             classes = (*learner)->classes().size()] {
                if (!self || !self->learning() || self->learner_ != owner.lock()) return;
                self->classes_ = classes;
                self->show(prediction);
            });
        };
        (*learner)->follow(focus, publish, progress);
        return [self] {
            if (self) self->mayWiden_ = true;
        };
    };
}

Jobs::Work Predictor::widening() {
    return [self = QPointer(this), project = session_.project(), learner = learner_,
            focus = focus()](Progress& progress) -> Jobs::Reply {
        if (!*learner || !(*learner)->widen(focus, progress)) return {};
        return [self] {
            if (self) self->behind_ = true;
        };
    };
}

void Predictor::followTint() {
    const Display& display = session_.state().workspace.display;
    const double tint = prediction_ ? tintShare * display.tint : 0;
    if (display.suggestionTint != tint)
        session_.change([=](SessionState& state) { state.workspace.display.suggestionTint = tint; });
}

void Predictor::show(std::shared_ptr<const Prediction> prediction) {
    prediction_ = std::move(prediction);
    showAsColumns(*session_.project(), prediction_, confidence_);
    followTint();
    Q_EMIT session_.cloudChanged();
    Q_EMIT changed();
}

}  // namespace stipple::ui
