#include "ui/view/insets.h"

#include <QLabel>
#include <QMouseEvent>

#include "core/view/navigation.h"
#include "ui/kit/text.h"
#include "ui/kit/theme.h"

namespace stipple::ui {
namespace {

constexpr std::array views{std::pair{StandardView::Top, "Top"}, std::pair{StandardView::Front, "Front"},
                           std::pair{StandardView::Side, "Side"}};
constexpr QSize insetSize(240, 150);
constexpr int margin = 10;
/// Of the object's longest side, so that points it lacks show beside it.
constexpr double surroundings = 0.15;

Box withSurroundings(const Box& box) {
    return grown(box, box.longestSide() * surroundings);
}

}  // namespace

Insets::Insets(Session& session, QWidget& mainView)
    : QWidget(&mainView), session_(session), query_(session.jobs()) {
    setObjectName("insets");
    setAttribute(Qt::WA_NoMousePropagation);
    setCursor(Qt::PointingHandCursor);
    setPalette(QPalette(theme::line, theme::line.lighter()));
    setAutoFillBackground(true);
    resize(insetSize.width() + 2, static_cast<int>(views.size()) * (insetSize.height() + 1) + 1);
    hide();
    mainView.installEventFilter(this);
    connect(&session, &Session::stateChanged, this, &Insets::followState);
    connect(&session, &Session::projectChanged, this, &Insets::findBounds);
}

bool Insets::eventFilter(QObject*, QEvent* event) {
    if (event->type() == QEvent::Resize) move(parentWidget()->width() - width() - margin, margin);
    return false;
}

void Insets::mousePressEvent(QMouseEvent* event) {
    const std::size_t inset =
        std::min<std::size_t>(event->position().y() * views.size() / height(), views.size() - 1);
    session_.moveCamera(cameraOf(inset, {session_.camera().width, session_.camera().height}));
}

void Insets::followState() {
    const SessionState& state = session_.state();
    const Subject subject{state.showInsets ? state.object() : std::nullopt, state.scans.window()};
    if (std::exchange(subject_, subject) != subject) {
        findBounds();
    } else {
        redraw();
    }
}

void Insets::findBounds() {
    if (!subject_.object) {
        query_.drop();
        bounds_ = {};
        redraw();
        return;
    }
    query_.run([this, subject = subject_, project = session_.project()](Progress& progress) {
        return [this, bounds = boundsOf(*project, matchOf(*subject.object), subject.window, progress)] {
            bounds_ = bounds;
            redraw();
        };
    });
}

Camera Insets::cameraOf(std::size_t inset, const QSize& pixels) const {
    const Camera camera{.width = pixels.width(),
                        .height = pixels.height(),
                        .orthographic = true,
                        .vertical = session_.camera().vertical,
                        .heightScale = session_.camera().heightScale};
    return fit(lookFrom(camera, views[inset].first), std::array{withSurroundings(bounds_)});
}

void Insets::redraw() {
    if (bounds_.empty()) {
        hide();
        return;
    }
    while (viewports_.size() < views.size()) {
        auto* viewport = new Viewport(session_.project(), Backend::Cpu, this);
        viewport->setGeometry(
            {QPoint(1, 1 + static_cast<int>(viewports_.size()) * (insetSize.height() + 1)), insetSize});
        QLabel* name = plainLabel(views[viewports_.size()].second, "insetName");
        name->setParent(viewport);
        name->move(6, 3);
        viewports_.push_back(viewport);
    }
    View view = session_.view();
    view.props = {.imageColours = view.props.imageColours};
    view.play.clip = withSurroundings(bounds_);
    for (std::size_t inset = 0; inset < views.size(); ++inset) {
        view.camera = cameraOf(inset, insetSize * devicePixelRatio());
        viewports_[inset]->draw(view);
    }
    show();
}

}  // namespace stipple::ui
