#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/base/progress.h"
#include "core/raster/plan.h"

namespace stipple {

/// The CPU back end. It uses all cores, and keeps its buffers between frames. For one thread at a time.
class CpuRaster {
public:
    CpuRaster();
    ~CpuRaster();

    /// Draws a plan into `pixels`: width * height values of 0xFFRRGGBB, top row first.
    /// Throws Cancelled soon after `progress` is cancelled, so that a slow frame can give way to a new one.
    void render(const DrawPlan& plan, std::span<std::uint32_t> pixels, const Progress& progress);

    /// The same in steps, for a view that comes in parts: draw() each, then finish() with any of them.
    void draw(const DrawPlan& plan, const Progress& progress);
    void finish(const DrawPlan& plan, std::span<std::uint32_t> pixels);

    /// For measurements: the depth of the opaque point in each pixel of the last picture, or infinity.
    std::vector<float> depths(const DrawPlan& plan) const;

private:
    struct Layers;

    std::unique_ptr<Layers> layers_;
};

}  // namespace stipple
