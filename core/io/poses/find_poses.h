#pragma once

#include "core/io/poses/pose_file.h"
#include "core/io/sequence/source_files.h"

namespace stipple {

/// The time of each scan, from the data set's tables, a file of times or the scans' names.
void setTimes(const SourceFiles& files, SourceInfo& info);

/// The pose file that needs no --poses auto, or an empty path.
Path findUsualPoseFile(const SourceFiles& files);
/// The likeliest file near the scans whose name suggests poses and which has one for some scan.
/// What is wrong with any likelier one goes into `faults`.
Path findOtherPoseFile(const SourceFiles& files, std::span<const Scan> scans,
                       std::vector<std::string>& faults);
/// Those in the scans' own headers, unless they are all the same.
std::vector<ScanPose> viewpointsOf(const SourceFiles& files);

}  // namespace stipple
