#pragma once

#include "core/io/poses/pose_file.h"
#include "core/io/sequence/source_files.h"

namespace stipple {

/// The folder of a KITTI raw drive's GPS and IMU records, or an empty path.
Path findOxts(const SourceFiles& files);
/// The LiDAR's poses, with x east, y north and the first record at the origin.
std::vector<ScanPose> readOxts(const Path& folder, std::span<const Scan> scans,
                               std::vector<std::string>& warnings);

}  // namespace stipple
