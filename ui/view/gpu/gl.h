#pragma once

// OpenGL, as VTK loads it.

#if __has_include(<vtk_glad.h>)
#include <vtk_glad.h>
#else
#include <vtk_glew.h>
#endif

#include <cstddef>

namespace stipple::ui {

/// A place in the bound buffer, in the form that OpenGL takes.
inline const void* bufferOffset(std::size_t bytes) {
    return reinterpret_cast<const void*>(bytes);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace stipple::ui
