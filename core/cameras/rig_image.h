#pragma once

#include <functional>

#include "core/cameras/calibration.h"

namespace stipple {

/// An image that a source has for a scan, of which nothing is read yet. Its functions throw Error.
struct RigImage {
    std::string camera;
    std::uint32_t scan = 0;
    /// For one in a bag, a name below the bag's.
    Path file;
    /// The file to blame for a calibration that is no camera's.
    Path calibration;
    /// From the scan's frame.
    std::function<Calibration()> calibrate;
    /// The width and the height.
    std::function<std::pair<int, int>()> measure;
    std::function<Picture()> read;
};

}  // namespace stipple
