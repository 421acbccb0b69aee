#pragma once

#include "ui/view/gpu/shader_sources.h"

namespace stipple::ui {

/// From the program's resources.
ShaderSources loadShaders();

}  // namespace stipple::ui
