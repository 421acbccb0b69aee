#include "core/io/poses/oxts.h"

#include <numbers>

#include "core/io/paths.h"
#include "core/model/eigen.h"

namespace stipple {
namespace {

constexpr double earthRadius = 6378137, radiansPerDegree = std::numbers::pi / 180;

/// KITTI keeps it in the folder of the day, above the drives.
Eigen::Affine3d lidarToImu(const Path& drive, std::vector<std::string>& warnings) {
    Path file = findIn(drive, {"calib_imu_to_velo.txt"});
    if (file.empty()) file = findIn(drive.parent_path(), {"calib_imu_to_velo.txt"});
    Eigen::Affine3d toLidar = Eigen::Affine3d::Identity();
    if (file.empty()) {
        warnings.push_back(drive.string() +
                           ": calib_imu_to_velo.txt is neither in it nor beside it, so the LiDAR is "
                           "taken to sit where the IMU does, and turns will smear");
        return toLidar;
    }
    const auto turn = findCalibrationRow(file, {"r"}), shift = findCalibrationRow(file, {"t"});
    if (!turn || !shift || turn->numbers.size() != 9 || shift->numbers.size() != 3)
        failIn(file, "needs a line R with 9 numbers and a line T with 3");
    toLidar.linear() = Eigen::Matrix3d(turn->numbers.data()).transpose();
    toLidar.translation() = Eigen::Vector3d(shift->numbers.data());
    return toLidar.inverse(Eigen::Isometry);
}

}  // namespace

Path findOxts(const SourceFiles& files) {
    for (const Path& drive : {files.root, files.root.parent_path()}) {
        if (std::error_code unreadable; is_directory(drive / "oxts/data", unreadable))
            return drive / "oxts/data";
    }
    return {};
}

std::vector<ScanPose> readOxts(const Path& folder, std::span<const Scan> scans,
                               std::vector<std::string>& warnings) {
    const Eigen::Affine3d mounting = lidarToImu(folder.parent_path().parent_path(), warnings);
    std::vector<ScanPose> poses;
    std::optional<Eigen::Vector3d> origin;
    double radius = 0;
    for (const Scan& scan : scans) {
        const Path file = folder / (scanStem(scan.name) + ".txt");
        if (!exists(file)) {
            poses.push_back(
                {.whyNone = fmt::format("{}: has no record for scan {}", folder.string(), scan.name)});
            continue;
        }
        const std::vector<NumberRow> rows = readNumberRows(file);
        if (rows.empty() || rows[0].numbers.size() < 6 || !(std::abs(rows[0].numbers[0]) < 90) ||
            !Eigen::Matrix<double, 6, 1>(rows[0].numbers.data()).allFinite()) {
            failIn(file, "does not start with latitude, longitude, altitude, roll, pitch and yaw");
        }
        const std::vector<double>& values = rows[0].numbers;
        // Mercator's projection, true to scale at the start.
        const double latitude = values[0] * radiansPerDegree;
        if (!origin) radius = earthRadius * std::cos(latitude);
        const Eigen::Vector3d place(radius * values[1] * radiansPerDegree,
                                    radius * std::asinh(std::tan(latitude)), values[2]);
        if (!origin) origin = place;
        poses.push_back({toPose(Eigen::Translation3d(place - *origin) *
                                Eigen::AngleAxisd(values[5], Eigen::Vector3d::UnitZ()) *
                                Eigen::AngleAxisd(values[4], Eigen::Vector3d::UnitY()) *
                                Eigen::AngleAxisd(values[3], Eigen::Vector3d::UnitX()) * mounting)});
    }
    return poses;
}

}  // namespace stipple
