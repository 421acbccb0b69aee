#pragma once

#include "core/base/progress.h"
#include "core/cameras/camera_rig.h"

namespace stipple {

class Project;

struct MapOptions {
    /// The images are those of the scans in its window.
    Play play;
    /// Empty for every camera.
    std::string camera;
    /// The scans on either side whose points make a map denser.
    std::uint32_t around = 0;
    /// Also writes each image with its points on it.
    bool overlays = false;
};

/// Writes `out`/CAMERA/{class,instance,depth}/IMAGE.png as 16-bit grey, whole or not at all, and returns the
/// number of images. Depth is in 256ths of a unit along the view, and 0 where no point is seen.
std::size_t exportMaps(const Project& project, const CameraRig& rig, const Path& out,
                       const MapOptions& options, Progress& progress);

}  // namespace stipple
