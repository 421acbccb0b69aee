#include "core/view/navigation.h"
#include "ui/bearings/bearings.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

constexpr double eyeMetres = 1.6;
/// A held key repeats some 25 times a second, which makes these a brisk walk and a turn in five seconds.
constexpr double stepMetres = 0.12;
constexpr double turnRadians = 0.05;

void install(Workbench& workbench) {
    Session& session = workbench.session();
    const auto units = [&session](double metres) {
        return metres / session.project()->frame().metresPerUnit;
    };
    workbench.bind("walk.here", {[&workbench, &session, units] {
                       workbench.withPointUnderCursor([&session, units](const Hit& hit) {
                           session.moveCamera(standOn(session.camera(), hit.position, units(eyeMetres)));
                       });
                   }});
    for (const auto& [id, way] : {std::pair<const char*, Vec3>{"walk.forward", {0, 1, 0}},
                                  {"walk.back", {0, -1, 0}},
                                  {"walk.left", {-1, 0, 0}},
                                  {"walk.right", {1, 0, 0}},
                                  {"walk.up", {0, 0, 1}},
                                  {"walk.down", {0, 0, -1}}}) {
        workbench.bind(id, {[&session, units, way] {
                           const Vec3 step = way * units(stepMetres);
                           session.moveCamera(walk(session.camera(), step.x, step.y, step.z));
                       }});
    }
    for (const auto& [id, turn] :
         {std::pair{"walk.turn-left", turnRadians}, {"walk.turn-right", -turnRadians}}) {
        workbench.bind(
            id, {[&session, turn] {
                const Camera& camera = session.camera();
                session.moveCamera(orbit(camera, camera.orthographic ? camera.target : camera.eye, turn, 0));
            }});
    }
}

}  // namespace

Feature walkingFeature() {
    return {{{"View/Walk",
              {{"walk.here", "Stand on the point under the cursor", "Alt+X"},
               {"walk.forward", "Walk forward", "Alt+W"},
               {"walk.back", "Walk back", "Alt+S"},
               {"walk.left", "Step left", "Alt+A"},
               {"walk.right", "Step right", "Alt+D"},
               {"walk.turn-left", "Turn left", "Alt+Q"},
               {"walk.turn-right", "Turn right", "Alt+E"},
               {"walk.up", "Rise", "Alt+R"},
               {"walk.down", "Sink", "Alt+F"}}}},
            install};
}

}  // namespace stipple::ui
