#include "tests/ui/gpu_faults.h"

#include "ui/view/gpu/gl.h"

namespace stipple::test {

void injectGpuFault(GpuFault fault) {
    static const auto shaderSource = glShaderSource;
    static const auto bufferData = glBufferData;
    static const auto bindVertexArray = glBindVertexArray;
    switch (fault) {
        case GpuFault::Shader:
            glShaderSource = [](GLuint shader, GLsizei, const GLchar* const*, const GLint*) {
                const GLchar* const text = "no shader";
                shaderSource(shader, 1, &text, nullptr);
            };
            break;
        case GpuFault::Memory:
            glBufferData = [](GLenum target, GLsizeiptr, const void*, GLenum usage) {
                bufferData(target, GLsizeiptr{1} << 50, nullptr, usage);
            };
            break;
        case GpuFault::Framebuffer:
            glCheckFramebufferStatus = [](GLenum) -> GLenum { return GL_FRAMEBUFFER_UNSUPPORTED; };
            break;
        case GpuFault::Reset:
            glGetGraphicsResetStatusARB = []() -> GLenum { return GL_UNKNOWN_CONTEXT_RESET_ARB; };
            break;
        case GpuFault::Error: glBindVertexArray = [](GLuint) { bindVertexArray(~0U); }; break;
    }
}

}  // namespace stipple::test
