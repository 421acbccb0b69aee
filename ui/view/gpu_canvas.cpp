#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLWidget>
#include <QRegularExpression>
#include <QTimer>
#include <utility>

#include "core/base/stopwatch.h"
#include "ui/view/frame.h"
#include "ui/view/gpu/vtk_scene.h"
#include "ui/view/shaders.h"

namespace stipple::ui {
namespace {

QSurfaceFormat coreProfile() {
    QSurfaceFormat format = QSurfaceFormat::defaultFormat();
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    return format;
}

class GpuCanvas : public QOpenGLWidget, public Canvas {
public:
    GpuCanvas(OnPainted onPainted, OnBroken onBroken)
        : onPainted_(std::move(onPainted)), onBroken_(std::move(onBroken)) {
        setFormat(coreProfile());
        // Qt tells no one when it cannot make a context, or has lost it: it only stops painting.
        constexpr int patienceMs = 2000;
        unpainted_.setInterval(patienceMs);
        connect(&unpainted_, &QTimer::timeout, this, [this] {
            if (isVisible() && !(isValid() && scene_)) breakDown("its driver gave no OpenGL context");
        });
    }

    ~GpuCanvas() override { release(); }

    QWidget& widget() override { return *this; }

    void present(std::shared_ptr<const Frame> frame) override {
        frame_ = std::move(frame);
        if (!unpainted_.isActive()) unpainted_.start();
        update();
    }

protected:
    void initializeGL() override try {
        contextEnd_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
        scene_ = std::make_unique<VtkScene>(loadShaders());
    } catch (const std::exception& error) {
        breakDown(error.what());
    }

    void paintGL() override try {
        if (!scene_ || !onBroken_) return;
        const Stopwatch stopwatch;
        const QSize pixels = size() * devicePixelRatio();
        const GpuFrame drawn = scene_->render({frame_, frame_ ? &frame_->plan : nullptr},
                                              frame_ ? frame_->budget : 0, pixels.width(), pixels.height());
        if (!drawn.whole) return update();
        if (!unpainted_.isActive()) return;
        unpainted_.stop();
        // The GPU works while the next frame is planned, so the slower of the two sets the pace.
        onPainted_(std::max(stopwatch.milliseconds(), drawn.gpuMs - frame_->milliseconds),
                   drawn.budgetReached);
    } catch (const std::exception& error) {
        breakDown(error.what());
    }

private:
    void breakDown(const std::string& cause) {
        if (const OnBroken onBroken = std::exchange(onBroken_, {})) onBroken(cause);
    }

    void release() {
        disconnect(contextEnd_);
        makeCurrent();
        scene_.reset();
        doneCurrent();
    }

    OnPainted onPainted_;
    /// Empty once it has been called.
    OnBroken onBroken_;
    std::shared_ptr<const Frame> frame_;
    /// Runs while the frame is still to be painted.
    QTimer unpainted_;
    std::unique_ptr<VtkScene> scene_;
    QMetaObject::Connection contextEnd_;
};

}  // namespace

std::unique_ptr<Canvas> makeGpuCanvas(Canvas::OnPainted onPainted, Canvas::OnBroken onBroken) {
    return std::make_unique<GpuCanvas>(std::move(onPainted), std::move(onBroken));
}

OpenGl probeOpenGl() {
    QOpenGLContext context;
    context.setFormat(coreProfile());
    if (!context.create() || context.format().version() < std::pair(3, 3)) return OpenGl::Missing;
    QOffscreenSurface surface;
    surface.setFormat(context.format());
    surface.create();
    if (!context.makeCurrent(&surface)) return OpenGl::Missing;
    const QString renderer = reinterpret_cast<const char*>(context.functions()->glGetString(GL_RENDERER));
    const QRegularExpression software("llvmpipe|softpipe|swrast|\\bswr\\b|swiftshader|software|basic render");
    return renderer.toLower().contains(software) ? OpenGl::Software : OpenGl::Hardware;
}

}  // namespace stipple::ui
