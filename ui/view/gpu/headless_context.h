#pragma once

namespace stipple::ui {

/// An OpenGL 3.3 context on the first device that EGL offers, with no window and no display. It is current
/// on the thread that made it.
class HeadlessContext {
public:
    /// Throws an Error whose text is the cause.
    HeadlessContext(int width, int height);
    HeadlessContext(const HeadlessContext&) = delete;
    HeadlessContext& operator=(const HeadlessContext&) = delete;
    ~HeadlessContext();

private:
    void* display_ = nullptr;
};

}  // namespace stipple::ui
