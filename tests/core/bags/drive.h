#pragma once

// The drive that tests/fixtures/bags/write.py records: a robot that moves and turns steadily among fixed
// points.

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "core/io/source.h"
#include "core/model/cuboid.h"
#include "tests/core/bags/bag_writer.h"

namespace stipple::test {

using ::testing::AllOf;
using ::testing::HasSubstr;

inline constexpr int drivePoints = 120;

inline Pose placedAt(const Vec3& origin, double yaw) {
    const double cos = std::cos(yaw), sin = std::sin(yaw);
    return {{cos, -sin, 0, origin.x, sin, cos, 0, origin.y, 0, 0, 1, origin.z}};
}

inline const Pose lidarMount = placedAt({1, 0, 2}, std::acos(0.0));

inline Pose baseAt(double time) {
    return placedAt({10 * time, 2 * time, 0}, time / 2);
}

inline Vec3 worldPoint(int index) {
    return {20 * std::cos(index), 20 * std::sin(index), index % 7 * 1.0};
}

inline double delayOf(int index) {
    return 0.1 * index / drivePoints;
}

/// As the sensor measures the points in the sweep that starts at `time`.
inline std::vector<Vec3> sweepAt(double time) {
    std::vector<Vec3> points(drivePoints);
    for (int i = 0; i < drivePoints; ++i)
        points[i] = inverseOf(baseAt(time + delayOf(i)) * lidarMount) * worldPoint(i);
    return points;
}

inline std::unique_ptr<Source> openBag(const Path& path, const SourceOptions& options = {}) {
    Progress progress;
    return openSource(path, options, progress);
}

inline std::string bagRefusal(const Path& path, const SourceOptions& options = {}) {
    return errorOf([&] { openBag(path, options); });
}

inline std::string warningsIn(const Source& source) {
    std::string all;
    for (const std::string& warning : source.info().warnings) all += warning + '\n';
    return all;
}

inline std::vector<Record> recordsIn(const Source& source, std::size_t scan) {
    std::vector<Record> all;
    source.read(scan, [&](std::span<const Record> records) {
        all.insert(all.end(), records.begin(), records.end());
    });
    return all;
}

/// How far any point ends up from its place in the world, once it is deskewed and posed.
inline double worstMiss(const Source& source) {
    double worst = 0;
    for (std::size_t scan = 0; scan < source.info().scans.size(); ++scan) {
        std::vector<Record> records = recordsIn(source, scan);
        if (const Deskew deskew = source.deskew(scan)) deskew(records);
        for (const Record& record : records)
            worst = std::max(
                worst, (source.info().scans[scan].pose * record.position - worldPoint(record.index)).norm());
    }
    return worst;
}

inline void expectSamePose(const Pose& got, const Pose& wanted, double tolerance = 1e-5) {
    EXPECT_THAT(got.rows, testing::Pointwise(testing::DoubleNear(tolerance), wanted.rows));
}

}  // namespace stipple::test
