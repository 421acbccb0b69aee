#include "core/raster/image_maps.h"
#include "core/view/navigation.h"
#include "ui/commands/commands.h"
#include "ui/kit/text.h"
#include "ui/session/cameras.h"
#include "ui/session/scenery.h"

namespace stipple::ui {
namespace {

/// Keeps the view at the camera as the scans step, until the user moves it or asks for the earlier one.
class CameraRide : public QObject {
public:
    explicit CameraRide(Workbench& workbench) : QObject(&workbench), session_(workbench.session()) {
        connect(&session_.cameras(), &Cameras::changed, this, [this] {
            if (riding()) follow();
        });
    }

    bool riding() const { return eye_ == session_.camera().eye; }

    void toggle() {
        if (riding()) {
            eye_.reset();
            before_.width = session_.camera().width;
            before_.height = session_.camera().height;
            session_.moveCamera(before_);
        } else if (session_.cameras().image()) {
            before_ = session_.camera();
            follow();
        } else {
            Q_EMIT session_.noted(session_.cameras().shown() ? session_.cameras().absence()
                                                             : "The camera panel is not shown");
        }
    }

private:
    void follow() {
        const auto& image = session_.cameras().image();
        if (!image) return;
        eye_ = image->shot.camera.eye;
        session_.moveCamera(lookThrough(session_.camera(), image->shot.camera));
    }

    Session& session_;
    Camera before_;
    std::optional<Vec3> eye_;
};

}  // namespace

void bindCameraCommands(Workbench& workbench) {
    Session& session = workbench.session();
    Cameras& cameras = session.cameras();
    const auto any = [&cameras] { return !cameras.names().empty(); };
    workbench.bindChange("panel.camera",
                         [&cameras](SessionState& state) { state.showCamera = !cameras.shown(); });
    workbench.bindSwitch("camera.points", [](auto& state) -> auto& { return state.pointsOnImage; });
    workbench.bind("camera.next", {.run = [&cameras] { cameras.chooseNext(); }, .enabled = any});
    workbench.bind("camera.look-through",
                   {.run = [ride = new CameraRide(workbench)] { ride->toggle(); }, .enabled = any});
    workbench.bind("camera.colour",
                   {.run = [&session] { session.scenery().colourFromImages(); }, .enabled = any});
    const auto exportThem = [&workbench, &session] {
        exportToFolder(workbench, "Export maps",
                       [play = session.state().workspace.play](const Project& project, const Path& out,
                                                               Progress& progress) {
                           return countText(
                               exportMaps(project, CameraRig(project.info()), out, {play}, progress),
                               "image");
                       });
    };
    workbench.bind("camera.export-maps", {.run = exportThem, .enabled = any});
    for (const char* id :
         {"camera.points", "camera.next", "camera.look-through", "camera.colour", "camera.export-maps"})
        workbench.commands().showOnlyIf(id, any);
}

}  // namespace stipple::ui
