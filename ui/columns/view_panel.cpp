#include "ui/columns/view_panel.h"

#include <QCheckBox>
#include <QFormLayout>
#include <QLabel>
#include <QSlider>
#include <QSpinBox>
#include <QToolButton>

#include "core/columns/terrain.h"
#include "core/view/framing.h"
#include "ui/actions/actions.h"
#include "ui/columns/parts.h"
#include "ui/kit/range_control.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

class ViewPanel : public QWidget {
public:
    explicit ViewPanel(Workbench& workbench) : session_(workbench.session()) {
        form_->addRow(makeColourRows(workbench));
        addDisplayRows(workbench.commands());
        addClipRows();
        addFurtherFilterRows();
        connect(&session_, &Session::stateChanged, this, &ViewPanel::showState);
        connect(&session_, &Session::projectChanged, this, &ViewPanel::showState);
        showState();
    }

private:
    void addDisplayRows(Actions& actions) {
        tint_->setObjectName("tint");
        tint_->setRange(0, 100);
        tint_->setFocusPolicy(Qt::NoFocus);
        tint_->setToolTip("How much of a labelled point's colour is its class's");
        connect(tint_, &QSlider::valueChanged, this, [this](int percent) {
            session_.change([&](SessionState& state) { state.workspace.display.tint = percent / 100.0; });
        });
        prepareSpinBox(*pointSize_, "point size");
        pointSize_->setRange(1, largestPointSize);
        pointSize_->setSuffix(" px");
        connect(pointSize_, &QSpinBox::valueChanged, this, [this](int size) {
            session_.change([&](SessionState& state) { state.workspace.display.pointSize = size; });
        });
        form_->addRow("Label tint", tint_);
        auto* row = new QHBoxLayout;
        row->addWidget(pointSize_, 1);
        row->addWidget(actions.button("display.background", "Background…"));
        form_->addRow("Point size", row);
        for (const char* id :
             {"display.labels", "display.missed", "display.instances", "display.colour-blind",
              "display.solid", "display.eye-dome", "display.lit", "display.trajectory"}) {
            form_->addRow(checkBox(actions[id]));
        }
    }

    void addClipRows() {
        form_->addRow(plainLabel("Clip", "heading"));
        for (int axis = 0; axis < 3; ++axis) {
            clip_[axis] = new RangeControl(QString(QChar('x' + axis)), [this, axis](const Interval& limits) {
                session_.change([&](SessionState& state) { state.setClip(axis, limits); });
            });
            form_->addRow(clip_[axis]);
        }
    }

    RangeControl* addIntervalRow(const QString& name, std::optional<Interval> Play::* filter) {
        auto* control = new RangeControl(name, [this, filter](const Interval& limits) {
            session_.change([&](SessionState& state) {
                state.workspace.play.*filter = limits == Interval() ? std::nullopt : std::optional(limits);
            });
        });
        form_->addRow(control);
        return control;
    }

    void addFurtherFilterRows() {
        const bool hasSensor = isDrive(*session_.project());
        form_->addRow(plainLabel(hasSensor ? "Slab and range from the sensor" : "Slab", "heading"));
        slab_ = addIntervalRow("Height", &Play::slab);
        if (hasSensor) range_ = addIntervalRow("Range", &Play::range);
        form_->addRow(plainLabel("Height above the ground", "heading"));
        aboveGround_ = addIntervalRow("Above", &Play::aboveGround);
    }

    void showState() {
        const SessionState& state = session_.state();
        const QSignalBlocker quietSize(pointSize_), quietTint(tint_);
        tint_->setValue(static_cast<int>(std::lround(100 * state.workspace.display.tint)));
        pointSize_->setValue(state.workspace.display.pointSize);
        const auto forest = session_.project()->forest();
        const Box bounds = forest->bounds();
        if (bounds.empty()) return;
        for (int axis = 0; axis < 3; ++axis)
            clip_[axis]->display({bounds.min[axis], bounds.max[axis]}, state.clip(axis));
        const Play& play = state.workspace.play;
        slab_->display({bounds.min[play.slabAxis], bounds.max[play.slabAxis]},
                       play.slab.value_or(Interval()));
        aboveGround_->display({-1, bounds.size()[play.slabAxis]}, play.aboveGround.value_or(Interval()));
        if (range_)
            range_->display({0, sensorReach(*forest, session_.project()->info().scans)},
                            play.range.value_or(Interval()));
    }

    Session& session_;
    QFormLayout* form_ = new QFormLayout(this);
    QSlider* tint_ = new QSlider(Qt::Horizontal);
    QSpinBox* pointSize_ = new QSpinBox;
    std::array<RangeControl*, 3> clip_{};
    RangeControl* aboveGround_ = nullptr;
    RangeControl* slab_ = nullptr;
    RangeControl* range_ = nullptr;
};

}  // namespace

QWidget* makeViewPanel(Workbench& workbench) {
    return scrolling(new ViewPanel(workbench));
}

}  // namespace stipple::ui
