#include "ui/view/gpu/headless_context.h"

#include "core/base/error.h"

#ifdef STIPPLE_HAS_EGL

#include <EGL/egl.h>
#include <EGL/eglext.h>

#include <array>
#include <span>

namespace stipple::ui {
namespace {

bool makeCurrentOn(EGLDisplay display, int width, int height) {
    constexpr std::array wanted{
        EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT, EGL_RED_SIZE, 8, EGL_NONE};
    EGLConfig config = nullptr;
    EGLint found = 0;
    if (eglInitialize(display, nullptr, nullptr) == 0 || eglBindAPI(EGL_OPENGL_API) == 0 ||
        eglChooseConfig(display, wanted.data(), &config, 1, &found) == 0 || found == 0)
        return false;
    constexpr std::array version{EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const std::array size{EGL_WIDTH, width, EGL_HEIGHT, height, EGL_NONE};
    EGLContext context = eglCreateContext(display, config, EGL_NO_CONTEXT, version.data());
    EGLSurface surface = eglCreatePbufferSurface(display, config, size.data());
    return context != EGL_NO_CONTEXT && surface != EGL_NO_SURFACE &&
           eglMakeCurrent(display, surface, surface, context) != 0;
}

}  // namespace

HeadlessContext::HeadlessContext(int width, int height) {
    const auto listDevices =
        reinterpret_cast<PFNEGLQUERYDEVICESEXTPROC>(eglGetProcAddress("eglQueryDevicesEXT"));
    std::array<EGLDeviceEXT, 16> devices{};
    EGLint count = 0;
    if (listDevices != nullptr) listDevices(devices.size(), devices.data(), &count);
    for (EGLDeviceEXT device : std::span(devices).first(count)) {
        display_ = eglGetPlatformDisplay(EGL_PLATFORM_DEVICE_EXT, device, nullptr);
        if (makeCurrentOn(display_, width, height)) return;
        eglTerminate(display_);
    }
    fail("EGL offers no device with OpenGL 3.3");
}

HeadlessContext::~HeadlessContext() {
    eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display_);
}

}  // namespace stipple::ui

#else

namespace stipple::ui {

HeadlessContext::HeadlessContext(int, int) {
    fail("this build has no EGL");
}

HeadlessContext::~HeadlessContext() = default;

}  // namespace stipple::ui

#endif
