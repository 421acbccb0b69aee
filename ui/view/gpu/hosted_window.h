#pragma once

#include <vtkGenericOpenGLRenderWindow.h>

namespace stipple::ui {

/// A render window in the OpenGL context that is current, which draws into whatever framebuffer is bound.
class HostedWindow : public vtkGenericOpenGLRenderWindow {
public:
    static HostedWindow* New();

    /// Throws Error if VTK cannot work with the context.
    void start();
};

}  // namespace stipple::ui
