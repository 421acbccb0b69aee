// The baseline of drawing: VTK's own mapper, on whatever OpenGL the display has.

#include <vtkActor.h>
#include <vtkAutoInit.h>
#include <vtkCamera.h>
#include <vtkCellArray.h>
#include <vtkPoints.h>
#include <vtkPolyData.h>
#include <vtkPolyDataMapper.h>
#include <vtkProperty.h>
#include <vtkRenderWindow.h>
#include <vtkRenderer.h>

#include "core/raster/trial.h"
#include "tests/bench/engine/drive.h"

VTK_MODULE_INIT(vtkRenderingOpenGL2)

namespace stipple::bench {
namespace {

void vtkMapper(benchmark::State& state) {
    const vtkNew<vtkPoints> points;
    const vtkNew<vtkCellArray> vertices;
    for (const FloatPoint& point : allPoints())
        vertices->InsertNextCell({points->InsertNextPoint(point.data())});
    const vtkNew<vtkPolyData> cloud;
    cloud->SetPoints(points);
    cloud->SetVerts(vertices);
    const vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(cloud);
    const vtkNew<vtkActor> actor;
    actor->SetMapper(mapper);
    actor->GetProperty()->LightingOff();

    const Camera camera = aboutFirstScan(overviewOf(project()));
    const vtkNew<vtkRenderer> renderer;
    renderer->AddActor(actor);
    renderer->GetActiveCamera()->SetPosition(camera.eye.x, camera.eye.y, camera.eye.z);
    renderer->GetActiveCamera()->SetFocalPoint(camera.target.x, camera.target.y, camera.target.z);
    renderer->GetActiveCamera()->SetViewUp(0, 0, 1);
    renderer->GetActiveCamera()->SetViewAngle(camera.fieldOfView);
    renderer->ResetCameraClippingRange();
    const vtkNew<vtkRenderWindow> window;
    window->SetMultiSamples(0);
    window->SetSize(camera.width, camera.height);
    window->AddRenderer(renderer);
    const auto drawFrame = [&] {
        window->Render();
        window->WaitForCompletion();
    };
    // The first frame uploads the points.
    drawFrame();
    while (state.KeepRunning()) drawFrame();
    state.SetItemsProcessed(state.iterations() * points->GetNumberOfPoints());
}

BENCHMARK(vtkMapper)->Iterations(2)->UseRealTime();

}  // namespace
}  // namespace stipple::bench
