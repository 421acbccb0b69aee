#include "ui/learn/learn_feature.h"

#include <QCheckBox>
#include <QHBoxLayout>
#include <QLabel>
#include <QPointer>
#include <QSlider>
#include <QToolButton>

#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/learn/predictor.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// The strip under the view while there is a prediction, and the actions on it.
class PredictionBar : public QWidget {
public:
    explicit PredictionBar(Workbench& workbench)
        : workbench_(workbench), session_(workbench.session()), predictor_(session_, *this) {
        setObjectName("prediction");
        bindActions();
        layOut();
        workbench.addBelowView(this);
        connect(&predictor_, &Predictor::changed, this, [this] { refresh(); });
        refresh();
    }

private:
    void bindActions() {
        workbench_.bind("learn.toggle",
                        {[this] { predictor_.on() ? predictor_.stop() : predictor_.startLearning(); },
                         [this] { return predictor_.on(); }});
        const auto open = [this](const Path& path) { predictor_.open(path); };
        const Path start = session_.project()->folder().parent_path();
        workbench_.bind("learn.open-folder",
                        {[=, this] { askFolder(workbench_, "Open a folder of predictions", start, open); }});
        workbench_.bind("learn.open-file",
                        {[=, this] { askFile(workbench_, "Open a file of predictions", start, {}, open); }});

        const auto predicts = [this] { return predictor_.prediction() != nullptr; };
        workbench_.bind("learn.accept", {[this] { accept(std::nullopt); }, {}, predicts});
        workbench_.bind("learn.accept-class",
                        {[this] { accept(classOf(session_.state().rule.target)); }, {}, predicts});
        const auto acceptEverywhere = [this] {
            run(learning(acceptance(std::nullopt), Teachers::Everywhere));
        };
        workbench_.bind("learn.accept-everywhere",
                        {acceptEverywhere, {}, [this] { return predictor_.learning(); }});
        workbench_.bind("learn.split", {[this] {
                                            splitObjects_ = !splitObjects_;
                                            refresh();
                                        },
                                        [this] { return splitObjects_; }, predicts});
        workbench_.bind("learn.next-doubt", {[this] { flyToDoubt(); }, {}, predicts});
        const auto showsConfidence = [this] {
            return predictor_.on() &&
                   session_.state().workspace.display.base.column == predictor_.confidenceColumn();
        };
        const auto toggleConfidence = [this, showsConfidence] {
            BaseColouring next{.column = predictor_.confidenceColumn(), .range = Interval{0, 1}};
            if (showsConfidence()) next = colouringBefore_;
            session_.change([&](SessionState& state) {
                colouringBefore_ = std::exchange(state.workspace.display.base, next);
            });
        };
        workbench_.bind("learn.show-confidence", {toggleConfidence, showsConfidence, predicts});
    }

    void layOut() {
        Actions& actions = workbench_.commands();
        auto* slider = new QSlider(Qt::Horizontal);
        slider->setObjectName("least-confidence");
        slider->setRange(0, 99);
        slider->setFocusPolicy(Qt::NoFocus);
        slider->setMaximumWidth(160);
        slider->setToolTip("Less certain points are neither tinted nor accepted");
        connect(slider, &QSlider::valueChanged, this,
                [this](int percent) { predictor_.setConfidence(percent / 100.0); });
        status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
        least_->setMinimumWidth(least_->fontMetrics().horizontalAdvance("99% sure"));
        QCheckBox* split = checkBox(actions["learn.split"]);
        split->setText("As objects");

        auto* row = new QHBoxLayout(this);
        row->setContentsMargins(8, 3, 8, 3);
        row->addWidget(status_, 2);
        row->addWidget(slider, 1);
        row->addWidget(least_);
        row->addWidget(actions.button("learn.next-doubt", "Next doubt"));
        row->addWidget(split);
        row->addWidget(actions.button("learn.accept-class", "Accept class"));
        row->addWidget(actions.button("learn.accept", "Accept"));
    }

    void refresh() {
        setVisible(predictor_.on());
        status_->setText(predictor_.status());
        least_->setText(QString("%1% sure").arg(std::lround(100 * predictor_.confidence())));
        workbench_.commands().refresh();
    }

    /// Within the selection, if there is one.
    Acceptance acceptance(std::optional<ClassId> onlyClass) const {
        const SessionState& state = session_.state();
        Acceptance acceptance{state.rule.mode, predictor_.confidence(), onlyClass, nullptr, splitObjects_};
        if (state.hasMark(MarkKind::Selection)) acceptance.within = state.marks.at(MarkKind::Selection);
        return acceptance;
    }

    void accept(std::optional<ClassId> onlyClass) {
        run(accepting(predictor_.prediction(), acceptance(onlyClass)));
    }

    void run(Assist assist) {
        session_.edits().run("Prediction", command::RunAssist{std::move(assist), {}});
        workbench_.view().tools().selector().clear();
    }

    /// Pressed again with no stroke between, it goes on to the next place.
    void flyToDoubt() {
        if (doubted_.lock() != predictor_.prediction()) doubtsVisited_ = 0;
        doubted_ = predictor_.prediction();
        const auto work = [self = QPointer(this), project = session_.project(),
                           prediction = predictor_.prediction(), play = session_.state().workspace.play,
                           turn = doubtsVisited_++](Progress& progress) {
            return [self, turn, places = doubtfulPlaces(*project, play, *prediction, turn + 1, progress)] {
                if (!self) return;
                if (!places.empty()) flyTo(self->session_, places[turn % places.size()]);
                Q_EMIT self->session_.noted(places.empty() ? "No unlabelled point in play is in doubt"
                                                           : "A dab would help most here");
            };
        };
        session_.jobs().run(Lane::Queries, "Looking for doubt", work);
    }

    Workbench& workbench_;
    Session& session_;
    Predictor predictor_;
    QLabel* status_ = plainLabel();
    QLabel* least_ = plainLabel();
    bool splitObjects_ = true;
    BaseColouring colouringBefore_{.fitted = true};
    std::weak_ptr<const Prediction> doubted_;
    std::size_t doubtsVisited_ = 0;
};

}  // namespace

Feature learnFeature() {
    return {{{"Assists",
              {{"learn.toggle", "Learn from my strokes", "Shift+L", "learn"},
               {"learn.accept", "Accept the prediction, in the selection if there is one", "Ctrl+A"},
               {"learn.accept-class", "Accept the prediction for the active class", "Ctrl+Shift+A"},
               {"learn.accept-everywhere", "Predict and accept all that is in play, however far off"},
               {"learn.split", "Accept countable classes as objects"},
               {"learn.next-doubt", "Fly to where a dab helps most", "Shift+Space"},
               {"learn.show-confidence", "Colour by confidence"},
               {"learn.open-folder", "Open a folder of predictions…"},
               {"learn.open-file", "Open a file of predictions…"}}}},
            [](Workbench& workbench) { new PredictionBar(workbench); }};
}

}  // namespace stipple::ui
