#pragma once

#include <QTimer>
#include <QWidget>

#include "ui/tools/navigator.h"
#include "ui/tools/tool_box.h"
#include "ui/view/viewport.h"

class QSinglePointEvent;

namespace stipple::ui {

/// The main view: the session's picture, the overlays on it, and the mouse.
class CloudView : public QWidget {
public:
    CloudView(Session& session, Backend backend);

    Viewport& viewport() { return *viewport_; }
    void useBackend(Backend backend);
    ToolBox& tools() { return tools_; }
    /// Where the mouse is, in device pixels, while it is over the view.
    const std::optional<Pixel>& cursorPixel() const { return cursor_; }

    /// Paints over the picture of either back end. The painter works in device pixels; see overlays.h.
    using Overlay = std::function<void(QPainter&, const Projection&)>;
    void addOverlay(Overlay overlay) { overlays_.push_back(std::move(overlay)); }
    /// For a change to an overlay or a caption that no signal of the session tells of.
    void repaintOverlays() { overlay_->update(); }

    bool showsPerformance() const { return showsPerformance_; }
    void showPerformance(bool show);

protected:
    bool event(QEvent* event) override;
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    Pixel pixelOf(const QSinglePointEvent& event) const;
    void layOut();
    void redraw();
    void followState();
    void setCursorPixel(const std::optional<Pixel>& pixel);
    void paintOverlay();
    void paintTexts(QPainter& painter);

    Session& session_;
    ToolBox tools_;
    Navigator navigator_;
    Viewport* viewport_ = nullptr;
    QWidget* overlay_;
    std::vector<Overlay> overlays_;
    View drawn_;
    std::optional<Pixel> cursor_;
    Qt::MouseButton dragButton_ = Qt::NoButton;
    QTimer hoverAtRest_;
    /// While the cursor is in the camera image, its point is ringed here.
    bool showsHovered_ = false;
    bool showsPerformance_ = false;
};

}  // namespace stipple::ui
