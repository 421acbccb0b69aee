#pragma once

#include <QWidget>

#include "ui/boxes/boxes.h"
#include "ui/view/viewport.h"

namespace stipple::ui {

/// Three views round the selected object, down the right edge of the main view. If it has a box, they are
/// square to that and show its scan, and the box can be dragged there. Any other click gives the main view
/// the inset's camera.
class Insets : public QWidget {
public:
    Insets(Session& session, Boxes& boxes, QWidget& mainView);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    struct Subject {
        std::optional<Label> object;
        ScanWindow window;

        bool operator==(const Subject&) const = default;
    };

    void followState();
    void findBounds();
    void redraw();
    void paintBoxes();
    Pixel pixelIn(std::size_t inset, const QMouseEvent& event) const;
    Camera cameraOf(std::size_t inset, const QSize& pixels) const;

    Session& session_;
    Boxes& boxes_;
    QWidget* overlay_;
    LatestQuery query_;
    Subject subject_;
    Box bounds_;
    /// What the cameras are square to. They stand still during a drag.
    std::optional<ShownBox> box_;
    std::optional<std::size_t> dragIn_;
    /// Made when they are first shown, since each has threads of its own.
    std::vector<Viewport*> viewports_;
};

}  // namespace stipple::ui
