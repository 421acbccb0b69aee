#include "ui/view/cloud_view.h"

#include <QMouseEvent>

#include "ui/kit/text.h"
#include "ui/session/camera_moves.h"
#include "ui/session/cameras.h"
#include "ui/session/pointer.h"
#include "ui/session/scenery.h"
#include "ui/view/overlays.h"
#include "ui/view/section_plan.h"

namespace stipple::ui {
namespace {

constexpr int hoverDelayMs = 120;

}  // namespace

CloudView::CloudView(Session& session, Backend backend)
    : session_(session), tools_(session), navigator_(session), overlay_(new QWidget(this)) {
    setObjectName("view");
    setFocusPolicy(Qt::StrongFocus);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMouseTracking(true);
    setMinimumSize(200, 150);
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->installEventFilter(this);
    new SectionPlan(session, *this);

    hoverAtRest_.setSingleShot(true);
    hoverAtRest_.setInterval(hoverDelayMs);
    connect(&hoverAtRest_, &QTimer::timeout, this, [this] {
        if (cursor_ && !navigator_.dragging()) session_.pointer().hover(cursor_);
    });
    connect(&session, &Session::cameraChanged, this, &CloudView::redraw);
    connect(&session, &Session::cloudChanged, this, &CloudView::redraw);
    connect(&session, &Session::stateChanged, this, &CloudView::followState);
    connect(&session.scenery(), &Scenery::changed, this, &CloudView::followState);
    connect(&session.cameras(), &Cameras::changed, overlay_, qOverload<>(&QWidget::update));
    connect(&session, &Session::hoverChanged, this, [this] {
        if (std::exchange(showsHovered_, !cursor_) || !cursor_) overlay_->update();
    });
    connect(&session, &Session::projectChanged, overlay_, qOverload<>(&QWidget::update));
    connect(&tools_, &ToolBox::shapeChanged, overlay_, qOverload<>(&QWidget::update));
    connect(&tools_.selector(), &Selector::changed, overlay_, qOverload<>(&QWidget::update));
    connect(&tools_.assistant(), &Assistant::changed, overlay_, qOverload<>(&QWidget::update));
    useBackend(backend);
}

void CloudView::useBackend(Backend backend) {
    if (viewport_ && viewport_->backend() == backend) return;
    delete std::exchange(viewport_, new Viewport(session_.project(), backend, this));
    connect(viewport_, &Viewport::failed, &session_.jobs(), &Jobs::failed);
    viewport_->lower();
    if (!isVisible()) return;
    layOut();
    viewport_->show();
}

void CloudView::showPerformance(bool show) {
    showsPerformance_ = show;
    overlay_->update();
}

Pixel CloudView::pixelOf(const QSinglePointEvent& event) const {
    const QPointF position = event.position() * devicePixelRatio();
    return {position.x(), position.y()};
}

void CloudView::layOut() {
    viewport_->setGeometry(rect());
    overlay_->setGeometry(rect());
    const QSize pixels = size() * devicePixelRatio();
    session_.resizeView(pixels.width(), pixels.height(), devicePixelRatio());
}

void CloudView::redraw() {
    drawn_ = session_.view();
    viewport_->draw(drawn_);
    hoverAtRest_.start();
}

void CloudView::followState() {
    setCursor(session_.state().tool == navigateTool ? Qt::ArrowCursor : Qt::CrossCursor);
    overlay_->update();
    const View view = session_.view();
    if (view.play != drawn_.play || view.display != drawn_.display || view.marks != drawn_.marks ||
        view.props != drawn_.props)
        redraw();
}

void CloudView::setCursorPixel(const std::optional<Pixel>& pixel) {
    const SessionState& state = session_.state();
    for (const auto& ring : {cursor_, pixel}) {
        if (!ring || state.tool != brushTool) continue;
        const int reach = static_cast<int>(state.brushRadius) + 4;
        const QPoint centre = (toPoint(*ring) / devicePixelRatio()).toPoint();
        overlay_->update(QRect(centre, centre).adjusted(-reach, -reach, reach, reach));
    }
    cursor_ = pixel;
    if (!navigator_.dragging()) session_.pointer().hover(pixel);
}

bool CloudView::event(QEvent* event) {
    switch (event->type()) {
        case QEvent::Resize:
        case QEvent::ScreenChangeInternal: layOut(); break;
        // A field that was typed in must not keep the keys once the hand is back in the view.
        case QEvent::Enter: setFocus(); break;
        case QEvent::Leave: setCursorPixel(std::nullopt); break;
        default: break;
    }
    return QWidget::event(event);
}

bool CloudView::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Paint) paintOverlay();
    return false;
}

void CloudView::mousePressEvent(QMouseEvent* event) {
    if (session_.state().autoFit) session_.moveCamera(session_.camera());
    if (event->button() == Qt::LeftButton && session_.state().tool != navigateTool) {
        tools_.press(pixelOf(*event), event->modifiers());
    } else if (!navigator_.dragging()) {
        const bool pans =
            event->button() == Qt::MiddleButton || event->modifiers().testFlag(Qt::ShiftModifier);
        const bool looksRound =
            event->modifiers().testFlag(Qt::ControlModifier) && !session_.camera().orthographic;
        navigator_.begin(pans         ? Navigator::Drag::Pan
                         : looksRound ? Navigator::Drag::LookRound
                                      : Navigator::Drag::Orbit,
                         pixelOf(*event));
        dragButton_ = event->button();
    }
}

void CloudView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (event->button() == Qt::LeftButton && session_.state().tool == navigateTool) {
        navigator_.centreAt(pixelOf(*event));
    } else {
        mousePressEvent(event);
    }
}

void CloudView::mouseMoveEvent(QMouseEvent* event) {
    const Pixel pixel = pixelOf(*event);
    setCursorPixel(pixel);
    if (navigator_.dragging()) {
        navigator_.move(pixel);
    } else {
        tools_.move(pixel);
    }
}

void CloudView::mouseReleaseEvent(QMouseEvent* event) {
    if (navigator_.dragging() && event->button() == dragButton_) {
        if (navigator_.end() && dragButton_ == Qt::LeftButton) navigator_.click(pixelOf(*event));
        overlay_->update();
        hoverAtRest_.start();
    } else if (event->button() == Qt::LeftButton) {
        tools_.move(pixelOf(*event));
        tools_.release();
    }
}

void CloudView::wheelEvent(QWheelEvent* event) {
    if (!tools_.turnWheel(*event)) navigator_.zoomAt(pixelOf(*event), event->angleDelta().y() / 120.0);
}

void CloudView::paintOverlay() {
    const Frame* frame = viewport_->frame();
    if (!frame) return;
    const SessionState& state = session_.state();
    const double ratio = devicePixelRatio();
    // The frame's own projection keeps the overlays in step with the picture under them.
    const Projection& projection = frame->plan.projection;

    QPainter painter(overlay_);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.scale(1 / ratio, 1 / ratio);
    if (state.showTrajectory && isDrive(session_)) paintTrajectory(painter, session_, projection);
    paintClip(painter, session_, projection);
    paintFrustum(painter, session_, projection);
    for (const Overlay& overlay : overlays_) {
        painter.save();
        overlay(painter, projection);
        painter.restore();
    }
    paintTool(painter, session_, tools_.drawsInImage() ? std::nullopt : tools_.shape(), cursor_);
    if (!cursor_) paintHovered(painter, session_, projection);
    if (const auto pivot = navigator_.pivot())
        paintRing(painter, projection.pixelOf(*pivot), 4 * ratio, Qt::white);

    painter.resetTransform();
    paintTexts(painter);
}

void CloudView::paintTexts(QPainter& painter) {
    const double ratio = devicePixelRatio();
    paintPlate(painter, rect(), Qt::AlignLeft | Qt::AlignBottom, scopeText(session_));
    if (const auto points = tools_.selector().previewedPoints(); points && cursor_)
        paintCount(painter, toPoint(*cursor_) / ratio, *points);

    // Above the line of plates at the bottom; the banner has the top.
    paintPlate(painter, rect().adjusted(0, 0, 0, -2 * fontMetrics().height() - 4),
               Qt::AlignHCenter | Qt::AlignBottom, tools_.captions().join('\n'));
    if (showsPerformance_)
        paintPlate(painter, rect(), Qt::AlignRight | Qt::AlignTop, performanceText(*viewport_));
}

}  // namespace stipple::ui
