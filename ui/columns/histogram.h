#pragma once

#include <QWidget>
#include <functional>

#include "core/colouring/base_colours.h"

namespace stipple::ui {

/// How a column's values are spread, in their colours, with a handle at each end of the ramp.
class Histogram : public QWidget {
public:
    explicit Histogram(std::function<void(const Interval&)> onChange);

    void display(const ColourScale& scale, const Spread& spread);
    /// The range, left open at an end whose handle stands at the edge.
    Interval openRange() const;

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;

private:
    QRectF plot() const;
    double placeOf(double value) const;

    std::function<void(const Interval&)> onChange_;
    ColourScale scale_;
    Spread spread_;
    /// The values across the plot.
    Interval extent_{0, 1};
    /// While a handle is held: whether it is the high one.
    std::optional<bool> dragging_;
};

}  // namespace stipple::ui
