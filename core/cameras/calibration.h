#pragma once

// A calibrated camera is a 3 x 4 matrix, held in a Pose: it takes a point to a pixel times the point's depth.

#include <vector>

#include "core/base/error.h"
#include "core/cameras/lens.h"

namespace stipple {

struct Calibration {
    Pose toPixels;
    Distortion distortion;
};

/// The camera that projects exactly as the matrix does. Throws Error for a matrix that is no camera's.
/// The matrix has pixel centres at whole numbers, as in OpenCV, and the camera has them at halves.
Camera cameraFromMatrix(const Pose& toPixels, int width, int height);

/// The same camera for a part of its picture: the one that starts at `corner`, magnified by `zoom`.
Camera cropped(const Camera& camera, const Pixel& corner, double zoom, int width, int height);

/// `P<number> * R0_rect * Tr` of a KITTI calibration file, which need not have the second.
Pose readKittiCamera(const Path& file, int number);

/// `intrinsic * extrinsic` of a SUSTechPOINTS file, and any distortion that it states.
Calibration readSustechCamera(const Path& file);

/// The `frames` of a NeRF-style file, each with `intrinsics` and `camtoworld`, in OpenCV's axes.
std::vector<Lens> readFrames(const Path& file);

}  // namespace stipple
