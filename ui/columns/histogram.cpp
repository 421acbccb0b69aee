#include "ui/columns/histogram.h"

#include <QMouseEvent>
#include <QPainter>

#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

constexpr double handleRadius = 6;

}  // namespace

Histogram::Histogram(std::function<void(const Interval&)> onChange) : onChange_(std::move(onChange)) {
    setObjectName("histogram");
    setFixedHeight(64);
    setCursor(Qt::SizeHorCursor);
    setToolTip("Drag a handle to move an end of the ramp");
}

void Histogram::display(const ColourScale& scale, const Spread& spread) {
    if (dragging_ ||
        (scale == scale_ && spread.histogram == spread_.histogram && spread.extent == spread_.extent))
        return;
    scale_ = scale;
    spread_ = spread;
    extent_ = spread.size == 0 ? scale.range
                               : Interval{std::min(spread.extent.low, scale.range.low),
                                          std::max(spread.extent.high, scale.range.high)};
    if (extent_.low == extent_.high) extent_ = {extent_.low - 1, extent_.high + 1};
    update();
}

Interval Histogram::openRange() const {
    Interval range = scale_.range;
    if (range.low <= extent_.low) range.low = -infinity;
    if (range.high >= extent_.high) range.high = infinity;
    return range;
}

QRectF Histogram::plot() const {
    return QRectF(rect()).adjusted(handleRadius + 1, 1, -handleRadius - 1, -handleRadius - 1);
}

double Histogram::placeOf(double value) const {
    return plot().left() +
           plot().width() * std::clamp((value - extent_.low) / (extent_.high - extent_.low), 0.0, 1.0);
}

void Histogram::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    const QRectF area = plot();
    painter.fillRect(area, theme::well);
    const double bars = spread_.histogram.size();
    const double tallest = std::max(1U, std::ranges::max(spread_.histogram));
    const auto valueAt = [&](double bar) {
        return std::lerp(spread_.extent.low, spread_.extent.high, bar / bars);
    };
    for (std::size_t bar = 0; bar < spread_.histogram.size(); ++bar) {
        // The root keeps a rare value in sight.
        const double height = area.height() * std::sqrt(spread_.histogram[bar] / tallest);
        const double left = placeOf(valueAt(bar)), right = placeOf(valueAt(bar + 1.0));
        double value = valueAt(bar + 0.5);
        if (scale_.ramp == Ramp::Distinct && !spread_.values.empty())
            value =
                std::ranges::min(spread_.values, {}, [&](double known) { return std::abs(known - value); });
        painter.fillRect(QRectF(left, area.bottom() - height, std::max(right - left, 2.0), height),
                         QColor(scale_.colourOf(value)));
    }
    painter.setRenderHint(QPainter::Antialiasing);
    for (const double value : {scale_.range.low, scale_.range.high}) {
        const QPointF foot(placeOf(value), area.bottom());
        painter.setPen(theme::accent);
        painter.drawLine(QPointF(foot.x(), area.top()), foot);
        painter.setPen(theme::panel);
        painter.setBrush(theme::accent);
        painter.drawEllipse(foot, handleRadius, handleRadius);
    }
}

void Histogram::mousePressEvent(QMouseEvent* event) {
    dragging_ = event->position().x() > (placeOf(scale_.range.low) + placeOf(scale_.range.high)) / 2;
    mouseMoveEvent(event);
}

void Histogram::mouseMoveEvent(QMouseEvent* event) {
    if (!dragging_) return;
    const double share = std::clamp((event->position().x() - plot().left()) / plot().width(), 0.0, 1.0);
    const double value = std::lerp(extent_.low, extent_.high, share);
    Interval& range = scale_.range;
    range = *dragging_ ? Interval{range.low, std::max(value, range.low)}
                       : Interval{std::min(value, range.high), range.high};
    update();
    onChange_(range);
}

void Histogram::mouseReleaseEvent(QMouseEvent*) {
    dragging_.reset();
}

}  // namespace stipple::ui
