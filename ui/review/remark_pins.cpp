#include "ui/review/remark_pins.h"

#include "ui/kit/theme.h"
#include "ui/panels/panels.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

/// In logical pixels.
constexpr int stem = 26, head = 5, widestText = 240, padding = 5;
/// More would hide the cloud. The rest keep their pins.
constexpr std::size_t mostPlates = 8;
constexpr QColor pinColour(0xff, 0xb8, 0x4d);

/// Unless it would cover one of `plates`, which it joins.
void paintText(QPainter& painter, const QPoint& top, const Remark& remark, std::vector<QRect>& plates) {
    const QFontMetrics metrics = painter.fontMetrics();
    const auto line = [&](const QString& text) {
        return metrics.elidedText(text.left(widestText).simplified(), Qt::ElideRight, widestText);
    };
    const QString text = line(QString::fromStdString(remark.text)), byline = line(bylineOf(remark));
    const QRect inside(top + QPoint(2 * head + padding, -metrics.height() / 2),
                       QSize(std::max(metrics.horizontalAdvance(text), metrics.horizontalAdvance(byline)) + 1,
                             metrics.height() * (byline.isEmpty() ? 1 : 2)));
    const QRect plate = inside.adjusted(-padding, -padding / 2, padding, padding / 2);
    if (std::ranges::any_of(plates, [&](const QRect& other) { return other.intersects(plate); })) return;
    plates.push_back(plate);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(0x18, 0x1a, 0x1f, 215));
    painter.drawRoundedRect(plate, 4, 4);
    painter.setPen(theme::text);
    painter.drawText(inside, Qt::AlignTop, text);
    painter.setPen(theme::quietText);
    painter.drawText(inside, Qt::AlignBottom, byline);
}

void paintPins(QPainter& painter, const Session& session, const Projection& projection) {
    const Workspace& workspace = session.state().workspace;
    const double ratio = workspace.display.pixelRatio;
    const auto remarks = session.project()->remarks();
    std::multimap<double, const Remark*> nearestFirst;
    for (const Remark& remark : *remarks) {
        const double depth = projection.depth.at(remark.position);
        if (!remark.resolved && workspace.play.window.contains(remark.scan) && depth > 0 &&
            projection.onScreen(projection.pixelOf(remark.position)))
            nearestFirst.emplace(depth, &remark);
    }
    painter.save();
    painter.scale(ratio, ratio);
    std::vector<QRect> plates;
    for (const auto& [depth, remark] : nearestFirst) {
        const QPoint tip = (toPoint(projection.pixelOf(remark->position)) / ratio).toPoint(),
                     top = tip - QPoint(0, stem);
        painter.setPen(QPen(pinColour, 1.5));
        painter.setBrush(pinColour);
        painter.drawLine(tip, top);
        painter.drawEllipse(top, head, head);
        if (plates.size() < mostPlates) paintText(painter, top, *remark, plates);
    }
    painter.restore();
}

}  // namespace

void addRemarkPins(Workbench& workbench) {
    workbench.view().addOverlay(
        [&session = workbench.session()](QPainter& painter, const Projection& projection) {
            paintPins(painter, session, projection);
        });
}

}  // namespace stipple::ui
