#include "ui/tools/filter_tools.h"

#include "core/view/framing.h"
#include "core/view/navigation.h"
#include "core/view/trajectory.h"
#include "core/view/upright.h"
#include "ui/session/pointer.h"

namespace stipple::ui {
namespace {

constexpr double levelRadius = 20;
/// In device pixels.
constexpr double shortestLine = 8;
constexpr double sectionWidthPerLength = 0.05;

void findLevel(Session& session, const Pixel& from, const Pixel& to,
               const std::function<void(const Camera&, double level)>& then) {
    if (distanceBetween(from, to) < shortestLine) return;
    const auto reply = [then, camera = session.camera()](const std::optional<Hit>& hit) {
        then(camera, (hit ? hit->position : camera.target)[axisOf(camera.vertical)]);
    };
    session.jobs().run(
        Lane::Queries, {},
        session.pointer().picking({(from.x + to.x) / 2, (from.y + to.y) / 2}, levelRadius, reply));
}

}  // namespace

Box drawnClip(const Session& session) {
    const auto& clip = session.state().workspace.play.clip;
    if (!clip) return {};
    Box cloud;
    for (const Box& box : boxesToFit(*session.project()->forest(), {})) cloud.extend(box);
    Box drawn = *clip;
    for (int axis = 0; axis < 3; ++axis) {
        if (std::isinf(drawn.min[axis])) drawn.min[axis] = std::min(cloud.min[axis], drawn.max[axis]);
        if (std::isinf(drawn.max[axis])) drawn.max[axis] = std::max(cloud.max[axis], drawn.min[axis]);
    }
    return cloud.empty() ? Box() : drawn;
}

void placeClip(Session& session, const Outline& rectangle) {
    findLevel(session, rectangle.vertices[0], rectangle.vertices[2],
              [&session, rectangle](const Camera& camera, double level) {
                  session.change([&](SessionState& state) {
                      state.workspace.play.clip = clipRound(rectangle.vertices, camera, level);
                  });
              });
}

void placeSection(Session& session, const Pixel& from, const Pixel& to) {
    findLevel(session, from, to, [&session, from, to](const Camera& camera, double level) {
        Section section{pointOnLevel(camera, from, level), pointOnLevel(camera, to, level), 1,
                        camera.vertical};
        const double length = lengthOf(section);
        if (length < nudgeStep(camera)) {
            Q_EMIT session.noted("Draw a cross-section from above");
            return;
        }
        section.width = length * sectionWidthPerLength;
        session.change([&](SessionState& state) { state.workspace.play.section = section; });
        session.moveCamera(lookAt(session.camera(), section));
    });
}

}  // namespace stipple::ui
