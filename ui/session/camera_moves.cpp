#include "ui/session/camera_moves.h"

#include "core/review/clusters.h"
#include "core/view/framing.h"
#include "core/view/navigation.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

/// What a flight shows round its goal: a share of the goal's size, and at least so many touching distances.
constexpr double surroundingShare = 0.4;
constexpr double leastSurroundings = 10;

std::vector<Box> boxesInPlay(const Session& session) {
    return boxesToFit(*session.project()->forest(), session.state().workspace.play);
}

}  // namespace

void fitView(Session& session) {
    // Looking through a camera leaves its field of view behind.
    Camera usual = session.camera();
    usual.fieldOfView = Camera().fieldOfView;
    session.moveCamera(fit(usual, boxesInPlay(session)));
}

void flyTo(Session& session, const Box& box) {
    if (box.empty()) return;
    const double reach = std::max(box.longestSide() * surroundingShare,
                                  touchingDistance(*session.project()) * leastSurroundings);
    const Vec3 growth{reach, reach, reach / 2};
    session.moveCamera(
        centreOn(fit(session.camera(), std::array{Box{box.min - growth, box.max + growth}}), box.centre()));
}

void refit(Session& session) {
    session.placeCamera(session.state().autoFit ? fit(session.camera(), boxesInPlay(session))
                                                : session.camera());
}

void followSensor(Session& session, std::uint32_t scanBefore) {
    if (!session.state().followSensor) return;
    const auto& scans = session.project()->info().scans;
    const Vec3 travel =
        scans[session.state().scans.current()].pose.origin() - scans[scanBefore].pose.origin();
    session.moveCamera(centreOn(session.camera(), session.camera().target + travel));
}

}  // namespace stipple::ui
