#include "core/columns/terrain.h"
#include "core/view/navigation.h"
#include "ui/columns/parts.h"

namespace stipple::ui {
namespace {

/// Goes to a plan of the ground, and back to the view that it left.
class GroundPlan : public QObject {
public:
    explicit GroundPlan(Workbench& workbench) : QObject(&workbench), session_(workbench.session()) {
        workbench.bind("view.ground-plan",
                       {[this] { shown() ? leave() : enter(); }, [this] { return shown(); }});
    }

private:
    bool shown() const { return session_.state().workspace.play.onlyGround; }

    BaseColouring firstColouring() const {
        const Project& project = *session_.project();
        const bool hasIntensity = BaseColours(project, {}, {}).legend().column == column::intensity;
        return colouringBy(project, !isDrive(project) ? column::hillshade
                                    : hasIntensity    ? column::smoothIntensity
                                                      : column::relief);
    }

    void enter() {
        before_ = session_.state().workspace;
        session_.change([this](SessionState& state) {
            Workspace& workspace = state.workspace;
            workspace.play.onlyGround = true;
            workspace.play.withoutGround = false;
            workspace.display.base = colouring_ ? *colouring_ : firstColouring();
            workspace.display.solid = true;
            // It would outline every point of a flat surface.
            workspace.display.eyeDome = false;
        });
        session_.moveCamera(withProjection(lookFrom(session_.camera(), StandardView::Top), true));
        Q_EMIT session_.noted("Only the ground is in play. The next base colouring is another view of it");
    }

    void leave() {
        colouring_ = session_.state().workspace.display.base;
        // A project that was closed in the plan opens in it, with no view to go back to.
        const Workspace before =
            std::exchange(before_, {})
                .value_or(Workspace{
                    .camera = withProjection(session_.camera(), false),
                    .display = {.base = colouringBy(*session_.project(), column::intensity), .solid = true}});
        session_.change([&](SessionState& state) {
            Workspace& workspace = state.workspace;
            workspace.play.onlyGround = false;
            workspace.play.withoutGround = before.play.withoutGround;
            workspace.display.base = before.display.base;
            workspace.display.solid = before.display.solid;
            workspace.display.eyeDome = before.display.eyeDome;
        });
        Camera camera = *before.camera;
        camera.width = session_.camera().width;
        camera.height = session_.camera().height;
        session_.moveCamera(camera);
        Q_EMIT session_.noted("Back from the plan of the ground");
    }

    Session& session_;
    std::optional<Workspace> before_;
    /// The plan's, when it was last left.
    std::optional<BaseColouring> colouring_;
};

}  // namespace

void installGroundPlan(Workbench& workbench) {
    new GroundPlan(workbench);
}

}  // namespace stipple::ui
