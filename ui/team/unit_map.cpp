#include "ui/team/unit_map.h"

#include <QMouseEvent>
#include <QPainter>
#include <QToolTip>

#include "core/view/upright.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"
#include "ui/session/session.h"
#include "ui/team/work_units.h"

namespace stipple::ui {
namespace {

constexpr double border = 14, roadWidth = 13;
constexpr int mostPointsOfAPath = 40;

/// Fits `all` into `room`, with its proportions. North is up, unless it is far longer that way.
QTransform fitting(const QRectF& all, const QRectF& room) {
    QTransform turn = QTransform::fromScale(1, -1);
    if (all.height() > 2 * all.width()) turn *= QTransform().rotate(90);
    const QRectF turned = turn.mapRect(all);
    const double scale = std::min(room.width() / std::max(turned.width(), 1e-9),
                                  room.height() / std::max(turned.height(), 1e-9));
    return turn * QTransform::fromTranslate(-turned.center().x(), -turned.center().y()) *
           QTransform::fromScale(scale, scale) *
           QTransform::fromTranslate(room.center().x(), room.center().y());
}

/// The first `share` of a line, as a band.
QPainterPath bandAlong(const QPolygonF& line, double share) {
    QPainterPath whole, part;
    whole.addPolygon(line);
    if (share <= 0) return part;
    part.moveTo(line.front());
    for (int step = 1; step <= mostPointsOfAPath; ++step)
        part.lineTo(whole.pointAtPercent(share * step / mostPointsOfAPath));
    QPainterPathStroker stroker;
    stroker.setWidth(roadWidth);
    stroker.setCapStyle(Qt::FlatCap);
    stroker.setJoinStyle(Qt::RoundJoin);
    return stroker.createStroke(part).simplified();
}

}  // namespace

QColor colourOf(UnitState state) {
    constexpr std::array colours{QColor(0x8a, 0x92, 0xa0), QColor(0xf2, 0xc1, 0x4e), theme::accent,
                                 theme::warning, QColor(0x5f, 0xd0, 0x8b)};
    return colours.at(static_cast<std::size_t>(state));
}

QString stateText(UnitState state) {
    return QString(nameOf(state)).replace('-', ' ');
}

UnitMap::UnitMap(const Session& session, WorkUnits& units) : session_(session), units_(units) {
    setObjectName("unitMap");
    setFixedHeight(150);
    setCursor(Qt::PointingHandCursor);
    connect(&units, &WorkUnits::changed, this, qOverload<>(&QWidget::update));
}

std::vector<UnitMap::Figure> UnitMap::figures() const {
    const std::vector<WorkUnit>& units = units_.board().units;
    const std::vector<Scan>& scans = session_.project()->info().scans;
    const int up = axisOf(session_.project()->frame().up);
    const auto fromAbove = [up](const Vec3& place) {
        return QPointF(place[up == 0 ? 1 : 0], place[up == 2 ? 1 : 2]);
    };
    const QRectF room = QRectF(rect()).adjusted(border, border, -border, -border);
    const bool moves = std::ranges::any_of(
        scans, [&](const Scan& scan) { return (scan.pose.origin() - scans[0].pose.origin()).norm() > 1; });
    const bool alongPath = !units.empty() && !units[0].tile && isDrive(session_) && moves;
    const int columns = static_cast<int>(
        std::ceil(std::sqrt(static_cast<double>(units.size()) * room.width() / room.height())));

    std::vector<QPolygonF> outlines;
    QPolygonF all;
    for (const WorkUnit& unit : units) {
        const auto [row, column] = std::div(static_cast<int>(outlines.size()), columns);
        QPolygonF& outline = outlines.emplace_back();
        if (alongPath) {
            const std::uint64_t first = unit.scans.first,
                                last = std::min<std::size_t>(unit.scans.last + 1, scans.size() - 1);
            for (int step = 0; step <= mostPointsOfAPath; ++step)
                outline << fromAbove(scans[first + (last - first) * step / mostPointsOfAPath].pose.origin());
        } else {
            outline = unit.tile ? QRectF(fromAbove(unit.tile->min), fromAbove(unit.tile->max))
                                : QRectF(column, -row, 1, 1);
        }
        all << outline;
    }
    const QTransform toWidget = fitting(all.boundingRect(), room);
    std::vector<Figure> figures;
    for (const QPolygonF& outline : outlines) {
        const double share = units_.shares().at(figures.size());
        const QPolygonF line = toWidget.map(outline);
        Figure& figure = figures.emplace_back(
            Figure{.middle = alongPath ? line[line.size() / 2] : line.boundingRect().center()});
        QRectF cell = line.boundingRect();
        if (alongPath && cell.width() + cell.height() > 2) {
            figure.whole = bandAlong(line, 1);
            figure.labelled = bandAlong(line, share);
            continue;
        }
        // A sensor that stands still has no length of path.
        cell = alongPath
                   ? QRectF(figure.middle - QPointF(roadWidth, roadWidth) / 2, QSizeF(roadWidth, roadWidth))
                   : cell.adjusted(1, 1, -1, -1);
        figure.whole.addRect(cell);
        figure.labelled.addRect(cell.adjusted(0, cell.height() * (1 - share), 0, 0));
    }
    return figures;
}

void UnitMap::paintEvent(QPaintEvent*) {
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.fillRect(rect(), theme::well);
    const std::vector<Figure> all = figures();
    for (std::size_t place = 0; place < all.size(); ++place) {
        QColor colour = colourOf(units_.status()[place].state);
        painter.fillPath(all[place].whole, colour.darker(330));
        painter.fillPath(all[place].labelled, colour.darker(135));
        painter.strokePath(all[place].whole, QPen(theme::well, 1.5));
    }
    if (units_.current()) painter.strokePath(all[*units_.current()].whole, QPen(Qt::white, 1.5));
    QFont small = font();
    small.setPixelSize(10);
    painter.setFont(small);
    painter.setPen(Qt::white);
    for (std::size_t place = 0; place < all.size(); ++place) {
        const QString number = QString::number(units_.board().units[place].number);
        const QSizeF size = all[place].whole.boundingRect().size();
        if (std::max(size.width(), size.height()) > painter.fontMetrics().horizontalAdvance(number) + 12)
            painter.drawText(QRectF(all[place].middle - QPointF(20, 10), QSizeF(40, 20)), Qt::AlignCenter,
                             number);
    }
}

std::optional<std::size_t> UnitMap::unitAt(const QPointF& place) const {
    const std::vector<Figure> all = figures();
    for (std::size_t number = all.size(); number-- > 0;) {
        if (all[number].whole.contains(place)) return number;
    }
    return std::nullopt;
}

void UnitMap::mousePressEvent(QMouseEvent* event) {
    if (const auto place = unitAt(event->position())) units_.enter(*place);
}

bool UnitMap::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip) return QWidget::event(event);
    const auto* help = static_cast<QHelpEvent*>(event);
    QString text;
    if (const auto place = unitAt(help->pos())) {
        const UnitStatus& status = units_.status()[*place];
        text = plainTip(
            QString("Unit %1: %2, %3% labelled\n")
                .arg(status.number)
                .arg(stateText(status.state))
                .arg(std::floor(100 * units_.shares()[*place])) +
            QString::fromStdString(status.extent + (status.person.empty() ? "" : '\n' + status.person)));
    }
    QToolTip::showText(help->globalPos(), text, this);
    return true;
}

}  // namespace stipple::ui
