#include "ui/view/overlays.h"

#include "core/platform/system.h"
#include "core/view/box_handles.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"
#include "ui/session/cameras.h"
#include "ui/session/import_run.h"
#include "ui/session/pointer.h"
#include "ui/tools/filter_tools.h"

namespace stipple::ui {
namespace {

constexpr QColor shadow(0, 0, 0, 170);
constexpr QColor trajectoryColour(0x2e, 0xf2, 0xc8);

double ratioOf(const QPainter& painter) {
    return painter.device()->devicePixelRatio();
}

/// Hairlines side by side: Qt strokes a wider pen far too slowly for a whole drive in every frame.
void paintLines(QPainter& painter, const std::vector<ScreenLine>& lines, const QColor& colour, int width) {
    QList<QLineF> strokes;
    for (const ScreenLine& line : lines) {
        const QLineF stroke(toPoint(line.from), toPoint(line.to));
        const QPointF aside = std::abs(stroke.dx()) > std::abs(stroke.dy()) ? QPointF(0, 1) : QPointF(1, 0);
        for (int lane = 0; lane < width; ++lane)
            strokes << stroke.translated(aside * (lane - (width - 1) / 2.0));
    }
    painter.setPen(QPen(colour, 0));
    painter.drawLines(strokes);
}

QPolygonF toPolygon(const std::vector<Pixel>& pixels) {
    QPolygonF polygon;
    for (const Pixel& pixel : pixels) polygon << toPoint(pixel);
    return polygon;
}

QColor strokeColour(const Session& session) {
    if (!session.state().tool.drawsLabels()) return theme::accent;
    const LabelRule rule = session.state().strokeRule();
    if (rule.mode == Mode::Delete) return theme::warning;
    return session.shownSchema().describe(classOf(rule.target)).colour;
}

QColor wash(QColor colour) {
    colour.setAlpha(50);
    return colour;
}

}  // namespace

void paintTrajectory(QPainter& painter, const Session& session, const Projection& projection) {
    const std::span<const Scan> scans = session.project()->info().scans;
    if (scans.size() < 2 || !session.project()->info().posed) return;
    const int ratio = std::lround(ratioOf(painter));
    const double shortest = 5.0 * ratio;
    paintLines(painter, projectTrajectory(scans, projection, shortest), trajectoryColour, 2 * ratio);

    const ScanCursor& cursor = session.state().scans;
    if (cursor.scope() == ScanScope::Drive) return;
    const ScanWindow window = cursor.window();
    const auto inWindow = scans.subspan(window.first, window.last - window.first + 1);
    paintLines(painter, projectTrajectory(inWindow, projection, shortest), theme::accent, 4 * ratio);
    const Vec3 sensor = scans[cursor.current()].pose.origin();
    if (projection.depth.at(sensor) > 0)
        paintRing(painter, projection.pixelOf(sensor), 5 * ratio, theme::accent);
}

void paintEdges(QPainter& painter, const std::vector<ScreenLine>& lines, const QColor& colour, int width) {
    paintLines(painter, lines, colour, std::lround(width * ratioOf(painter)));
}

void paintHandle(QPainter& painter, const Pixel& centre, double radius, const QColor& colour) {
    painter.setPen(QPen(shadow, 2 * ratioOf(painter)));
    painter.setBrush(colour);
    painter.drawEllipse(toPoint(centre), radius * ratioOf(painter), radius * ratioOf(painter));
}

void paintClip(QPainter& painter, const Session& session, const Projection& projection) {
    const Box box = drawnClip(session);
    if (box.empty()) return;
    paintEdges(painter, projectEdges(box, {}, projection), theme::accent);
    if (session.state().tool != clipTool) return;
    for (const BoxFace& face : boxFaces) {
        if (const auto handle = handleOf(box, face, projection))
            paintHandle(painter, *handle, 7, axisColours[face.axis]);
    }
}

void paintFrustum(QPainter& painter, const Session& session, const Projection& projection) {
    const auto& image = session.cameras().image();
    if (!image) return;

    const double length = 3 / session.project()->frame().metresPerUnit;
    const Camera& camera = image->shot.camera;
    const auto corner = [&, lens = projectionOf(camera)](int number) {
        return lens.unproject(
            {number / 2 % 2 == 1 ? camera.width : 0.0, (number + 1) / 2 % 2 == 1 ? camera.height : 0.0},
            length);
    };
    std::vector<ScreenLine> edges;
    for (int number = 0; number < 4; ++number) {
        for (const Vec3& other : {corner(number + 1), camera.eye}) {
            if (other == session.camera().eye) continue;
            if (const auto edge = projectLine(projection, corner(number), other)) edges.push_back(*edge);
        }
    }
    paintLines(painter, edges, Qt::white, std::lround(ratioOf(painter)));
}

void paintOutline(QPainter& painter, const Outline& outline, const QColor& colour) {
    const QPolygonF polygon = toPolygon(outline.vertices);
    const double ratio = ratioOf(painter);
    painter.setBrush(wash(colour));
    painter.setPen(QPen(shadow, 3.5 * ratio));
    painter.drawPolygon(polygon, Qt::WindingFill);
    painter.setBrush(Qt::NoBrush);
    painter.setPen(QPen(colour.lighter(130), 1.5 * ratio));
    painter.drawPolygon(polygon);
    if (outline.tool != Outline::Tool::Polygon) return;
    for (const Pixel& corner : outline.vertices) paintRing(painter, corner, 3 * ratio, Qt::white);
}

void paintTool(QPainter& painter, const Session& session, const std::optional<Shape>& shape,
               const std::optional<Pixel>& cursor) {
    const QColor colour = strokeColour(session);
    if (const auto* outline = shape ? std::get_if<Outline>(&*shape) : nullptr)
        paintOutline(painter, *outline, colour);
    if (const auto* brush = shape ? std::get_if<Brush>(&*shape) : nullptr) {
        painter.setPen(QPen(wash(colour), 2 * brush->radius, Qt::SolidLine, Qt::RoundCap, Qt::RoundJoin));
        painter.drawPolyline(toPolygon(brush->path));
    }
    if (session.state().tool == brushTool && cursor)
        paintRing(painter, *cursor, session.state().brushRadius * ratioOf(painter), colour);
}

void paintHovered(QPainter& painter, const Session& session, const Projection& projection) {
    if (const auto& hit = session.pointer().hovered(); hit && projection.depth.at(hit->position) > 0)
        paintRing(painter, projection.pixelOf(hit->position), 7 * ratioOf(painter), Qt::white);
}

void paintRing(QPainter& painter, const Pixel& centre, double radius, const QColor& colour) {
    painter.setBrush(Qt::NoBrush);
    for (const QPen& pen : {QPen(shadow, 3.5 * ratioOf(painter)), QPen(colour, 1.5 * ratioOf(painter))}) {
        painter.setPen(pen);
        painter.drawEllipse(toPoint(centre), radius, radius);
    }
}

void paintPlate(QPainter& painter, const QRect& area, Qt::Alignment corner, const QString& text) {
    if (text.isEmpty()) return;
    const QRect letters = painter.fontMetrics().boundingRect(area.adjusted(18, 14, -18, -14),
                                                             corner.toInt() | Qt::TextWordWrap, text);
    const QRect plate = letters.adjusted(-9, -5, 9, 5);
    painter.setPen(Qt::NoPen);
    painter.setBrush(QColor(32, 35, 41, 235));
    painter.drawRoundedRect(plate, 5, 5);
    painter.setPen(theme::text);
    painter.drawText(letters.adjusted(0, 0, 1, 0), Qt::TextWordWrap, text);
}

void paintCount(QPainter& painter, const QPointF& cursor, std::uint64_t points) {
    paintPlate(painter, QRect(cursor.toPoint() + QPoint(6, 6), painter.window().size()),
               Qt::AlignLeft | Qt::AlignTop, countText(points, "point"));
}

QString scopeText(const Session& session) {
    const Project& project = *session.project();
    const std::size_t scans = project.info().scans.size();
    const std::uint32_t indexed = project.forest()->indexedScans;
    if (scans == 1) return indexed == 1 ? "" : "Not imported yet";
    QString text = "Edits touch " + windowText(session.state().workspace.play.window, scans);
    if (!isDrive(session)) text.replace("scan", "tile");
    if (!project.info().posed) text.prepend("No poses, so the scans are not aligned. ");
    if (indexed == scans) return text;
    return text + QString(", as far as imported: %1 of %2").arg(indexed).arg(scans) +
           (session.importRun().running() ? "" : ". File > Resume import adds the rest");
}

QString performanceText(const Viewport& viewport) {
    return QString("%1 back end\n%2 ms a frame\n%3 points drawn\n%4 MB of memory")
        .arg(viewport.backend() == Backend::Cpu ? "CPU" : "GPU")
        .arg(viewport.frameMs(), 0, 'f', 1)
        .arg(shortCount(viewport.frame() ? viewport.frame()->plan.points : 0))
        .arg(residentBytes() >> 20);
}

}  // namespace stipple::ui
