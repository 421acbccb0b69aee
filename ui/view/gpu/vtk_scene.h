#pragma once

#include <memory>

#include "core/raster/plan.h"
#include "ui/view/gpu/shader_sources.h"

namespace stipple::ui {

struct GpuFrame {
    /// False if nodes are left to upload in the next call.
    bool whole = true;
    /// Whether cubes were drawn as squares to keep within the budget.
    bool budgetReached = false;
    /// An estimate, as the GPU is not waited for.
    double gpuMs = 0;
};

/// A VTK render window that draws into whatever framebuffer is bound. It belongs to the OpenGL context that
/// is current when it is made, and every member needs that context. VTK's OpenGL headers and Qt's exclude
/// each other, so this one has neither.
class VtkScene {
public:
    /// This and render() throw an Error whose text is the cause, of any failure of the GPU or its driver. The
    /// scene is then only fit to be destroyed.
    explicit VtkScene(ShaderSources shaders);
    ~VtkScene();

    /// Returns once the work is handed to the GPU. `budget` is that of the plan, in points.
    GpuFrame render(std::shared_ptr<const DrawPlan> plan, std::uint64_t budget, int width, int height);

private:
    struct Parts;

    std::unique_ptr<Parts> parts_;
};

}  // namespace stipple::ui
