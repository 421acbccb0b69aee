#pragma once

// OpenGL, as VTK loads it.

#include <vtk_glew.h>

#include <cstddef>

namespace stipple::ui {

/// A place in the bound buffer, in the form that OpenGL takes.
inline const void* bufferOffset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace stipple::ui
