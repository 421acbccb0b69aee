#include "ui/view/gpu/gpu_trial.h"

#include <vtkActor.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderer.h>

#include "core/raster/trial.h"
#include "ui/view/gpu/gl.h"
#include "ui/view/gpu/headless_context.h"
#include "ui/view/gpu/hosted_window.h"
#include "ui/view/gpu/vtk_scene.h"

namespace stipple::ui {
namespace {

double rateOfBackEnd(const std::shared_ptr<const DrawPlan>& plan, ShaderSources shaders) {
    VtkScene scene(std::move(shaders));
    const auto draw = [&] {
        const GpuFrame frame =
            scene.render(plan, plan->points, plan->projection.width, plan->projection.height);
        glFinish();
        return frame.whole;
    };
    while (!draw()) continue;
    return timesPerSecond(draw);
}

double rateOfMapper(const DrawPlan& plan) {
    const Camera& camera = plan.view.camera;
    const vtkNew<vtkPoints> points;
    const vtkNew<vtkCellArray> vertices;
    vertices->Use32BitStorage();
    for (const DrawItem& item : plan.items) {
        for (std::uint32_t slot = 0; slot < item.geometry->points(); ++slot) {
            const Vec3 point = item.geometry->position(slot) - camera.target;
            vertices->InsertNextCell({points->InsertNextPoint(point.x, point.y, point.z)});
        }
    }
    const vtkNew<vtkPolyData> cloud;
    cloud->SetPoints(points);
    cloud->SetVerts(vertices);
    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(cloud);
    const vtkNew<vtkActor> actor;
    actor->SetMapper(mapper);
    actor->GetProperty()->LightingOff();

    const vtkNew<vtkRenderer> renderer;
    renderer->AddActor(actor);
    const Vec3 eye = camera.eye - camera.target;
    renderer->GetActiveCamera()->SetPosition(eye.x, eye.y, eye.z);
    renderer->GetActiveCamera()->SetViewUp(camera.up.x, camera.up.y, camera.up.z);
    renderer->GetActiveCamera()->SetViewAngle(camera.fieldOfView);
    renderer->ResetCameraClippingRange();
    const vtkNew<HostedWindow> window;
    window->AddRenderer(renderer);
    window->start();
    window->SetSize(camera.width, camera.height);
    const auto draw = [&] {
        window->Render();
        glFinish();
    };
    // The first frame uploads the points.
    draw();
    return timesPerSecond(draw);
}

}  // namespace

GpuTrial tryGpu(const std::shared_ptr<const DrawPlan>& plan, ShaderSources shaders) {
    const HeadlessContext context(plan->projection.width, plan->projection.height);
    return {reinterpret_cast<const char*>(glGetString(GL_RENDERER)), rateOfBackEnd(plan, std::move(shaders)),
            rateOfMapper(*plan)};
}

}  // namespace stipple::ui
