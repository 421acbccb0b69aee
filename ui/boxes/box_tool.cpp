#include "core/boxes/box_points.h"
#include "core/view/upright.h"
#include "ui/boxes/parts.h"
#include "ui/kit/text.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/session/pointer.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"

namespace stipple::ui {
namespace {

class BoxTool : public QObject {
public:
    BoxTool(Workbench& workbench, Boxes& boxes)
        : QObject(&workbench), session_(workbench.session()), view_(workbench.view()), boxes_(boxes) {
        workbench.bindTool(boxTool);
        view_.tools().add(boxTool, {.click = [this](const Pixel& pixel, Qt::KeyboardModifiers,
                                                    const InImage&) { press(pixel); },
                                    .move = [this](const Pixel& pixel) { move(pixel); },
                                    .release = [this] { release(); }});
        view_.tools().add(
            Pending{.drop = [this] { return drop(); }, .caption = [this] { return caption(); }});
        view_.addOverlay([this](QPainter& painter, const Projection&) {
            if (line_) paintEdges(painter, {*line_}, Qt::white, 2);
        });
    }

private:
    void press(const Pixel& pixel) {
        if (boxes_.grip(projectionOf(session_.camera()), pixel)) return;
        line_ = ScreenLine{pixel, pixel};
        const auto& hovered = session_.pointer().hovered();
        level_ = (hovered ? hovered->position : session_.camera().target)[axisOf(session_.camera().vertical)];
    }

    void move(const Pixel& pixel) {
        boxes_.drag(pixel);
        if (!line_) return;
        line_->to = pixel;
        view_.repaintOverlays();
    }

    void release() {
        boxes_.release();
        const auto line = std::exchange(line_, std::nullopt);
        if (!line) return;
        view_.repaintOverlays();
        if (distanceBetween(line->from, line->to) > 2 * clickSlack * view_.devicePixelRatio()) {
            draw(*line);
        } else {
            selectAt(line->from);
        }
    }

    bool drop() {
        view_.repaintOverlays();
        return boxes_.abandon() || std::exchange(line_, std::nullopt).has_value();
    }

    void selectAt(const Pixel& pixel) {
        const Projection projection = projectionOf(session_.camera());
        std::vector<ShownBox> under = boxes_.inPlay();
        std::erase_if(under, [&](const ShownBox& box) { return !gripAt(box.box, projection, pixel, 0); });
        if (under.empty()) return session_.pointer().selectAt(pixel);
        const auto depth = [&](const ShownBox& box) { return projection.depth.at(box.box.centre()); };
        session_.change(
            [&](SessionState& state) { state.select(std::ranges::min(under, {}, depth).object); });
    }

    /// For the object in hand if it has no box here, and else for a new one.
    void draw(const ScreenLine& line) {
        const SessionState& state = session_.state();
        const Label object = boxes_.inHand() ? makeLabel(classOf(state.rule.target)) : state.rule.target;
        const auto make = [object, project = session_.project(), play = state.workspace.play,
                           scan = state.scans.current(),
                           tail = pointOnLevel(session_.camera(), line.from, level_),
                           nose = pointOnLevel(session_.camera(), line.to, level_)] {
            const DrawnBox drawn =
                boxAlong(*project, play, scan, project->schema()->describe(classOf(object)).name, tail, nose);
            return command::SetBox{object, drawn.scan, drawn.box};
        };
        session_.edits().run("Box", state.workspace, make, [this](const Outcome& outcome) {
            session_.change([&](SessionState& now) { now.select(outcome.target); });
        });
    }

    QString caption() const {
        if (session_.state().tool != boxTool) return {};
        const auto box = boxes_.inHand();
        if (!box) return "Click a box, or drag from an object's tail to its nose";
        constexpr std::array origins{"set", "read", "interpolated", "fitted"};
        const Vec3 size = inMetres(box->box.size, session_.project()->frame());
        return QString("%1, %2%3: %4 × %5 × %6")
            .arg(labelText(*session_.project()->schema(), box->object),
                 origins.at(static_cast<std::size_t>(box->origin)),
                 isDrive(session_) ? QString(" in scan %1").arg(box->scan) : QString(), lengthText(size.x),
                 lengthText(size.y), lengthText(size.z));
    }

    Session& session_;
    CloudView& view_;
    Boxes& boxes_;
    /// From a new box's tail to its nose, and the height at which it is drawn.
    std::optional<ScreenLine> line_;
    double level_ = 0;
};

}  // namespace

void addBoxTool(Workbench& workbench, Boxes& boxes) {
    new BoxTool(workbench, boxes);
}

}  // namespace stipple::ui
