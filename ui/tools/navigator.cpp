#include "ui/tools/navigator.h"

#include "core/view/navigation.h"
#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/kit/feel.h"
#include "ui/session/camera_moves.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

/// In logical pixels.
constexpr double anchorRadius = 10;
constexpr double trajectoryRadius = 4;
constexpr double radiansPerPixel = 0.005;

/// A view of one scan is at most this high, in metres.
constexpr double scanViewHeight = 90;

double pixelRatio(const Session& session) {
    return session.state().workspace.display.pixelRatio;
}

}  // namespace

// The camera never waits for a pick, which may read the disk: it steers by a guess until the answer comes.
void Navigator::findAnchor(const Pixel& pixel) {
    const Projection projection = projectionOf(session_.camera());
    const auto isUnderCursor = [&](const Vec3& point) {
        return projection.depth.at(point) > 0 &&
               distanceBetween(projection.pixelOf(point), pixel) <= anchorRadius * pixelRatio(session_);
    };
    if (const auto& hovered = session_.pointer().hovered(); hovered && isUnderCursor(hovered->position)) {
        anchor_ = hovered->position;
    } else if (!isUnderCursor(anchor_)) {
        anchor_ = pointOnLevel(session_.camera(), pixel,
                               session_.camera().target[axisOf(session_.camera().vertical)]);
    }
    anchorQuery_.drop();
    anchorQuery_.run(session_.pointer().picking(pixel, anchorRadius, [this](const std::optional<Hit>& hit) {
        if (hit) anchor_ = hit->position;
    }));
}

void Navigator::begin(Drag drag, const Pixel& pixel) {
    drag_ = drag;
    last_ = pixel;
    moved_ = false;
    findAnchor(pixel);
}

void Navigator::move(const Pixel& pixel) {
    moved_ = moved_ || distanceBetween(pixel, last_) > clickSlack * pixelRatio(session_);
    if (!moved_) return;
    const Pixel shift{pixel.x - last_.x, pixel.y - last_.y};
    last_ = pixel;
    const double rate = radiansPerPixel / pixelRatio(session_);
    const Vec3 centre = drag_ == Drag::LookRound ? session_.camera().eye : anchor_;
    session_.moveCamera(drag_ == Drag::Pan
                            ? pan(session_.camera(), anchor_, shift)
                            : orbit(session_.camera(), centre, -shift.x * rate, shift.y * rate));
}

bool Navigator::end() {
    drag_.reset();
    return !moved_;
}

std::optional<Vec3> Navigator::pivot() const {
    return drag_ == Drag::Orbit && moved_ ? std::optional(anchor_) : std::nullopt;
}

void Navigator::zoomAt(const Pixel& pixel, double notches) {
    if (!dragging()) findAnchor(pixel);
    const Projection projection = projectionOf(session_.camera());
    const Vec3 underCursor = projection.unproject(pixel, projection.depth.at(anchor_));
    session_.moveCamera(zoom(session_.camera(), underCursor, std::pow(zoomPerNotch, notches)));
}

void Navigator::click(const Pixel& pixel) {
    const ProjectInfo& info = session_.project()->info();
    if (session_.state().showTrajectory && info.posed && isDrive(session_)) {
        const double radius = trajectoryRadius * pixelRatio(session_);
        if (const auto scan = scanOnTrajectory(info.scans, projectionOf(session_.camera()), pixel, radius)) {
            goToScan(*scan);
            return;
        }
    }
    session_.pointer().selectAt(pixel);
}

void Navigator::centreAt(const Pixel& pixel) {
    session_.jobs().run(
        Lane::Queries, {}, session_.pointer().picking(pixel, pickRadius, [this](const auto& hit) {
            if (hit) session_.moveCamera(centreOn(zoom(session_.camera(), hit->position, 2), hit->position));
        }));
}

void Navigator::goToScan(std::uint32_t scan) {
    session_.change([scan](SessionState& state) { state.scans.jumpTo(scan); });
    const Vec3 sensor = session_.project()->info().scans[scan].pose.origin();
    const Camera centred = centreOn(session_.camera(), sensor);
    session_.moveCamera(zoom(
        centred, sensor,
        std::max(1.0, heightAtTarget(centred) * session_.project()->frame().metresPerUnit / scanViewHeight)));
}

}  // namespace stipple::ui
