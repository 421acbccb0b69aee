// What SLAM programs and other people's tools leave behind is read rightly, or asked about.

#include <fmt/format.h>

#include "core/io/ambiguity.h"
#include "core/io/formats/pdal.h"
#include "core/model/eigen.h"
#include "core/sample/sample_drive.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

using namespace std::string_literals;

class SlamFolder : public ::testing::Test {
protected:
    SlamFolder() {
        Progress progress;
        writeSampleDrive(folder / "truth", {.scans = 6, .beams = 32, .columns = 512}, progress);
        truth = open(folder / "truth");
    }

    /// As "x y z" and then the quaternion, with w first or last.
    std::string rowOf(std::size_t scan, bool realFirst) const {
        const Eigen::Affine3d pose = toEigen(truth->info().scans[scan].pose);
        const Eigen::Quaterniond q(pose.linear());
        const Eigen::Vector3d t = pose.translation();
        return fmt::format("{} {} {} {}", t.x(), t.y(), t.z(),
                           fmt::join(realFirst ? std::array{q.w(), q.x(), q.y(), q.z()}
                                               : std::array{q.x(), q.y(), q.z(), q.w()},
                                     " "));
    }

    void writeScans(bool inWorld, bool viewpoints) const {
        for (std::size_t scan = 0; scan < 6; ++scan) {
            std::vector<Vec3> points = positionsOf(*truth, scan);
            for (Vec3& point : points) point = inWorld ? truth->info().scans[scan].pose * point : point;
            writeFile(run / fmt::format("Scans/170000000{}.pcd", scan),
                      fmt::format("FIELDS x y z\nSIZE 8 8 8\nVIEWPOINT {}\nPOINTS {}\nDATA binary\n{}",
                                  viewpoints ? rowOf(scan, true) : "0 0 0 1 0 0 0", points.size(),
                                  bytesOf(points)));
        }
    }

    void writePoses(const char* name, std::string text, const char* row, bool realFirst,
                    std::size_t first = 0) const {
        for (std::size_t scan = first; scan < 6; ++scan)
            text += fmt::format(fmt::runtime(row), rowOf(scan, realFirst), scan);
        writeFile(run / name, text);
    }

    double errorUnder(const SourceOptions& options) const {
        const Vec3 far{20, 20, 5};
        return (open(run, options)->info().scans.back().pose * far - truth->info().scans.back().pose * far)
            .norm();
    }

    TempFolder folder;
    Path run = folder / "run";
    std::unique_ptr<Source> truth;
};

TEST_F(SlamFolder, TheOverlapTestChoosesBetweenFormsOfARow) {
    writeScans(false, false);
    for (const bool realFirst : {false, true}) {
        for (const char* row : {"{0}\n", "170000000{1} {0}\n", "170000000{1} {0} 0 0 0 0 0 0\n"}) {
            writePoses("pose.json", "", row, realFirst);
            EXPECT_LT(errorUnder({.autoPoses = true}), 1e-3) << row << realFirst;
        }
    }
    EXPECT_THAT(warningsOf(run, {.autoPoses = true}), HasSubstr("time,x,y,z,qw,qx,qy,qz"));
    EXPECT_THAT(warningsOf(run), AllOf(HasSubstr("pose.json"), HasSubstr("--poses auto")));
    EXPECT_FALSE(open(run)->info().posed);
}

TEST_F(SlamFolder, AHeaderNamesTheColumnsAndUnposedScansCanBeSkipped) {
    writeScans(false, false);
    writePoses("poses.csv", "#timestamp p_RS_R_x p_RS_R_y p_RS_R_z q_RS_w q_RS_x q_RS_y q_RS_z\n",
               "170000000{1}000000000 {0}\n", true, 2);
    EXPECT_THAT(refusal(run), HasSubstr("--skip-unposed"));
    EXPECT_LT(errorUnder({.skipUnposed = true}), 1e-3);
    EXPECT_THAT(warningsOf(run, {.skipUnposed = true}), HasSubstr("2 of 6 scans"));
    const auto some = open(run, {.timeRange = {{2, 5}}, .every = 2});
    ASSERT_EQ(some->info().scans.size(), 2);
    EXPECT_EQ(some->info().scans[1].name, "1700000004.pcd");
}

TEST_F(SlamFolder, OtherColumnsAndUnitsDoNotMislead) {
    writeScans(false, false);
    writePoses("poses.csv", "time vx vy vz x y z qx qy qz qw\n", "170000000{1} 9 9 9 {0}\n", false);
    EXPECT_LT(errorUnder({}), 1e-3);
    writePoses("poses.csv",
               "%time field.header.seq field.header.stamp field.header.frame_id field.pose.position.x "
               "field.pose.position.y field.pose.position.z "
               "field.pose.orientation.x field.pose.orientation.y field.pose.orientation.z "
               "field.pose.orientation.w\n",
               "1800000000 {1} 170000000{1}000000000 odom {0}\n", false);
    EXPECT_LT(errorUnder({}), 1e-3);
    writeFile(
        run / "poses.csv",
        "time,x,y,z,roll (deg),pitch (deg),yaw (deg)\n1700000000,0,0,0,0,0,0\n1700000005,1,2,3,0,0,90\n");
    const Pose last = open(run, {.skipUnposed = true})->info().scans.back().pose;
    EXPECT_NEAR((last * Vec3{1, 0, 0} - Vec3{1, 3, 3}).norm(), 0, 1e-9);
}

TEST_F(SlamFolder, ADamagedPoseFileThatIsPassedOverIsNamed) {
    writeScans(false, false);
    writePoses("odom_poses.txt", "", "170000000{1} {0}\n", false);
    writeFile(run / "optimized_poses.txt", readFile(run / "odom_poses.txt") + "1700000006 1 2");
    EXPECT_THAT(warningsOf(run, {.autoPoses = true}),
                AllOf(HasSubstr("optimized_poses.txt"), HasSubstr("passed over")));
}

TEST_F(SlamFolder, NumbersInTheFirstColumnAreNoTimesAndOtherRecordsAreDoubted) {
    run = folder / "truth";
    remove(run / "calib.txt");
    writePoses("poses.txt", "", "{1} {0}\n", false);
    EXPECT_LT(errorUnder({}), 1e-3);
    EXPECT_THAT(warningsOf(run), testing::Not(HasSubstr("floats")));
    writeFile(folder / "wide/velodyne/000000.bin", bytesOf(positionsOf(*truth, 0)).substr(0, 48'000));
    EXPECT_THAT(warningsOf(folder / "wide"), HasSubstr("--doubles"));
}

TEST_F(SlamFolder, PosesThatThePointsIncludeAreNotAppliedTwice) {
    writeScans(false, true);
    EXPECT_LT(errorUnder({.autoPoses = true}), 1e-3);
    writeScans(true, true);
    EXPECT_EQ(open(run, {.autoPoses = true})->info().scans.back().pose, Pose{});
    writePoses("poses.txt", "", "170000000{1} {0}\n", false);
    EXPECT_THAT(warningsOf(run), AllOf(HasSubstr("world frame"), HasSubstr("--same-frame")));
}

class FoundData : public ::testing::Test {
protected:
    Path with(const Path& name, std::string_view content) const {
        writeFile(folder / name, content);
        return folder / name;
    }

    TempFolder folder;
};

TEST_F(FoundData, KittiRawIsPlacedByOxts) {
    for (const int scan : {0, 1}) {
        with(fmt::format("day/drive/velodyne_points/data/000000000{}.bin", scan),
             bytesOf<float>({1, 2, 3, 0}));
        with(fmt::format("day/drive/oxts/data/000000000{}.txt", scan),
             fmt::format("60 8.00{} 100 0 0 1.57079632679 0 0\n", scan));
    }
    with("day/drive/velodyne_points/timestamps.txt", "2011-09-26 13:02:25.25\n2011-09-26 13:02:25.75\n");
    with("day/calib_imu_to_velo.txt", "calib_time: 25-May-2012\nR: 1 0 0 0 1 0 0 0 1\nT: -0.8 0 0\n");
    const Scan second = open(folder / "day/drive", {.autoPoses = true})->info().scans.at(1);
    EXPECT_LT((second.pose.origin() - Vec3{55.66, 0.8, 0}).norm(), 0.01);
    EXPECT_EQ(second.time, 1317042145.75);
}

TEST_F(FoundData, Kitti360IsPlacedThroughItsImuAndItsCamera) {
    for (const int scan : {0, 1})
        with(fmt::format("data_3d_raw/d/velodyne_points/data/000000000{}.bin", scan),
             bytesOf<float>({1, 2, 3, 0}));
    with("data_poses/d/poses.txt", "1 1 0 0 100 0 1 0 0 0 0 1 0\n");
    with("calibration/calib_cam_to_pose.txt",
         "image_00: 0 -1 0 1 1 0 0 0 0 0 1 0\nimage_01: 1 0 0 0 0 1 0 0 0 0 1 0\n");
    with("calibration/calib_cam_to_velo.txt", "1 0 0 0.5 0 1 0 0 0 0 1 0\n");
    const Path drive = folder / "data_3d_raw/d";
    EXPECT_THAT(warningsOf(drive), HasSubstr("--poses auto"));
    EXPECT_THROW(open(drive, {.asking = true}), Ambiguous);
    const auto source = open(drive, {.autoPoses = true, .skipUnposed = true});
    EXPECT_EQ((source->info().scans.at(0).pose * Vec3{1, 2, 3}), (Vec3{99, 0.5, 3}));
}

TEST_F(FoundData, RellisVelodyneFacesTheOtherWay) {
    for (const char* sensor : {"os1", "vel"})
        with(fmt::format("{}_cloud_node_kitti_bin/000000.bin", sensor), bytesOf<float>({1, 2, 3, 0}));
    with("poses.txt", "1 0 0 10 0 1 0 0 0 0 1 0\n");
    const auto placed = [&](const char* name) {
        return open(folder / name)->info().scans[0].pose * Vec3{1, 2, 3};
    };
    EXPECT_EQ(placed("os1_cloud_node_kitti_bin"), (Vec3{11, 2, 3}));
    EXPECT_EQ(placed("vel_cloud_node_kitti_bin"), (Vec3{9, -2, 3}));
}

TEST_F(FoundData, ASuperviselyProjectOpensAsItsEpisode) {
    with("meta.json", "{}");
    with("a/pointcloud/0.pcd", "FIELDS x y z\nPOINTS 1\nDATA ascii\n1 2 3\n");
    EXPECT_EQ(open(folder.path())->info().scans.at(0).name, "0.pcd");
    with("b/pointcloud/0.pcd", "");
    EXPECT_THAT(refusal(folder.path()), HasSubstr("open one of them"));
}

TEST_F(FoundData, ATrainingSetInsideItsSourceDoesNotBecomeTheSource) {
    with("velodyne/000000.bin", bytesOf<float>({1, 2, 3, 0}));
    exportTo(folder / "train", *open(folder.path()), {{10}}, {.format = "npy", .merge = true});
    EXPECT_EQ(open(folder.path())->info().scans.at(0).name, "000000.bin");
}

TEST_F(FoundData, ABinFileOfAnotherWidthIsAskedAbout) {
    std::mt19937 random(1);
    std::uniform_real_distribution<double> unit;
    for (const int width : {3, 4, 6, 8}) {
        std::vector<double> values;
        for (int i = 0; i < 600 * width; ++i) {
            const int column = i % width;
            values.push_back(column < 2    ? 40 * unit(random) - 20
                             : column == 2 ? -1 - unit(random)
                                           : unit(random));
        }
        const Path floats = with("a.bin", bytesOf(std::vector<float>(values.begin(), values.end())));
        EXPECT_THAT(refusal(floats),
                    HasSubstr(width == 4 ? "no error" : fmt::format("choose --record-width {}", width)));
        const Path doubles = with("b.bin", bytesOf(values));
        EXPECT_THAT(refusal(doubles), HasSubstr(fmt::format("choose --record-width {} --doubles", width)));
        EXPECT_EQ(positionsOf(*open(doubles, {.recordWidth = width, .doubles = true}))[1].x, values[width]);
    }
    EXPECT_EQ(labelsOf(*open(with("c.bin", bytesOf<float>({7, 1, 2, 3})), {.columns = "label,x,y,z"})),
              (Labels{{7}}));
}

TEST_F(FoundData, LasersThatFireInTurnAreNoWiderRecordButScoresAre) {
    std::mt19937 random(1);
    const auto unit = [&] { return std::uniform_real_distribution<float>()(random); };
    std::vector<float> sweep, threes, painted, grid;
    for (int i = 0; i < 6000; ++i) {
        const int firing = i / 16;
        const float range = i % 2 == 0 ? 6 : 20, x = range * std::cos(0.017F * static_cast<float>(firing)),
                    y = range * std::sin(0.017F * static_cast<float>(firing)), z = i % 2 == 0 ? -1.5F : 3;
        sweep.insert(sweep.end(), {x, y, z, unit()});
        threes.insert(threes.end(), {x, y, z});
        painted.insert(painted.end(),
                       {40 * unit() - 20, 40 * unit() - 20, -unit(), unit(), unit(), unit(), unit(), unit()});
        grid.insert(grid.end(), {static_cast<float>(i % 4), static_cast<float>(firing % 9), -unit(), 0});
    }
    EXPECT_EQ(recordsOf(*open(with("a.bin", bytesOf(sweep)))).size(), 6000);
    EXPECT_EQ(recordsOf(*open(with("a.bin", bytesOf(grid)))).size(), 6000);
    EXPECT_THAT(refusal(with("a.bin", bytesOf(threes))), HasSubstr("choose --record-width 3"));
    EXPECT_THAT(refusal(with("a.bin", bytesOf(painted))), HasSubstr("choose --record-width 8"));
}

TEST_F(FoundData, OustersColumnsAreFoundUnlessAProjectWasMadeWithoutThem) {
    const Path file =
        with("a.csv",
             "# frame num: 0\n# TIMESTAMP (ns), ROW, COLUMN, X1 (mm), Y1 (mm), Z1 (mm)\n9,0,1,1500,-20,7\n");
    EXPECT_EQ(positionsOf(*open(file))[0], (Vec3{1500, -20, 7}));
    EXPECT_EQ(open(file)->info().frame.metresPerUnit, 0.001);
    EXPECT_EQ(positionsOf(*open(file, sourceOptionsFromJson("{}")))[0], (Vec3{9, 0, 1}));
}

TEST_F(FoundData, LikelyLabelFieldsAndGuessedClassesAreNamed) {
    const Path dales =
        with("a.ply",
             "ply\nformat ascii 1.0\nelement testing 1\nproperty float x\nproperty float y\n"
             "property float z\nproperty int sem_class\nproperty int ins_class\nend_header\n1 2 3 4 5\n");
    EXPECT_THAT(warningsOf(dales), HasSubstr("--label-field sem_class --instance-field ins_class"));
    EXPECT_THROW(open(dales, {.asking = true}), Ambiguous);
    EXPECT_THAT(warningsOf(with("b.csv", "x,y,z,label,class\n1,2,3,4,5\n")),
                HasSubstr("--label-field class --instance-field label"));
    const Path urban = with("c.csv", "x,y,z,class\n1,2,3,0\n");
    EXPECT_THAT(warningsOf(urban), HasSubstr("0 means unlabelled"));
    EXPECT_FALSE(open(urban, {.classes = "numbered", .asking = true})->info().schema.isUnlabelled(0));

    std::string window = "x,y,z,semantic,instance\n";
    for (int i = 0; i < 5000; ++i) window += "1,2,3,0,0\n";
    const auto kitti360 = open(with("d.csv", window + "1,2,3,11,11002\n"));
    EXPECT_EQ(labelsOf(*kitti360)[0].back(), makeLabel(11, 2));
    EXPECT_EQ(kitti360->info().schema.describe(11).name, "building");
}

TEST_F(FoundData, WhatAFolderPassesOverIsNamed) {
    for (const char* name : {"t/a.xyz", "t/exposed_rock.xyz"}) with(name, "1 2 3\n");
    EXPECT_THAT(warningsOf(folder / "t"), AllOf(HasSubstr("exposed_rock.xyz"), HasSubstr("--all-files")));
    EXPECT_EQ(open(folder / "t", {.allFiles = true})->info().scans.size(), 2);
    for (const char* name : {"u/a.las", "u/a.laz"}) with(name, LasFile().bytes());
    EXPECT_THAT(warningsOf(folder / "u"), HasSubstr("a.las and a.laz"));
    EXPECT_THAT(warningsOf(folder / "u/a.las", {.columns = "x,y,z"}), HasSubstr("--columns has no effect"));
}

TEST_F(FoundData, MessagesNameTheTrueCause) {
    std::string las = LasFile().bytes();
    las[247] = 0;
    EXPECT_THAT(refusal(with("a.las", las)), HasSubstr("claims no points, but 2 follow"));
    EXPECT_THAT(refusal(with("a.pcd", "FIELDS x y z\nPOINTS 1\nDATA ascii\n1 2 3 4\n1 2 3 4\n")),
                HasSubstr("line 4 has 4 values"));

    const Path room = with("room/room.txt", "1.5 2.5 3.5 10 20 30\n");
    with("room/Annotations/chair_1.txt",
         "1.5 2.5 3.5 10\0"
         "20 30\n"s);
    EXPECT_EQ(labelsOf(*open(room)), (Labels{{makeLabel(8, 1)}}));
    EXPECT_THAT(warningsOf(room), HasSubstr("chair_1.txt"));
}

TEST_F(FoundData, PdalWorksInAFolderWithAHashInItsName) {
    if (!findPdal()) GTEST_SKIP() << "no pdal";
    const Path las = with("t#1/a.las", LasFile().bytes());
    runPdal(las, {"translate", las.string(), (folder / "t#1/b.las").string()}, Progress());
    EXPECT_EQ(recordsOf(*open(folder / "t#1/b.las")).size(), 2);
}

}  // namespace
}  // namespace stipple::test
