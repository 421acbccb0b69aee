#include "ui/tiles/tile_outlines.h"

#include "core/io/paths.h"
#include "core/select/scan_bounds.h"
#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/kit/theme.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

constexpr QColor plateColour(32, 35, 41, 200);

class TileOutlines : public QObject {
public:
    explicit TileOutlines(Workbench& workbench)
        : QObject(&workbench), session_(workbench.session()), view_(workbench.view()) {
        connect(&session_, &Session::projectChanged, this, &TileOutlines::followImport);
        view_.addOverlay(
            [this](QPainter& painter, const Projection& projection) { paint(painter, projection); });
        followImport();
    }

private:
    void followImport() {
        const auto forest = session_.project()->forest();
        if (measuring_ || forest->segments.size() == segments_) return;
        measuring_ = true;
        session_.jobs().run(Lane::Queries, {},
                            [this, forest, project = session_.project(), first = segments_,
                             bounds = bounds_](Progress& progress) mutable {
                                extendScanBounds(*project, *forest, first, bounds, progress);
                                return [this, bounds, segments = forest->segments.size()] {
                                    bounds_ = bounds;
                                    segments_ = segments;
                                    measuring_ = false;
                                    view_.repaintOverlays();
                                    followImport();
                                };
                            });
    }

    /// Round the floor of the box, as far as that is in front of the eye.
    static QList<QLineF> outlineOf(const Box& box, const Vec3& up, const Projection& projection) {
        const int vertical = axisOf(up), floor = up[vertical] > 0 ? 0 : 1 << vertical;
        const int first = 1 << (vertical + 1) % 3, second = 1 << (vertical + 2) % 3;
        const std::array corners{0, first, first | second, second, 0};
        QList<QLineF> edges;
        for (std::size_t i = 1; i < corners.size(); ++i) {
            if (const auto edge = projectLine(projection, box.corner(corners[i - 1] | floor),
                                              box.corner(corners[i] | floor)))
                edges << QLineF(toPoint(edge->from), toPoint(edge->to));
        }
        return edges;
    }

    /// Where there is room for it, in the middle of what shows of the tile.
    void paintName(QPainter& painter, const std::string& name, const QList<QLineF>& edges) const {
        QPolygonF corners;
        for (const QLineF& edge : edges) corners << edge.p1() << edge.p2();
        const QRectF room = painter.worldTransform().mapRect(corners.boundingRect()) & QRectF(view_.rect());
        if (room.height() < 2 * painter.fontMetrics().height()) return;
        const QString text = painter.fontMetrics().elidedText(
            QString::fromStdString(scanStem(name)), Qt::ElideMiddle, static_cast<int>(0.7 * room.width()));
        if (text.size() < std::min<qsizetype>(10, QString::fromStdString(scanStem(name)).size())) return;
        QRectF plate(QPointF(), painter.fontMetrics().size(0, text) + QSizeF(10, 4));
        plate.moveCenter(room.center());
        painter.save();
        painter.resetTransform();
        painter.fillRect(plate, plateColour);
        painter.drawText(plate, Qt::AlignCenter, text);
        painter.restore();
    }

    void paint(QPainter& painter, const Projection& projection) const {
        if (!session_.state().showTrajectory) return;
        const ScanWindow window = session_.state().scans.window();
        const Project& project = *session_.project();
        const Vec3 up = project.frame().up;
        for (const auto& [scan, box] : bounds_) {
            const QList<QLineF> edges = outlineOf(box, up, projection);
            painter.setPen(QPen(window.contains(scan) ? theme::text : theme::quietText, 0));
            painter.drawLines(edges);
            paintName(painter, project.info().scans[scan].name, edges);
        }
    }

    Session& session_;
    CloudView& view_;
    std::map<std::uint32_t, Box> bounds_;
    /// Those that are measured.
    std::size_t segments_ = 0;
    bool measuring_ = false;
};

void install(Workbench& workbench) {
    const bool tiles = workbench.session().project()->info().kind == SourceKind::Tiles;
    // They are to an area what the trajectory is to a drive.
    workbench.bindSwitch("display.tiles", [](auto& state) -> auto& { return state.showTrajectory; });
    workbench.commands().showOnlyIf("display.tiles", [tiles] { return tiles; });
    if (tiles) new TileOutlines(workbench);
}

}  // namespace

Feature tileOutlinesFeature() {
    return {{{"View", {{"display.tiles", "Show the tiles' outlines and names"}}}}, install};
}

}  // namespace stipple::ui
