#pragma once

// Makes the OpenGL driver fail, by replacing the functions that the loader found. A new context loads them
// afresh.

namespace stipple::test {

enum class GpuFault { Shader, Memory, Framebuffer, Reset, Error };

void injectGpuFault(GpuFault fault);

}  // namespace stipple::test
