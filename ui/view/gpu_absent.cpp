// For a build without VTK, in place of gpu_canvas.cpp and the gpu folder.
#include "core/base/error.h"
#include "ui/view/frame.h"
#include "ui/view/gpu/gpu_trial.h"

namespace stipple::ui {

OpenGl probeOpenGl() {
    return OpenGl::NotBuiltIn;
}

// NOLINTBEGIN(performance-unnecessary-value-param): the headers are those of the real back end.
std::unique_ptr<Canvas> makeGpuCanvas(Canvas::OnPainted, Canvas::OnBroken) {
    fail("this build has no GPU back end");
}

GpuTrial tryGpu(const std::shared_ptr<const DrawPlan>&, ShaderSources) {
    fail("this build has none");
}
// NOLINTEND(performance-unnecessary-value-param)

}  // namespace stipple::ui
