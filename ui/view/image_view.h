#pragma once

#include <QWidget>

#include "core/raster/image_points.h"
#include "ui/session/cameras.h"
#include "ui/tools/tool_box.h"

class QSinglePointEvent;

namespace stipple::ui {

/// The camera image with its scan's points on it. The tools work here as in the main view.
class ImageView : public QWidget {
    Q_OBJECT

public:
    ImageView(Session& session, ToolBox& tools);

    QSize sizeHint() const override;
    /// The camera of the part of the image that is on the screen, and where that lies in the widget. Both are
    /// in device pixels, and need an image.
    Camera camera() const;
    QPoint offset() const;

    /// Paints over the image, as CloudView::addOverlay() does over the cloud.
    using Overlay = std::function<void(QPainter&, const Projection&)>;
    void addOverlay(Overlay overlay) { overlays_.push_back(std::move(overlay)); }

protected:
    bool event(QEvent* event) override;
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    double scale() const;
    /// In the image's own pixels.
    QRectF shownPart() const;
    Pixel pixelOf(const QSinglePointEvent& event) const;
    void lookAt(const QPointF& middle, double zoom);
    void followState();
    void findPoints();
    void compose();

    Session& session_;
    ToolBox& tools_;
    LatestQuery query_;
    View asked_;
    std::vector<Overlay> overlays_;
    /// An image is shown only together with its points.
    std::shared_ptr<const Cameras::Image> image_;
    std::vector<SeenPoint> points_;
    /// The shown part with its points. Null when it is stale.
    QImage composed_;
    double zoom_ = 1;
    QPointF middle_;
    std::optional<Pixel> cursor_;
    /// While the image is dragged: where the cursor last was, and whether it has left its start.
    std::optional<QPointF> grip_;
    bool dragged_ = false;
};

}  // namespace stipple::ui
