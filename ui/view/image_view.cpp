#include "ui/view/image_view.h"

#include <QMouseEvent>
#include <QScreen>

#include "core/cameras/calibration.h"
#include "ui/kit/feel.h"
#include "ui/kit/theme.h"
#include "ui/session/pointer.h"
#include "ui/view/overlays.h"

namespace stipple::ui {
namespace {

constexpr double largestZoom = 40;

}  // namespace

ImageView::ImageView(Session& session, ToolBox& tools)
    : session_(session), tools_(tools), query_(session.jobs()) {
    setObjectName("image");
    setMouseTracking(true);
    setContextMenuPolicy(Qt::PreventContextMenu);
    setMinimumSize(200, 100);
    connect(&session.cameras(), &Cameras::changed, this, &ImageView::findPoints);
    connect(&session, &Session::cloudChanged, this, &ImageView::findPoints);
    connect(&session, &Session::stateChanged, this, &ImageView::followState);
    connect(&session, &Session::hoverChanged, this, qOverload<>(&QWidget::update));
    connect(&tools.selector(), &Selector::changed, this, qOverload<>(&QWidget::update));
    connect(&tools, &ToolBox::shapeChanged, this, qOverload<>(&QWidget::update));
    findPoints();
}

QSize ImageView::sizeHint() const {
    return {600, screen()->availableSize().height() / 4};
}

void ImageView::followState() {
    setCursor(session_.state().tool.worksInImage() ? Qt::CrossCursor : Qt::ArrowCursor);
    const View view = session_.view();
    if (view.play != asked_.play || view.display != asked_.display || view.marks != asked_.marks)
        findPoints();
    composed_ = {};
    update();
}

void ImageView::findPoints() {
    asked_ = session_.view();
    const auto show = [this](const std::shared_ptr<const Cameras::Image>& image,
                             std::vector<SeenPoint> points) {
        image_ = image;
        points_ = std::move(points);
        composed_ = {};
        if (!image && tools_.drawsInImage()) tools_.cancel();
        update();
    };
    const auto& image = session_.cameras().image();
    if (!image) {
        query_.drop();
        show(nullptr, {});
        return;
    }
    query_.run([show, image, view = asked_, scan = session_.cameras().scanOnImage(),
                project = session_.project()](Progress& progress) mutable {
        view.camera = image->shot.camera;
        // Earlier and later scans would smear whatever moves across the image.
        view.play.window = {scan, scan};
        return [show, image, points = seenPoints(*project, view, progress)] { show(image, points); };
    });
}

double ImageView::scale() const {
    const QSizeF room = QSizeF(size()) * devicePixelRatio();
    return zoom_ * std::min(room.width() / image_->picture.width(), room.height() / image_->picture.height());
}

QRectF ImageView::shownPart() const {
    const QSizeF whole = image_->picture.size();
    const QSizeF part = (QSizeF(size()) * devicePixelRatio() / scale()).boundedTo(whole);
    return {QPointF(std::clamp(middle_.x() - part.width() / 2, 0.0, whole.width() - part.width()),
                    std::clamp(middle_.y() - part.height() / 2, 0.0, whole.height() - part.height())),
            part};
}

Camera ImageView::camera() const {
    const QRectF part = shownPart();
    const QSize pixels = (part.size() * scale()).toSize().expandedTo({1, 1});
    return cropped(image_->shot.camera, {part.left(), part.top()}, scale(), pixels.width(), pixels.height());
}

QPoint ImageView::offset() const {
    const QSizeF spare = QSizeF(size()) * devicePixelRatio() - shownPart().size() * scale();
    return QPointF(spare.width() / 2, spare.height() / 2).toPoint();
}

Pixel ImageView::pixelOf(const QSinglePointEvent& event) const {
    const QPointF position = event.position() * devicePixelRatio() - offset();
    return {position.x(), position.y()};
}

void ImageView::lookAt(const QPointF& middle, double zoom) {
    middle_ = middle;
    zoom_ = zoom;
    composed_ = {};
    update();
}

void ImageView::compose() {
    const Camera shown = camera();
    const QRectF part = shownPart();
    const double zoom = scale();
    composed_ = QImage(shown.width, shown.height, QImage::Format_RGB32);
    QPainter painter(&composed_);
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(composed_.rect(), image_->picture, part);
    if (!session_.state().pointsOnImage) return;
    // Dots shrink with the image, or they would cover it.
    const double growth = std::min(0.8 * std::sqrt(zoom * devicePixelRatio()), 2 * devicePixelRatio());
    const int side = std::max(1, qRound(growth * session_.state().workspace.display.pointSize));
    for (const SeenPoint& point : points_) {
        const QPointF corner = (toPoint(point.pixel) - part.topLeft()) * zoom - QPointF(side, side) / 2;
        painter.fillRect(QRect(corner.toPoint(), QSize(side, side)), QColor(point.colour));
    }
}

void ImageView::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.fillRect(rect(), QColor(backgroundColour));
    if (!image_) {
        painter.setPen(theme::quietText);
        painter.drawText(rect(), Qt::AlignCenter | Qt::TextWordWrap, session_.cameras().absence());
        return;
    }
    if (composed_.isNull()) compose();
    const double ratio = devicePixelRatio();
    painter.scale(1 / ratio, 1 / ratio);
    painter.translate(offset());
    painter.drawImage(QPoint(), composed_);
    painter.setRenderHint(QPainter::Antialiasing);
    for (const Overlay& overlay : overlays_) overlay(painter, projectionOf(camera()));
    paintTool(painter, session_, tools_.drawsInImage() ? tools_.shape() : std::nullopt, cursor_);
    paintHovered(painter, session_, projectionOf(camera()));
    painter.resetTransform();
    if (const auto points = tools_.selector().previewedPoints(); points && cursor_)
        paintCount(painter, (toPoint(*cursor_) + offset()) / ratio, *points);
}

bool ImageView::event(QEvent* event) {
    if (event->type() == QEvent::Resize) composed_ = {};
    if (event->type() == QEvent::Leave) {
        cursor_.reset();
        session_.pointer().hover(std::nullopt);
    }
    return QWidget::event(event);
}

void ImageView::mousePressEvent(QMouseEvent* event) {
    if (!image_) return;
    if (event->button() == Qt::LeftButton && session_.state().tool.worksInImage()) {
        tools_.press(pixelOf(*event), event->modifiers(), camera());
    } else {
        grip_ = event->position();
        dragged_ = false;
    }
}

void ImageView::mouseMoveEvent(QMouseEvent* event) {
    if (!image_) return;
    cursor_ = pixelOf(*event);
    if (!grip_) {
        session_.pointer().hover(cursor_, camera());
        tools_.move(*cursor_, camera());
        update();
        return;
    }
    const QPointF shift = event->position() - *grip_;
    dragged_ = dragged_ || shift.manhattanLength() > clickSlack;
    if (!dragged_) return;
    grip_ = event->position();
    lookAt(shownPart().center() - shift * devicePixelRatio() / scale(), zoom_);
}

void ImageView::mouseReleaseEvent(QMouseEvent* event) {
    const bool gripped = std::exchange(grip_, std::nullopt).has_value();
    if (!image_ || event->button() != Qt::LeftButton) return;
    if (tools_.drawsInImage()) {
        tools_.move(pixelOf(*event), camera());
        tools_.release();
    } else if (gripped && !dragged_) {
        session_.pointer().selectAt(pixelOf(*event), camera());
    }
}

void ImageView::wheelEvent(QWheelEvent* event) {
    if (!image_ || tools_.turnWheel(*event)) return;
    const QPointF anchor = shownPart().topLeft() + toPoint(pixelOf(*event)) / scale();
    const double zoom =
        std::clamp(zoom_ * std::pow(zoomPerNotch, event->angleDelta().y() / 120.0), 1.0, largestZoom);
    lookAt(anchor + (shownPart().center() - anchor) * (zoom_ / zoom), zoom);
}

}  // namespace stipple::ui
