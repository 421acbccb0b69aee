#include "ui/view/gpu/gl_health.h"

#include "core/base/error.h"
#include "ui/view/gpu/gl.h"

namespace stipple::ui {
namespace {

/// Returns the first error that is no failure by itself.
GLenum takeErrors() {
    const bool wasReset =
        glGetGraphicsResetStatusARB != nullptr && glGetGraphicsResetStatusARB() != GL_NO_ERROR;
    // A driver keeps one flag for each kind of error, but a lost context may never run out of them.
    constexpr int kindsOfError = 8;
    GLenum first = GL_NO_ERROR;
    for (int taken = 0; taken < kindsOfError; ++taken) {
        const GLenum error = glGetError();
        if (wasReset || error == GL_CONTEXT_LOST) fail("its driver was reset");
        if (error == GL_OUT_OF_MEMORY) fail("it ran out of memory");
        if (error == GL_NO_ERROR) break;
        if (first == GL_NO_ERROR) first = error;
    }
    return first;
}

}  // namespace

void requireLiveContext() {
    takeErrors();
}

void requireNoGlError() {
    if (const GLenum error = takeErrors()) fail("its driver reported OpenGL error {:#06x}", error);
}

}  // namespace stipple::ui
