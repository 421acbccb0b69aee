#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/io/poses/number_rows.h"
#include "core/io/source_options.h"
#include "core/model/scan.h"

namespace stipple {

struct ScanPose {
    std::optional<Pose> pose;
    /// For a message.
    std::string whyNone;
};

/// One way to read a pose file, with an entry for each scan.
struct PoseReading {
    /// As pose_columns.h has it.
    std::string form;
    std::vector<ScanPose> poses;
    /// Only the values suggested the form.
    bool guessed = false;
};

/// At least one reading, the most usual first. With `numberIsLine`, a scan's number must be its row. Doubts
/// are appended to `warnings`.
std::vector<PoseReading> readPoses(const Path& file, std::span<const Scan> scans, bool numberIsLine,
                                   const SourceOptions& options, std::vector<std::string>& warnings);

/// The quaternion is x, y, z, w, of any length.
Pose poseFromQuaternion(const Vec3& position, const std::array<double, 4>& quaternion);
/// The pose `share` of the way from one to the other.
Pose interpolate(const Pose& from, const Pose& to, double share);

/// The first line of a KITTI calibration file that starts with one of `keys`, which are in lower case.
std::optional<NumberRow> findCalibrationRow(const Path& file, std::initializer_list<std::string> keys);

/// `Tr` of a KITTI calibration file: from the LiDAR's frame to the camera's.
Pose readCalibration(const Path& file);

/// Sets the scans' times from a file with one time a line. Returns false if it has too few.
bool readTimes(const Path& file, std::span<Scan> scans, bool numberIsLine);

/// The time that a scan's name stands for, as in 1634567890.25.pcd.
std::optional<double> timeInName(const std::string& name);

/// The LiDAR's pose for a camera's: inverse(Tr) * pose * Tr.
Pose toLidarPose(const Pose& cameraPose, const Pose& calibration);

}  // namespace stipple
