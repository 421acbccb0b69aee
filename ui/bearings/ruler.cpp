#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/bearings/bearings.h"
#include "ui/kit/text.h"
#include "ui/session/pointer.h"
#include "ui/view/cloud_view.h"
#include "ui/view/overlays.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

constexpr Tool rulerTool{"tool.ruler", "Ruler", Tool::Kind::Clicking};

/// Measures between two points of the cloud. Until the second is clicked, the one under the cursor stands in.
class Ruler : public QObject {
public:
    explicit Ruler(Workbench& workbench)
        : QObject(&workbench), session_(workbench.session()), view_(workbench.view()) {
        workbench.bindTool(rulerTool);
        view_.tools().add(rulerTool, {[this](const Pixel& pixel, Qt::KeyboardModifiers,
                                             const InImage& image) { click(pixel, image); }});
        view_.tools().add(
            Pending{.drop = [this] { return drop(); }, .caption = [this] { return caption(); }});
        view_.addOverlay(
            [this](QPainter& painter, const Projection& projection) { paint(painter, projection); });
        connect(&session_, &Session::hoverChanged, this, [this] {
            if (from_ && !to_) view_.repaintOverlays();
        });
    }

private:
    void click(const Pixel& pixel, const InImage& image) {
        const auto take = [this](const std::optional<Hit>& hit) {
            if (!hit) {
                Q_EMIT session_.noted("The ruler measures between points of the cloud");
                return;
            }
            if (to_) drop();
            (from_ ? to_ : from_) = hit->position;
            view_.repaintOverlays();
        };
        session_.jobs().run(Lane::Queries, {}, session_.pointer().picking(pixel, pickRadius, take, image));
    }

    bool drop() {
        to_.reset();
        view_.repaintOverlays();
        return std::exchange(from_, std::nullopt).has_value();
    }

    std::optional<Vec3> end() const {
        const auto& hovered = session_.pointer().hovered();
        return to_ || !hovered || session_.state().tool != rulerTool ? to_ : hovered->position;
    }

    QString caption() const {
        if (!from_) return {};
        if (!end()) return "Click the ruler's other end";
        const Vec3 metres =
            UprightSpace(session_.camera()).in(*end() - *from_) * session_.project()->frame().metresPerUnit;
        return QString("%1: %2 across, %3 %4. Esc clears")
            .arg(lengthText(metres.norm()), lengthText(std::hypot(metres.x, metres.y)),
                 lengthText(std::abs(metres.z)), metres.z < 0 ? "down" : "up");
    }

    void paint(QPainter& painter, const Projection& projection) const {
        if (!from_) return;
        const double ratio = view_.devicePixelRatio();
        const Vec3 to = end().value_or(*from_);
        if (const auto line = projectLine(projection, *from_, to)) {
            for (const QPen& pen : {QPen(Qt::black, 3.5 * ratio), QPen(Qt::white, 1.5 * ratio)}) {
                painter.setPen(pen);
                painter.drawLine(toPoint(line->from), toPoint(line->to));
            }
        }
        for (const Vec3& point : {*from_, to}) {
            if (projection.depth.at(point) > 0)
                paintRing(painter, projection.pixelOf(point), 4 * ratio, Qt::white);
        }
    }

    Session& session_;
    CloudView& view_;
    std::optional<Vec3> from_, to_;
};

}  // namespace

Feature rulerFeature() {
    return {{{"Tools", {{"tool.ruler", "Ruler", "Shift+M", "ruler"}}}},
            [](Workbench& workbench) { new Ruler(workbench); }};
}

}  // namespace stipple::ui
