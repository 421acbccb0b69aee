#include "ui/view/gpu/vtk_scene.h"

#include <vtkAutoInit.h>
#include <vtkNew.h>
#include <vtkOpenGLState.h>
#include <vtkRenderer.h>

#include "ui/view/gpu/gl_health.h"
#include "ui/view/gpu/hosted_window.h"
#include "ui/view/gpu/point_prop.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace stipple::ui {

struct VtkScene::Parts {
    vtkNew<HostedWindow> window;
    vtkNew<vtkRenderer> renderer;
    vtkNew<PointProp> points;
};

VtkScene::VtkScene(ShaderSources shaders) : parts_(std::make_unique<Parts>()) {
    auto& [window, renderer, points] = *parts_;
    points->setShaders(std::move(shaders));
    renderer->SetBackground((backgroundColour >> 16) / 255.0, (backgroundColour >> 8 & 255) / 255.0,
                            (backgroundColour & 255) / 255.0);
    renderer->SetBackgroundAlpha(1);
    renderer->AddViewProp(points);
    window->AddRenderer(renderer);
    window->start();
}

VtkScene::~VtkScene() {
    parts_->window->GetState()->Reset();
    parts_->window->Finalize();
}

GpuFrame VtkScene::render(std::shared_ptr<const DrawPlan> plan, std::uint64_t budget, int width, int height) {
    parts_->points->setPlan(std::move(plan), budget);
    // Qt has used the context since the last frame, which makes VTK's record of its state stale.
    parts_->window->GetState()->Reset();
    parts_->window->SetSize(width, height);
    parts_->window->Render();
    const GpuFrame frame = parts_->points->outcome();
    requireLiveContext();
    return frame;
}

}  // namespace stipple::ui
