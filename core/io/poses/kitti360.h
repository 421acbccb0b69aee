#pragma once

#include "core/io/poses/pose_file.h"
#include "core/io/sequence/source_files.h"

namespace stipple {

/// For a drive under KITTI-360's data_3d_raw, its pose file under data_poses, or an empty path.
Path findKitti360Poses(const SourceFiles& files);
/// The LiDAR's poses, in the frame of the drive's labelled windows. The file has the IMU's.
std::vector<ScanPose> readKitti360Poses(const Path& file, std::span<const Scan> scans,
                                        std::vector<std::string>& warnings);

}  // namespace stipple
