#include "ui/kit/range_control.h"

#include <QBoxLayout>
#include <QDoubleSpinBox>
#include <QLabel>
#include <QMouseEvent>
#include <QPainter>

#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/kit/widgets.h"

namespace stipple::ui {
namespace {

constexpr int sliderHeight = 20;
constexpr double handleRadius = 6;

}  // namespace

RangeControl::RangeControl(const QString& name, std::function<void(const Interval&)> onChange)
    : onChange_(std::move(onChange)) {
    setObjectName(name);
    auto* layout = new QHBoxLayout(this);
    layout->setContentsMargins(0, 0, 0, sliderHeight);
    layout->addWidget(plainLabel(name), 1);
    for (const bool high : {false, true}) {
        auto* field = fields_[high] = new QDoubleSpinBox;
        prepareSpinBox(*field, name + (high ? " high" : " low"));
        field->setFixedWidth(96);
        connect(field, &QDoubleSpinBox::valueChanged, this,
                [this, high](double value) { setLimit(high, value); });
        layout->addWidget(field);
    }
}

void RangeControl::display(const Interval& extent, const Interval& limits) {
    // The fields show about four figures of the extent, whose ends are rounded outward to them.
    const int figures = static_cast<int>(std::ceil(std::log10(std::max(extent.high - extent.low, 1e-3))));
    const int decimals = std::max(2, 3 - figures);
    const double unit = std::pow(10, -decimals);
    const Interval rounded{std::floor(extent.low / unit) * unit, std::ceil(extent.high / unit) * unit};
    if (rounded == extent_ && limits == limits_) return;
    extent_ = rounded;
    limits_ = limits;
    for (const bool high : {false, true}) {
        const QSignalBlocker quiet(fields_[high]);
        fields_[high]->setDecimals(decimals);
        fields_[high]->setSingleStep(10 * unit);
        fields_[high]->setRange(extent_.low, extent_.high);
        fields_[high]->setValue(std::clamp(high ? limits.high : limits.low, extent_.low, extent_.high));
    }
    update();
}

void RangeControl::setLimit(bool high, double value) {
    Interval limits = limits_;
    if (high) {
        limits.high = value >= fields_[high]->maximum() ? infinity : std::max(value, limits.low);
    } else {
        limits.low = value <= fields_[high]->minimum() ? -infinity : std::min(value, limits.high);
    }
    onChange_(limits);
}

QRectF RangeControl::track() const {
    return {handleRadius + 1, height() - sliderHeight / 2.0 - 1.5, width() - 2 * handleRadius - 2, 3};
}

double RangeControl::placeOfValue(double value) const {
    const double share = (value - extent_.low) / std::max(extent_.high - extent_.low, 1e-12);
    return track().left() + track().width() * std::clamp(share, 0.0, 1.0);
}

void RangeControl::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    const bool on = std::isfinite(limits_.low) || std::isfinite(limits_.high);
    QRectF kept = track();
    kept.setLeft(placeOfValue(limits_.low));
    kept.setRight(placeOfValue(limits_.high));
    painter.fillRect(track(), theme::line);
    if (on) painter.fillRect(kept, theme::accent);
    painter.setPen(Qt::NoPen);
    painter.setBrush(on ? theme::text : theme::quietText);
    for (const double x : {kept.left(), kept.right()}) {
        painter.drawEllipse(QPointF(x, kept.center().y()), handleRadius, handleRadius);
    }
}

void RangeControl::mousePressEvent(QMouseEvent* event) {
    if (event->position().y() < height() - sliderHeight) {
        event->ignore();
        return;
    }
    draggingHigh_ = event->position().x() > (placeOfValue(limits_.low) + placeOfValue(limits_.high)) / 2;
    mouseMoveEvent(event);
}

void RangeControl::mouseMoveEvent(QMouseEvent* event) {
    const double share = (event->position().x() - track().left()) / track().width();
    fields_[draggingHigh_]->setValue(std::lerp(extent_.low, extent_.high, share));
}

}  // namespace stipple::ui
