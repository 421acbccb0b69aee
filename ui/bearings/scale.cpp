#include "core/view/filter_geometry.h"
#include "core/view/navigation.h"
#include "ui/bearings/bearings.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

// In logical pixels.
constexpr double longestBar = 110;
constexpr double axisLength = 17;
constexpr double axesSide = 60;
constexpr double margin = 9;

constexpr QColor plateColour(32, 35, 41, 235);

void paintAxes(QPainter& painter, const QPointF& centre, const Camera& camera) {
    Camera parallel = camera;
    parallel.orthographic = true;
    parallel.heightScale = 1;
    const Projection projection = projectionOf(parallel);
    painter.setPen(Qt::NoPen);
    painter.setBrush(plateColour);
    painter.drawEllipse(centre, axesSide / 2, axesSide / 2);
    std::vector<QPointF> letters;
    for (int axis = 0; axis < 3; ++axis) {
        const QPointF way = QPointF(projection.x.normal[axis], projection.y.normal[axis]) / projection.scale;
        painter.setPen(QPen(axisColours[axis], 1.6));
        painter.drawLine(centre, centre + way * (axisLength - 3));
        QPointF letter = centre + way * (axisLength + 4);
        if (std::ranges::any_of(
                letters, [&](const QPointF& other) { return (other - letter).manhattanLength() < 10; }))
            letter.rx() -= 9;
        letters.push_back(letter);
        painter.drawText(QRectF(letter - QPointF(8, 9), QSizeF(16, 16)), Qt::AlignCenter,
                         QString(QChar('x' + axis)));
    }
}

void paintBar(QPainter& painter, const QPointF& corner, double metresPerPixel, bool exact) {
    const double metres = roundLength(longestBar * metresPerPixel);
    const double length = metres / metresPerPixel;
    const QString text = (exact ? "" : "≈ ") + lengthText(metres);
    const QSizeF size(std::max<double>(length, painter.fontMetrics().horizontalAdvance(text)) + 16,
                      painter.fontMetrics().height() + 12);
    const QRectF plate(corner - QPointF(size.width(), size.height()), size);
    painter.setPen(Qt::NoPen);
    painter.setBrush(plateColour);
    painter.drawRoundedRect(plate, 5, 5);
    painter.setPen(QPen(theme::text, 1.5));
    const QPointF left(plate.center().x() - length / 2, plate.bottom() - 5);
    const QPointF right = left + QPointF(length, 0);
    painter.drawPolyline(QPolygonF{{left - QPointF(0, 5), left, right, right - QPointF(0, 5)}});
    painter.drawText(plate.adjusted(0, 2, 0, 0), Qt::AlignHCenter | Qt::AlignTop, text);
}

void install(Workbench& workbench) {
    workbench.bindSwitch("display.scale", [](auto& state) -> auto& { return state.showScale; });
    workbench.view().addOverlay([&workbench](QPainter& painter, const Projection&) {
        const Session& session = workbench.session();
        if (!session.state().showScale) return;
        const Camera& camera = session.camera();
        const QWidget& view = workbench.view();
        const QPointF corner(view.width() - margin, view.height() - margin);
        painter.resetTransform();
        paintAxes(painter, corner - QPointF(axesSide, axesSide) / 2, camera);
        paintBar(painter, corner - QPointF(axesSide + 6, 0),
                 heightAtTarget(camera) * session.project()->frame().metresPerUnit / view.height(),
                 camera.orthographic);
    });
}

}  // namespace

Feature scaleFeature() {
    return {{{"View", {{"display.scale", "Show the scale bar and the axes"}}}}, install};
}

}  // namespace stipple::ui
