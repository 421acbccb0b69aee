#include "core/io/poses/kitti360.h"

#include <algorithm>

#include "core/model/eigen.h"

namespace stipple {
namespace {

Eigen::Affine3d transformIn(const Path& file, const std::vector<double>& numbers) {
    if (numbers.size() != 12 || !Eigen::Matrix<double, 12, 1>(numbers.data()).allFinite())
        failIn(file, "needs the 12 numbers of the first camera's transform");
    Pose pose;
    std::ranges::copy(numbers, pose.rows.begin());
    return toEigen(pose);
}

Eigen::Affine3d lidarToImu(const Path& calibration) {
    const Path toImu = calibration / "calib_cam_to_pose.txt", toLidar = calibration / "calib_cam_to_velo.txt";
    const std::vector<NumberRow> rows = readNumberRows(toLidar);
    return transformIn(toImu, findCalibrationRow(toImu, {"image_00"}).value_or(NumberRow()).numbers) *
           transformIn(toLidar, rows.empty() ? std::vector<double>() : rows[0].numbers)
               .inverse(Eigen::Isometry);
}

}  // namespace

Path findKitti360Poses(const SourceFiles& files) {
    const Path drive = files.scans[0].points.parent_path().parent_path().parent_path();
    const Path file = drive.parent_path().parent_path() / "data_poses" / drive.filename() / "poses.txt";
    std::error_code unreadable;
    return exists(file, unreadable) ? file : Path();
}

std::vector<ScanPose> readKitti360Poses(const Path& file, std::span<const Scan> scans,
                                        std::vector<std::string>& warnings) {
    const Eigen::Affine3d mounting =
        lidarToImu(file.parent_path().parent_path().parent_path() / "calibration");
    std::vector<ScanPose> poses = readPoses(file, scans, false, {}, warnings)[0].poses;
    for (ScanPose& scan : poses) {
        if (scan.pose) scan.pose = toPose(toEigen(*scan.pose) * mounting);
    }
    return poses;
}

}  // namespace stipple
