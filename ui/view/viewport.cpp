#include "ui/view/viewport.h"

#include "core/base/log.h"
#include "ui/view/render_loop.h"

namespace stipple::ui {

Viewport::Viewport(std::shared_ptr<const Project> project, Backend backend, QWidget* parent)
    : QWidget(parent), project_(std::move(project)), backend_(backend) {
    setAttribute(Qt::WA_TransparentForMouseEvents);
    start();
}

Viewport::~Viewport() = default;

void Viewport::start() {
    const auto onPainted = std::bind_front(&Viewport::notePainted, this);
    const auto onBroken = [this](const std::string& cause) {
        QMetaObject::invokeMethod(this, [this, cause] { fallBack(cause); }, Qt::QueuedConnection);
    };
    canvas_ = backend_ == Backend::Cpu ? makeCpuCanvas(onPainted) : makeGpuCanvas(onPainted, onBroken);
    canvas_->widget().setParent(this);

    RenderLoop::Listeners listeners;
    listeners.onFrame = [this, widget = &canvas_->widget()](const std::shared_ptr<const Frame>& frame) {
        // Sent to the canvas, a frame that is still on its way goes when that does.
        QMetaObject::invokeMethod(widget, [this, frame] { present(frame); });
    };
    listeners.onError = [this](const std::string& message) {
        Q_EMIT failed(QString::fromStdString(message));
    };
    loop_ = std::make_unique<RenderLoop>(*project_, backend_, std::move(listeners));
}

void Viewport::fallBack(const std::string& cause) {
    View view = loop_->lastView();
    loop_.reset();
    backend_ = Backend::Cpu;
    painted_ = false;
    start();
    canvas_->widget().setGeometry(rect());
    canvas_->widget().show();
    if (lastRequest_ > 0) draw(std::move(view));
    const std::string message =
        "The GPU cannot draw, as " + cause + ". The CPU draws instead, and nothing is lost.";
    logFailure(message);
    Q_EMIT failed(QString::fromStdString(message));
}

void Viewport::draw(View view) {
    lastRequest_ = loop_->request(std::move(view));
}

bool Viewport::settled() const {
    return painted_ && frame_->request == lastRequest_ && frame_->final;
}

void Viewport::resizeEvent(QResizeEvent*) {
    canvas_->widget().setGeometry(rect());
}

void Viewport::present(std::shared_ptr<const Frame> frame) {
    frame_ = std::move(frame);
    painted_ = false;
    canvas_->present(frame_);
}

void Viewport::notePainted(double milliseconds, bool budgetReached) {
    painted_ = true;
    frameMs_ = frame_->milliseconds + milliseconds;
    if (backend_ == Backend::Gpu && frame_->quick)
        loop_->recordQuickFrame(frameMs_, budgetReached || frame_->plan.budgetReached);
    Q_EMIT painted();
}

}  // namespace stipple::ui
