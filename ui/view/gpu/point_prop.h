#pragma once

#include <vtkProp.h>

#include <exception>
#include <memory>

#include "core/raster/plan.h"
#include "ui/view/gpu/vtk_scene.h"

namespace stipple::ui {

/// Draws a plan in a vtkRenderer. VTK's own mappers upload whole buffers again after every edit.
class PointProp : public vtkProp {
public:
    static PointProp* New();

    void setShaders(ShaderSources sources);
    void setPlan(std::shared_ptr<const DrawPlan> plan, std::uint64_t budget);
    /// Of the last render. Throws what that failed with, after which no other draws anything.
    GpuFrame outcome() const;

    int RenderOpaqueGeometry(vtkViewport* viewport) override;
    void ReleaseGraphicsResources(vtkWindow* window) override;

private:
    class Passes;

    PointProp();
    ~PointProp() override;

    ShaderSources sources_;
    std::shared_ptr<const DrawPlan> plan_;
    std::uint64_t budget_ = 0;
    GpuFrame frame_;
    std::exception_ptr failure_;
    std::unique_ptr<Passes> passes_;
};

}  // namespace stipple::ui
