#include <QMouseEvent>
#include <QPainter>

#include "core/boxes/box_points.h"
#include "ui/boxes/parts.h"
#include "ui/kit/theme.h"
#include "ui/session/camera_moves.h"

namespace stipple::ui {
namespace {

constexpr QSize cellSize(92, 96);
constexpr int captionHeight = 16;
/// Of the box's longest side.
constexpr double surroundings = 0.15;
constexpr std::size_t mostDots = 3000;

/// Each cell shows one scan's box from above and from the side. A click goes to that scan.
class BoxStrip : public QWidget {
public:
    BoxStrip(Workbench& workbench, Boxes& boxes)
        : session_(workbench.session()), boxes_(boxes), query_(session_.jobs()) {
        setObjectName("boxStrip");
        setFixedHeight(cellSize.height());
        setCursor(Qt::PointingHandCursor);
        setToolTip(
            "The object in each scan. Red points lie outside its box, and ◆ marks a box that was set.");
        hide();
        workbench.bind("box.strip", {[this] {
                                         wanted_ = !wanted_;
                                         follow(true);
                                     },
                                     [this] { return wanted_; }});
        connect(&boxes, &Boxes::changed, this, [this] { follow(true); });
        connect(&session_, &Session::stateChanged, this, [this] { follow(false); });
    }

protected:
    void resizeEvent(QResizeEvent*) override { follow(true); }

    void mousePressEvent(QMouseEvent* event) override {
        const auto place = static_cast<std::size_t>(event->position().x() / cellSize.width());
        if (place < cells_.size())
            session_.change([&](SessionState& state) { state.scans.jumpTo(cells_[place].scan); });
    }

    void wheelEvent(QWheelEvent* event) override {
        session_.change([&](SessionState& state) { state.scans.step(-event->angleDelta().y() / 120); });
    }

    void paintEvent(QPaintEvent*) override {
        QPainter painter(this);
        painter.fillRect(rect(), theme::well);
        for (const Cell& cell : cells_) {
            paintCell(painter, cell);
            painter.translate(cellSize.width(), 0);
        }
    }

private:
    struct Cell {
        std::uint32_t scan = 0;
        ObjectBox shown;
        std::vector<NearPoint> points;
    };

    void follow(bool changed) {
        const auto box = boxes_.inHand();
        const Label object = session_.state().object().value_or(0);
        const auto track = wanted_ && isDrive(session_) ? boxes_.trackOf(object) : nullptr;
        const std::pair subject{object, box ? box->scan : session_.state().scans.current()};
        // It keeps its room, so that choosing another object does not move the view.
        setVisible(wanted_ && isDrive(session_) && !boxes_.empty());
        if (std::exchange(subject_, subject) == subject && !changed) return;
        if (!track) {
            query_.drop();
            cells_.clear();
            update();
            return;
        }
        const std::ptrdiff_t count = std::min<std::ptrdiff_t>(width() / cellSize.width(), std::ssize(*track));
        const std::ptrdiff_t before = std::distance(track->begin(), track->lower_bound(subject.second));
        auto next = std::next(track->begin(),
                              std::clamp<std::ptrdiff_t>(before - count / 2, 0, std::ssize(*track) - count));
        std::vector<Cell> cells;
        for (; std::ssize(cells) < count; ++next) cells.push_back({next->first, next->second});
        query_.run([this, cells, project = session_.project()](Progress& progress) mutable {
            for (Cell& cell : cells)
                cell.points = pointsRound(*project, cell.shown.box, cell.scan,
                                          surroundings * cell.shown.box.inside().longestSide(), progress);
            return [this, cells] {
                cells_ = cells;
                update();
            };
        });
    }

    void paintCell(QPainter& painter, const Cell& cell) const {
        const Box inside = cell.shown.box.inside();
        const Vec3 room = grown(inside, surroundings * inside.longestSide()).size();
        const double scale = std::min((cellSize.width() - 4) / room.x,
                                      (cellSize.height() - captionHeight) / (room.y + room.z));
        const QColor own =
            QColor(session_.shownSchema().describe(classOf(subject_.first)).colour).lighter(140);
        double top = captionHeight;
        for (const int axis : {1, 2}) {
            const QPointF middle(cellSize.width() / 2.0, top + scale * room[axis] / 2);
            const auto place = [&](const Vec3& point) {
                return middle + QPointF(point.x, -point[axis]) * scale;
            };
            // Other points first, then the object's own, then those of them that the box misses.
            std::array<QPolygonF, 3> dots;
            for (std::size_t each = 0; each < cell.points.size(); each += cell.points.size() / mostDots + 1) {
                const auto& [position, label] = cell.points[each];
                dots[label != subject_.first                       ? 0
                     : grown(inside, 1 / scale).contains(position) ? 1
                                                                   : 2]
                    << place(position);
            }
            const std::array pens{QPen(theme::quietText.darker(150), 1), QPen(own, 1.5), QPen(Qt::red, 2.5)};
            for (std::size_t kind = 0; kind < dots.size(); ++kind) {
                painter.setPen(pens[kind]);
                painter.drawPoints(dots[kind]);
            }
            painter.setPen(theme::text);
            painter.drawRect(QRectF(place(inside.min), place(inside.max)));
            top += scale * room[axis];
        }
        const bool current = cell.scan == subject_.second;
        painter.setPen(current ? theme::accent : theme::line);
        painter.drawRect(QRect(QPoint(), cellSize).adjusted(0, 0, -1, -1));
        painter.setPen(current ? theme::accent : theme::quietText);
        painter.drawText(
            QRect(4, 0, cellSize.width(), captionHeight), Qt::AlignVCenter,
            QString::number(cell.scan) + (cell.shown.origin == ObjectBox::Origin::Set ? " ◆" : ""));
    }

    Session& session_;
    Boxes& boxes_;
    LatestQuery query_;
    bool wanted_ = true;
    std::pair<Label, std::uint32_t> subject_;
    std::vector<Cell> cells_;
};

}  // namespace

void addBoxStrip(Workbench& workbench, Boxes& boxes) {
    workbench.addBelowView(new BoxStrip(workbench, boxes));
}

}  // namespace stipple::ui
