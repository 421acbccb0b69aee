#pragma once

#include <vtkShaderProgram.h>

#include <map>

#include "core/colouring/styles.h"
#include "core/raster/plan.h"

namespace stipple::ui {

/// The cubes, meshes and rays that are on the GPU. Every member needs the OpenGL context to be current.
class PropBuffers {
public:
    PropBuffers();
    ~PropBuffers();

    struct Cost {
        /// As many points would take as long.
        std::uint64_t points = 0;
        bool budgetReached = false;
    };

    /// With the program of shaders/props.vert in use. It uploads what is new, and drops what is gone.
    Cost draw(vtkShaderProgram& program, const DrawPlan& plan, std::uint64_t budget);

private:
    class Batch;
    /// By the prop that each was made of.
    using Batches = std::map<std::shared_ptr<const void>, std::unique_ptr<Batch>>;

    Batches batches_;
    /// What the cubes were coloured by.
    std::pair<std::shared_ptr<const Palette>, Display> look_;
};

}  // namespace stipple::ui
