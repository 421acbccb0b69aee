#pragma once

#include <memory>

#include "core/raster/plan.h"
#include "ui/view/gpu/shader_sources.h"

namespace stipple::ui {

struct GpuTrial {
    /// As its driver names it.
    std::string device;
    double framesPerSecond = 0;
    /// Of vtkPolyDataMapper, on the same points, unlit and in one colour.
    double mapperFramesPerSecond = 0;
};

/// Draws the plan over and over, with no window. Throws an Error whose text is the cause.
GpuTrial tryGpu(const std::shared_ptr<const DrawPlan>& plan, ShaderSources shaders);

}  // namespace stipple::ui
