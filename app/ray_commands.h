#pragma once

// The commands for cameras, voxels and rays. Each throws Error when it fails.

#include "core/raster/image_maps.h"
#include "core/rays/completion.h"
#include "core/rays/ray_request.h"

namespace stipple {

struct RayArguments {
    /// The scans whose points count, or that get files.
    ScanWindow scans;
    double voxel = 0.2;
    bool imageColours = false;
    RayRequest rays;
    bool fillMisses = false;
    std::uint32_t following = CompletionOptions().following;
    std::uint32_t around = 0;
    bool overlays = false;
};

void runRays(const Path& project, const Path& out, const RayArguments& given);
void runVoxels(const Path& project, const Path& out, const RayArguments& given);
void runCompletion(const Path& project, const Path& out, const RayArguments& given);
void runMaps(const Path& project, const Path& out, const RayArguments& given);

}  // namespace stipple
