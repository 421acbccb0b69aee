#include "ui/boxes/insets.h"

#include <QMouseEvent>
#include <QPainter>

#include "core/view/navigation.h"
#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

struct Inset {
    StandardView view;
    /// As a view of the world, and of a box, whose nose points along x.
    const char *name, *nameOnBox;
};
constexpr std::array<Inset, 3> views{{{StandardView::Top, "Top", "Top"},
                                      {StandardView::Front, "Front", "Side"},
                                      {StandardView::Side, "Side", "Front"}}};
constexpr QSize insetSize(220, 124);
constexpr int margin = 10;
/// Of the object's longest side, so that points it lacks show beside it.
constexpr double surroundings = 0.15;

Box withSurroundings(const Box& box) {
    return grown(box, box.longestSide() * surroundings);
}

QRect placeOf(std::size_t inset) {
    return {QPoint(1, 1 + static_cast<int>(inset) * (insetSize.height() + 1)), insetSize};
}

}  // namespace

Insets::Insets(Session& session, Boxes& boxes, QWidget& mainView)
    : QWidget(&mainView),
      session_(session),
      boxes_(boxes),
      overlay_(new QWidget(this)),
      query_(session.jobs()) {
    setObjectName("insets");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::PointingHandCursor);
    setPalette(QPalette(theme::line, theme::line.lighter()));
    setAutoFillBackground(true);
    resize(insetSize.width() + 2, static_cast<int>(views.size()) * (insetSize.height() + 1) + 1);
    hide();
    mainView.installEventFilter(this);
    overlay_->setAttribute(Qt::WA_TransparentForMouseEvents);
    overlay_->resize(size());
    overlay_->installEventFilter(this);
    connect(&boxes, &Boxes::changed, this, &Insets::redraw);
    connect(&session, &Session::stateChanged, this, &Insets::followState);
    connect(&session, &Session::projectChanged, this, &Insets::findBounds);
}

bool Insets::eventFilter(QObject* watched, QEvent* event) {
    if (event->type() == QEvent::Resize) move(parentWidget()->width() - width() - margin, margin);
    if (event->type() == QEvent::Paint && watched == overlay_) paintBoxes();
    return false;
}

Pixel Insets::pixelIn(std::size_t inset, const QMouseEvent& event) const {
    const QPointF place = (event.position() - placeOf(inset).topLeft()) * devicePixelRatio();
    return {place.x(), place.y()};
}

void Insets::mousePressEvent(QMouseEvent* event) {
    const std::size_t inset =
        std::min<std::size_t>(event->position().y() * views.size() / height(), views.size() - 1);
    if (boxes_.grip(projectionOf(cameraOf(inset, insetSize * devicePixelRatio())), pixelIn(inset, *event))) {
        dragIn_ = inset;
    } else {
        session_.moveCamera(cameraOf(inset, {session_.camera().width, session_.camera().height}));
    }
}

void Insets::mouseMoveEvent(QMouseEvent* event) {
    if (dragIn_) boxes_.drag(pixelIn(*dragIn_, *event));
}

void Insets::mouseReleaseEvent(QMouseEvent*) {
    if (!std::exchange(dragIn_, std::nullopt)) return;
    boxes_.release();
    redraw();
}

void Insets::paintBoxes() {
    QPainter painter(overlay_);
    const auto box = boxes_.inHand();
    for (std::size_t inset = 0; inset < views.size(); ++inset) {
        painter.resetTransform();
        painter.setClipRect(placeOf(inset));
        const QString name = box_ ? views[inset].nameOnBox : views[inset].name;
        const QRect plate(placeOf(inset).topLeft(), fontMetrics().size(0, name) + QSize(10, 4));
        painter.fillRect(plate, theme::panel);
        painter.setPen(theme::text);
        painter.drawText(plate, Qt::AlignCenter, name);
        if (!box || !box_) continue;
        painter.translate(placeOf(inset).topLeft());
        painter.scale(1 / devicePixelRatio(), 1 / devicePixelRatio());
        painter.setRenderHint(QPainter::Antialiasing);
        boxes_.paint(painter, projectionOf(cameraOf(inset, insetSize * devicePixelRatio())), {*box}, true);
    }
}

void Insets::followState() {
    const SessionState& state = session_.state();
    const Subject subject{state.showInsets ? state.object() : std::nullopt, state.scans.window()};
    if (std::exchange(subject_, subject) != subject) {
        findBounds();
    } else {
        redraw();
    }
}

void Insets::findBounds() {
    if (!subject_.object) {
        query_.drop();
        bounds_ = {};
        redraw();
        return;
    }
    query_.run([this, subject = subject_, project = session_.project()](Progress& progress) {
        return [this, bounds = boundsOf(*project, matchOf(*subject.object), subject.window, progress)] {
            bounds_ = bounds;
            redraw();
        };
    });
}

Camera Insets::cameraOf(std::size_t inset, const QSize& pixels) const {
    const Camera camera{.width = pixels.width(),
                        .height = pixels.height(),
                        .orthographic = true,
                        .vertical = session_.camera().vertical,
                        .heightScale = session_.camera().heightScale};
    if (box_)
        return cameraOn(camera, box_->box.pose, withSurroundings(box_->box.inside()), views[inset].view);
    return fit(lookFrom(camera, views[inset].view), std::array{withSurroundings(bounds_)});
}

void Insets::redraw() {
    overlay_->update();
    if (dragIn_) return;
    box_ = subject_.object ? boxes_.inHand() : std::nullopt;
    if (bounds_.empty() && !box_) {
        hide();
        return;
    }
    while (viewports_.size() < views.size()) {
        auto* viewport = new Viewport(session_.project(), Backend::Cpu, this);
        viewport->setGeometry(placeOf(viewports_.size()));
        viewport->lower();
        viewports_.push_back(viewport);
    }
    View view = session_.view();
    view.props = {.imageColours = view.props.imageColours};
    view.play.clip = box_ ? Cuboid{box_->box.pose, withSurroundings(box_->box.inside()).size()}.bounds()
                          : withSurroundings(bounds_);
    // Wide points would seem to stick out of a box that holds them.
    if (box_) view.display.solid = false;
    if (box_ && isDrive(session_)) view.play.window = {box_->scan, box_->scan};
    for (std::size_t inset = 0; inset < views.size(); ++inset) {
        view.camera = cameraOf(inset, insetSize * devicePixelRatio());
        viewports_[inset]->draw(view);
    }
    show();
}

}  // namespace stipple::ui
