#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QSpinBox>

#include "core/view/framing.h"
#include "ui/actions/actions.h"
#include "ui/kit/range_control.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

constexpr std::array<std::string_view, 5> baseColumns{column::intensity, column::height, column::rgb,
                                                      column::scan, column::aboveGround};

class ViewPanel : public QWidget {
public:
    ViewPanel(Session& session, Actions& actions) : session_(session) {
        addDisplayRows(actions);
        addClipRows();
        addFurtherFilterRows();
        connect(&session, &Session::stateChanged, this, &ViewPanel::showState);
        connect(&session, &Session::projectChanged, this, &ViewPanel::showState);
        showState();
    }

private:
    void addDisplayRows(Actions& actions) {
        base_->addItems({"Intensity", "Height", "RGB", "Scan", "Above ground"});
        base_->setFocusPolicy(Qt::NoFocus);
        connect(base_, &QComboBox::activated, this, [this](int index) {
            session_.change([&](SessionState& state) {
                state.workspace.display.base = {std::string(baseColumns[index])};
            });
        });
        prepareSpinBox(*pointSize_, "point size");
        pointSize_->setRange(1, largestPointSize);
        pointSize_->setSuffix(" px");
        connect(pointSize_, &QSpinBox::valueChanged, this, [this](int size) {
            session_.change([&](SessionState& state) { state.workspace.display.pointSize = size; });
        });
        form_->addRow("Base colouring", base_);
        form_->addRow("Point size", pointSize_);
        for (const char* id :
             {"display.labels", "display.missed", "display.instances", "display.colour-blind",
              "display.eye-dome", "display.lit", "display.trajectory"}) {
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
        form_->addRow(plainLabel("Slab and range from the sensor", "heading"));
        slab_ = addIntervalRow("Height", &Play::slab);
        range_ = addIntervalRow("Range", &Play::range);
        form_->addRow(plainLabel("Height above the ground", "heading"));
        aboveGround_ = addIntervalRow("Above", &Play::aboveGround);
    }

    void showState() {
        const SessionState& state = session_.state();
        const QSignalBlocker quiet(pointSize_);
        base_->setCurrentIndex(static_cast<int>(
            std::ranges::find(baseColumns, state.workspace.display.base.column) - baseColumns.begin()));
        pointSize_->setValue(state.workspace.display.pointSize);
        const auto forest = session_.project()->forest();
        const Box bounds = forest->bounds();
        if (bounds.empty()) return;
        for (int axis = 0; axis < 3; ++axis)
            clip_[axis]->display({bounds.min[axis], bounds.max[axis]}, state.clip(axis));
        const Play& play = state.workspace.play;
        slab_->display({bounds.min.z, bounds.max.z}, play.slab.value_or(Interval()));
        aboveGround_->display({-1, bounds.size().z}, play.aboveGround.value_or(Interval()));
        range_->display({0, sensorReach(*forest, session_.project()->info().scans)},
                        play.range.value_or(Interval()));
    }

    Session& session_;
    QFormLayout* form_ = new QFormLayout(this);
    QComboBox* base_ = new QComboBox;
    QSpinBox* pointSize_ = new QSpinBox;
    std::array<RangeControl*, 3> clip_{};
    RangeControl* aboveGround_ = nullptr;
    RangeControl* slab_ = nullptr;
    RangeControl* range_ = nullptr;
};

}  // namespace

QWidget* makeViewPanel(Session& session, Actions& actions) {
    return scrolling(new ViewPanel(session, actions));
}

}  // namespace stipple::ui
