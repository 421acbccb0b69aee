#include "ui/view/gpu/hosted_window.h"

#include <vtkObjectFactory.h>

#include "core/base/error.h"
#include "ui/view/gpu/gl.h"

namespace stipple::ui {

vtkStandardNewMacro(HostedWindow);

void HostedWindow::start() {
    SetMultiSamples(0);
    SetFrameBlitModeToBlitToCurrent();
    SetOwnContext(false);
    SetIsCurrent(true);
    SetReadyForRendering(true);
#ifdef GLEW_OK
    // Under EGL, and so under Wayland, GLEW loads OpenGL and then misses GLX, at which VTK would give up.
    const GLenum loaded = glewInit();
    if ((loaded != GLEW_OK && loaded != GLEW_ERROR_NO_GLX_DISPLAY) || !GLEW_VERSION_3_3)
        fail("it has no OpenGL 3.3");
    Initialized = GlewInitValid = true;
#endif
    OpenGLInit();
}

}  // namespace stipple::ui
