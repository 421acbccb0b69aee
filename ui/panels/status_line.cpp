#include <QBoxLayout>
#include <QLabel>

#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/panels/panels.h"
#include "ui/session/camera_moves.h"
#include "ui/session/pointer.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

class StatusLine : public QWidget {
public:
    explicit StatusLine(Session& session) : session_(session) {
        setFixedHeight(fontMetrics().height() + 12);
        auto* layout = new QHBoxLayout(this);
        layout->setContentsMargins(0, 0, 0, 0);
        layout->setSpacing(0);
        layout->addWidget(tool_);
        layout->addWidget(swatch_);
        layout->addWidget(target_);
        layout->addSpacing(24);
        layout->addWidget(saving_);
        layout->addWidget(outcome_, 1);
        layout->addWidget(makeJobBar(session.jobs()));
        layout->addWidget(point_, 1);
        point_->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
        // Their texts change all the time, and must never push the window wider.
        for (QLabel* label : {outcome_, point_})
            label->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);

        connect(&session, &Session::stateChanged, this, &StatusLine::showChoices);
        connect(&session, &Session::projectChanged, this, &StatusLine::showChoices);
        connect(&session, &Session::hoverChanged, this, &StatusLine::showPoint);
        connect(&session, &Session::noted, outcome_, &QLabel::setText);
        connect(&session.saveWatch(), &SaveWatch::changed, this, &StatusLine::showSaving);
        showChoices();
        showSaving();
    }

private:
    void showSaving() {
        saving_->setText(!session_.project()->writable()  ? "Read-only"
                         : session_.saveWatch().stalled() ? "Not saved"
                                                          : "");
        saving_->setHidden(saving_->text().isEmpty());
    }

    void showChoices() {
        const SessionState& state = session_.state();
        const Schema schema = session_.shownSchema();
        const LabelRule rule = state.strokeRule();
        const ClassId id = classOf(rule.target);
        tool_->setText(QString(state.tool.name) + "  ·  " +
                       (state.splitting ? "Split" : modeText(rule.mode)) +
                       (rule.keepInstance ? ", keeping instances" : ""));
        swatch_->setPixmap(swatch(schema.describe(id).colour).pixmap(QSize(16, 16), devicePixelRatio()));
        target_->setText(rule.newInstance || rule.pending ? "a new " + labelText(schema, makeLabel(id))
                                                          : labelText(schema, rule.target));
    }

    void showPoint() {
        const auto& hit = session_.pointer().hovered();
        if (!hit) {
            point_->clear();
            return;
        }
        const QString scan = session_.project()->info().scans.size() == 1
                                 ? ""
                                 : QString(isDrive(session_) ? "scan %1, " : "tile %1, ").arg(hit->id.scan);
        const QString place = "  ·  " + scan +
                              QString::asprintf("point %u  ·  %.2f, %.2f, %.2f", hit->id.index,
                                                hit->position.x, hit->position.y, hit->position.z);
        point_->setText(labelText(*session_.project()->schema(), hit->label) + place);
    }

    Session& session_;
    QLabel* tool_ = plainLabel({}, "activeTool");
    QLabel* swatch_ = plainLabel();
    QLabel* target_ = plainLabel({}, "activeClass");
    QLabel* saving_ = plainLabel({}, "saving");
    QLabel* outcome_ = plainLabel({}, "outcome");
    QLabel* point_ = plainLabel({}, "hoveredPoint");
};

}  // namespace

QWidget* makeStatusLine(Session& session) {
    return new StatusLine(session);
}

}  // namespace stipple::ui
