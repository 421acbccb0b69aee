#include "ui/session/pointer.h"

#include "ui/kit/text.h"
#include "ui/session/cameras.h"

namespace stipple::ui {

Workspace Pointer::drawingIn(const InImage& image) const {
    Workspace workspace = session_.state().workspace;
    if (image) workspace.camera = image;
    return workspace;
}

Workspace Pointer::pickingIn(const InImage& image) const {
    Workspace workspace = drawingIn(image);
    if (image) workspace.play.window = {session_.cameras().scanOnImage(), session_.cameras().scanOnImage()};
    return workspace;
}

void Pointer::hover(const std::optional<Pixel>& pixel, const InImage& image) {
    const auto show = [this](const std::optional<Hit>& hit) {
        hovered_ = hit;
        Q_EMIT session_.hoverChanged();
    };
    if (pixel) {
        hoverQuery_.run(picking(*pixel, pickRadius, show, image));
    } else {
        hoverQuery_.drop();
        show(std::nullopt);
    }
}

Jobs::Work Pointer::picking(const Pixel& pixel, double radius,
                            std::function<void(const std::optional<Hit>&)> then, const InImage& image) const {
    const PointShape shape{pixel, radius * session_.state().workspace.display.pixelRatio};
    return [project = session_.project(), workspace = pickingIn(image), shape,
            then = std::move(then)](Progress&) {
        return [then, hit = pick(*project, *workspace.camera, workspace.play, shape)] { then(hit); };
    };
}

void Pointer::selectAt(const std::optional<Hit>& hit) {
    const bool labelled = hit && !session_.project()->schema()->isUnlabelled(classOf(hit->label));
    session_.change(
        [&](SessionState& state) { state.select(labelled ? std::optional(hit->label) : std::nullopt); });
    if (labelled) Q_EMIT session_.noted("Selected " + labelText(*session_.project()->schema(), hit->label));
}

void Pointer::selectAt(const Pixel& pixel, const InImage& image) {
    session_.jobs().run(Lane::Queries, {},
                        picking(pixel, pickRadius, [this](const auto& hit) { selectAt(hit); }, image));
}

}  // namespace stipple::ui
