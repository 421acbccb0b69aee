#include "ui/session/camera_moves.h"

#include "core/review/clusters.h"
#include "core/view/framing.h"
#include "core/view/navigation.h"
#include "core/view/upright.h"
#include "ui/session/cameras.h"
#include "ui/session/session.h"

namespace stipple::ui {
namespace {

/// What a flight shows round its goal: a share of the goal's size, and at least so many touching distances.
constexpr double surroundingShare = 0.4;
constexpr double leastSurroundings = 10;

std::vector<Box> boxesInPlay(const Session& session) {
    return boxesToFit(*session.project()->forest(), session.state().workspace.play);
}

/// A whole drive, or a cloud with its strays, would be too small to work in.
Camera firstView(const Session& session) {
    constexpr double metresRoundSensor = 20;
    constexpr double strayShare = 0.05;
    const Project& project = *session.project();
    Box near = crowdedPart(*project.forest(), strayShare);
    if (isDrive(session)) {
        const Vec3 sensor = project.info().scans[session.state().scans.current()].pose.origin();
        const Box round = grown({sensor, sensor}, metresRoundSensor / project.frame().metresPerUnit);
        if (!round.intersection(project.forest()->bounds()).empty()) near = round;
    }
    std::vector<Box> boxes = boxesInPlay(session);
    for (Box& box : boxes) box = box.intersection(near);
    return fit(session.camera(), std::ranges::all_of(boxes, &Box::empty) ? boxesInPlay(session) : boxes);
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
    Vec3 growth{reach, reach, reach};
    growth[axisOf(session.camera().vertical)] /= 2;
    session.moveCamera(
        centreOn(fit(session.camera(), std::array{Box{box.min - growth, box.max + growth}}), box.centre()));
}

bool isDrive(const Session& session) {
    return session.project()->info().kind == SourceKind::Drive;
}

void refit(Session& session) {
    session.placeCamera(session.state().autoFit ? firstView(session) : session.camera());
}

void followSensor(Session& session, std::uint32_t scanBefore) {
    const SessionState& state = session.state();
    const Project& project = *session.project();
    if (!state.followSensor || state.workspace.play.section || (state.followObject && state.object()) ||
        !isDrive(session) || !project.info().posed || session.cameras().lookingThrough())
        return;
    const Pose& from = project.info().scans[scanBefore].pose;
    const Pose& to = project.info().scans[state.scans.current()].pose;
    const Camera& camera = session.camera();
    const Projection projection = projectionOf(camera);
    if (projection.depth.at(from.origin()) > 0 && projection.onScreen(projection.pixelOf(from.origin()))) {
        session.moveCamera(ride(camera, from, to));
    } else if ((to.origin() - camera.target).norm() > sensorReach(*project.forest(), project.info().scans)) {
        session.moveCamera(centreOn(camera, to.origin()));
    }
}

void followFrame(Session& session) {
    const WorldFrame frame = session.project()->frame();
    const double heightScale = frame.metresPerHeightUnit / frame.metresPerUnit;
    const bool turned = session.camera().vertical != frame.up;
    if (!turned && session.camera().heightScale == heightScale) return;
    session.change([&](SessionState& state) {
        Camera& camera = *state.workspace.camera;
        camera.vertical = frame.up;
        camera.heightScale = heightScale;
        if (!turned) return;
        camera = lookFrom(camera, StandardView::Oblique);
        state.autoFit = true;
        state.workspace.play.slabAxis = axisOf(frame.up);
        state.clear(Filter::Slab);
        state.clear(Filter::Section);
    });
    refit(session);
}

}  // namespace stipple::ui
