#pragma once

#include <QWidget>

#include "ui/session/session.h"
#include "ui/view/viewport.h"

namespace stipple::ui {

/// The cross-section's place and width, seen from above, in a corner of the main view. A click moves the
/// section there, and the wheel changes its width.
class SectionPlan : public QWidget {
public:
    SectionPlan(Session& session, QWidget& mainView);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

private:
    Camera camera() const;
    void redraw(bool pointsChanged);
    void paintSection();

    Session& session_;
    /// Made when it is first shown, since it has threads of its own.
    Viewport* viewport_ = nullptr;
    QWidget* overlay_;
    View drawn_;
};

}  // namespace stipple::ui
