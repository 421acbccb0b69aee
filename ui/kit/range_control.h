#pragma once

#include <QWidget>
#include <functional>

#include "core/model/play.h"

class QDoubleSpinBox;

namespace stipple::ui {

/// A low and a high limit, as two fields and a slider with two handles. A limit at the end of the extent is
/// off, and is reported as infinite.
class RangeControl : public QWidget {
public:
    RangeControl(const QString& name, std::function<void(const Interval&)> onChange);

    void display(const Interval& extent, const Interval& limits);

protected:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;

private:
    QRectF track() const;
    double placeOfValue(double value) const;
    void setLimit(bool high, double value);

    std::function<void(const Interval&)> onChange_;
    std::array<QDoubleSpinBox*, 2> fields_{};
    Interval extent_{0, 0};
    Interval limits_;
    bool draggingHigh_ = false;
};

}  // namespace stipple::ui
