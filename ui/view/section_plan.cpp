#include "ui/view/section_plan.h"

#include <QMouseEvent>
#include <QPainterPath>

#include "core/view/filter_geometry.h"
#include "core/view/navigation.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/view/overlays.h"

namespace stipple::ui {

SectionPlan::SectionPlan(Session& session, QWidget& mainView)
    : QWidget(&mainView), session_(session), overlay_(new QWidget(this)) {
    setObjectName("sectionPlan");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::PointingHandCursor);
    setToolTip("A click moves the cross-section, and the wheel changes its width");
    setGeometry(10, 10, 260, 170);
    overlay_->setGeometry(rect());
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    hide();
    connect(&session, &Session::stateChanged, this, [this] { redraw(false); });
    connect(&session, &Session::cloudChanged, this, [this] { redraw(true); });
    redraw(true);
}

Camera SectionPlan::camera() const {
    const Camera small{.width = qRound(width() * devicePixelRatio()),
                       .height = qRound(height() * devicePixelRatio()),
                       .vertical = session_.camera().vertical};
    return standBack(planOf(small, *session_.state().workspace.play.section),
                     session_.project()->forest()->bounds());
}

void SectionPlan::redraw(bool pointsChanged) {
    if (!session_.state().workspace.play.section) return hide();
    if (!viewport_) {
        viewport_ = new Viewport(session_.project(), Backend::Cpu, this);
        viewport_->setGeometry(rect());
        viewport_->lower();
    }
    const View main = session_.view();
    View view{.camera = camera(), .play = main.play, .display = main.display};
    view.play.section.reset();
    if (pointsChanged || isHidden() || view.camera != drawn_.camera || view.play != drawn_.play ||
        view.display != drawn_.display)
        viewport_->draw(drawn_ = view);
    overlay_->update();
    show();
}

bool SectionPlan::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Paint && session_.state().workspace.play.section) paintSection();
    return false;
}

void SectionPlan::paintSection() {
    const Section& section = *session_.state().workspace.play.section;
    const Projection projection = projectionOf(camera());
    const auto place = [&](const Vec3& point) {
        return toPoint(projection.pixelOf(point)) / devicePixelRatio();
    };
    const QRectF band = QRectF(place(shifted(section, section.width / 2).from),
                               place(shifted(section, -section.width / 2).to))
                            .normalized();
    QPainter painter(overlay_);
    QPainterPath outside;
    outside.addRect(rect());
    outside.addRect(band);
    painter.fillPath(outside, QColor(0, 0, 0, 110));
    painter.setPen(theme::line.lighter());
    painter.drawRect(rect().adjusted(0, 0, -1, -1));
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Qt::white, 1));
    painter.drawRect(band);
    // It points the way that the section is seen.
    const QPointF tip(band.center().x(), band.bottom() + 4);
    painter.setBrush(Qt::white);
    painter.drawPolygon(QPolygonF{{tip, tip + QPointF(5, 8), tip + QPointF(-5, 8)}});
    paintPlate(painter, rect().adjusted(-6, -6, 6, 6), Qt::AlignLeft | Qt::AlignTop,
               lengthText(section.width * session_.project()->frame().metresPerUnit) + " wide");
}

void SectionPlan::mousePressEvent(QMouseEvent* event) {
    const QPointF pixel = event->position() * devicePixelRatio();
    const Vec3 point = projectionOf(camera()).unproject({pixel.x(), pixel.y()}, 1);
    session_.change([&](SessionState& state) {
        state.workspace.play.section = through(*state.workspace.play.section, point);
    });
}

void SectionPlan::wheelEvent(QWheelEvent* event) {
    session_.change([&](SessionState& state) {
        state.workspace.play.section->width *= std::pow(1.25, event->angleDelta().y() / 120.0);
    });
}

}  // namespace stipple::ui
