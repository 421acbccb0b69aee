#include <QBoxLayout>
#include <QLabel>
#include <QSpinBox>
#include <QToolButton>

#include "ui/actions/actions.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/panels/scan_strip.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

class Timeline : public QWidget {
public:
    Timeline(Session& session, Actions& actions) : session_(session) {
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(6, 5, 6, 5);
        layout->setSpacing(4);
        for (const char* id : {"scan.previous", "scan.play", "scan.next"})
            layout->addWidget(actions.button(id));
        layout->addWidget(new ScanStrip(session), 1);
        const bool drive = isDrive(session);
        layout->addWidget(actions.button("scan.single", drive ? "Scan" : "Tile"));
        layout->addWidget(actions.button("scan.window", drive ? "Window" : "Some"));
        layout->addWidget(actions.button("scan.drive", drive ? "Drive" : "All"));
        layout->addWidget(first_);
        layout->addWidget(plainLabel("to", "quiet"));
        layout->addWidget(last_);
        layout->addWidget(plainLabel("by", "quiet"));
        layout->addWidget(stride_);
        stride_->setMinimum(1);
        stride_->setToolTip("The stride: one in every so many is in play");
        connect(stride_, &QSpinBox::valueChanged, this, [this](int stride) {
            session_.change([&](SessionState& state) { state.scans.setStride(stride); });
        });

        connect(first_, &QSpinBox::valueChanged, this,
                [this](int first) { setRange(first, std::max(first, last_->value())); });
        connect(last_, &QSpinBox::valueChanged, this,
                [this](int last) { setRange(std::min(last, first_->value()), last); });
        connect(&session, &Session::stateChanged, this, &Timeline::showState);
        showState();
    }

private:
    QSpinBox* scanField(const QString& name) {
        auto* field = new QSpinBox;
        prepareSpinBox(*field, name);
        field->setToolTip("The " + name + " in play");
        field->setMaximum(session_.project()->info().scans.size() - 1);
        return field;
    }

    void setRange(int first, int last) {
        session_.change([&](SessionState& state) { state.scans.setRange(first, last); });
    }

    void showState() {
        const ScanWindow window = session_.state().scans.window();
        const QSignalBlocker quietFirst(first_);
        const QSignalBlocker quietLast(last_);
        const QSignalBlocker quietStride(stride_);
        stride_->setValue(session_.state().scans.stride());
        first_->setValue(window.first);
        last_->setValue(window.last);
    }

    Session& session_;
    QSpinBox* first_ = scanField("first scan");
    QSpinBox* last_ = scanField("last scan");
    QSpinBox* stride_ = scanField("stride");
};

}  // namespace

QWidget* makeTimeline(Session& session, Actions& actions) {
    return new Timeline(session, actions);
}

}  // namespace stipple::ui
