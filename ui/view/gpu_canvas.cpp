#include <QOffscreenSurface>
#include <QOpenGLContext>
#include <QOpenGLFunctions>
#include <QOpenGLWidget>
#include <QRegularExpression>
#include <utility>

#include "core/base/stopwatch.h"
#include "ui/kit/theme.h"
#include "ui/view/frame.h"
#include "ui/view/gpu/vtk_scene.h"

namespace stipple::ui {
namespace {

QSurfaceFormat coreProfile() {
    QSurfaceFormat format;
    format.setRenderableType(QSurfaceFormat::OpenGL);
    format.setVersion(3, 3);
    format.setProfile(QSurfaceFormat::CoreProfile);
    return format;
}

std::string shader(const QString& name) {
    return resource("shaders/" + name).toStdString();
}

class GpuCanvas : public QOpenGLWidget, public Canvas {
public:
    explicit GpuCanvas(OnPainted onPainted) : onPainted_(std::move(onPainted)) { setFormat(coreProfile()); }

    ~GpuCanvas() override { release(); }

    QWidget& widget() override { return *this; }

    void present(std::shared_ptr<const Frame> frame) override {
        plan_ = {frame, &frame->plan};
        fresh_ = true;
        update();
    }

protected:
    void initializeGL() override {
        const std::string lighting = shader("lighting.glsl");
        scene_ = std::make_unique<VtkScene>(
            ShaderSources{shader("points.vert") + lighting, shader("points.frag"), shader("props.vert"),
                          shader("props.frag") + lighting, shader("compose.vert"), shader("compose.frag")});
        contextEnd_ = connect(context(), &QOpenGLContext::aboutToBeDestroyed, this, [this] { release(); });
    }

    void paintGL() override {
        const Stopwatch stopwatch;
        const QSize pixels = size() * devicePixelRatio();
        if (!scene_->render(plan_, pixels.width(), pixels.height())) {
            update();
        } else if (std::exchange(fresh_, false)) {
            onPainted_(stopwatch.milliseconds());
        }
    }

private:
    void release() {
        disconnect(contextEnd_);
        makeCurrent();
        scene_.reset();
        doneCurrent();
    }

    OnPainted onPainted_;
    std::shared_ptr<const DrawPlan> plan_;
    bool fresh_ = false;
    std::unique_ptr<VtkScene> scene_;
    QMetaObject::Connection contextEnd_;
};

}  // namespace

std::unique_ptr<Canvas> makeGpuCanvas(Canvas::OnPainted onPainted) {
    return std::make_unique<GpuCanvas>(std::move(onPainted));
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
