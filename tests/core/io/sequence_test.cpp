#include <fmt/format.h>

#include "core/io/ambiguity.h"
#include "core/io/paths.h"
#include "core/io/poses/pose_file.h"
#include "core/model/eigen.h"
#include "core/sample/sample_drive.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

/// Two scans of text, named by their times. The second holds a no-return record.
class Folder : public ::testing::Test {
protected:
    Folder() {
        writeFile(scans / "9.5.csv", "x,y,z,ring,label\n1,0,0,7,10\n");
        writeFile(scans / "10.25.csv", "x,y,z,ring,label\n0,0,0,8,0\n2,0,0,9,40\n");
    }

    std::unique_ptr<Source> withPoses(std::string_view text) {
        writeFile(scans / "Poses.TXT", text);
        return open(scans);
    }

    /// The second scan is turned left by a right angle and moved.
    std::unique_ptr<Source> posed() {
        return withPoses("1 0 0 0 0 1 0 0 0 0 1 0\n0 -1 0 5000000.5 1 0 0 0 0 0 1 0\n");
    }

    TempFolder folder;
    Path scans = folder / "scans";
};

TEST(NaturalOrder, ComparesNumbersAndTimes) {
    const std::vector<std::string> names{"2.pcd", "10.25.pcd", "10.5.pcd", "scan2.pcd", "Scan10.pcd"};
    EXPECT_TRUE(std::ranges::is_sorted(names, naturalLess));
}

TEST_F(Folder, WithNoPosesEachScanKeepsItsFrame) {
    const auto source = open(scans);
    EXPECT_FALSE(source->info().posed);
    EXPECT_EQ(source->info().scans[0].name, "9.5.csv");
    EXPECT_EQ(source->info().scans[1].time, 10.25);
    EXPECT_THAT(errorOf([&] { exportTo(folder / "a.ply", *source, labelsOf(*source)); }),
                HasSubstr("no poses"));
}

TEST_F(Folder, EveryFormOfPoseFileGivesTheSamePose) {
    for (const char* text : {
             "1 0 0 0 0 1 0 0 0 0 1 0\n0 -1 0 3.5 1 0 0 0 0 0 1 0\n",
             "\xEF\xBB\xBFPoses of run 2\r\n\r\n1;0;0;0;0;1;0;0;0;0;1;0\r\n0;-1;0;3,5;1;0;0;0;0;0;1;0\r\n",
             "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1\n0,-1,0,3.5,1,0,0,0,0,0,1,0,0,0,0,1\n",
             "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n\n0\t-1\t0\t3.5\n1 0 0 0\n0 0 1 0\n0 0 0 1\n",
             "10.25.csv 0 -1 0 3.5 1 0 0 0 0 0 1 0\n9.5.csv 1 0 0 0 0 1 0 0 0 0 1 0\n",
             "10.25 0 -1 0 3.5 1 0 0 0 0 0 1 0\n9.5 1 0 0 0 0 1 0 0 0 0 1 0\n",
             "t,x,y,z,q_w,q_x,q_y,q_z\n9.5,0,0,0,1,0,0,0\n10.25,3.5,0,0,2,0,0,2\n",
             "# time tx ty tz qx qy qz qw\n9.5 0 0 0 0 0 0 1\n10 3 0 0 0 0 2 2\n10.5 4 0 0 0 0 2 2\n",
         }) {
        const Vec3 placed = withPoses(text)->info().scans[1].pose * Vec3{1, 0, 0};
        EXPECT_LT((placed - Vec3{3.5, 1, 0}).norm(), 1e-12) << text;
    }
}

TEST_F(Folder, OffersTheFilesThatCouldBeItsPoses) {
    writeFile(folder / "scans-notes.txt", "1 2 3\n");
    EXPECT_NO_THROW(askAboutPoses(scans, {}));
    writeFile(folder / "scans-utm.txt", "9.5 1 0 0 0 0 1 0 0 0 0 1 0\n10.25 1 0 0 7 0 1 0 0 0 0 1 0\n");
    EXPECT_THAT(errorOf([&] { askAboutPoses(scans, {}); }),
                AllOf(HasSubstr("scans-utm.txt"), HasSubstr("--no-poses")));
    EXPECT_NO_THROW(askAboutPoses(scans, {.noPoses = true}));
}

TEST_F(Folder, RefusesPosesThatDoNotFit) {
    const auto message = [&](const char* text) { return errorOf([&] { withPoses(text); }); };
    EXPECT_THAT(message("1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 1 0 0 0 0 1\n"),
                HasSubstr("line 2 has 11 values"));
    EXPECT_THAT(message("1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 0 0 0 0 0 1 0\n"),
                HasSubstr("line 2: the pose is not a rotation"));
    EXPECT_THAT(message("50 0 0 0 0 0 0 1\n51 0 0 0 0 0 0 1\n"), HasSubstr("no pose near the time 9.500"));
    EXPECT_THAT(message("other 1 0 0 0 0 1 0 0 0 0 1 0\n"), HasSubstr("no line is named after scan 9.5.csv"));
    EXPECT_THAT(message("n/a,0,0,0,0,0,0,1\n10.2,0,0,0,0,0,0,1\n10.3,0,0,0,0,0,0,1\n"),
                HasSubstr("line 1: "));
}

TEST_F(Folder, ExportsPatchedCopiesOfARange) {
    exportTo(folder / "out", *posed(), {{10}, {0, 50}}, {.scans = {{1, 1}}});
    EXPECT_THAT(listFolder(folder / "out"), ElementsAre(folder / "out/10.25.csv"));
    EXPECT_EQ(readFile(folder / "out/10.25.csv"), "x,y,z,ring,label\n0,0,0,8,0\n2,0,0,9,50\n");
    EXPECT_THAT(errorOf([&] { exportTo(folder / "out", *posed(), {}, {.scans = {{1, 2}}}); }),
                HasSubstr("the last is 1"));
}

TEST_F(Folder, MergesMapsFiltersAndColours) {
    writeFile(folder / "map.yaml", "learning_map: {10: 1, 40: 9}\nlearning_map_inv: {1: 10, 9: 40}\n");
    const auto source = posed();
    exportTo(folder / "all.csv", *source, labelsOf(*source), {.merge = true});
    EXPECT_EQ(readFile(folder / "all.csv"),
              "x,y,z,label,instance,ring\n1,0,0,10,0,7\n5000000.5,2,0,40,0,9\n");

    exportTo(folder / "road.pcd", *source, labelsOf(*source),
             {.onlyClasses = {40}, .merge = true, .classMap = folder / "map.yaml", .classColours = true});
    const auto road = open(folder / "road.pcd");
    const std::vector<Record> records = recordsOf(*road);
    ASSERT_EQ(records.size(), 1);
    EXPECT_EQ(records[0].position, (Vec3{5000000.5, 2, 0}));
    EXPECT_EQ(road->info().schema.describe(records[0].label).name, "road");
    EXPECT_EQ(records[0].colour, source->info().schema.describe(40).colour);
    EXPECT_THAT(
        errorOf([&] { exportTo(folder / "x", *source, {{11}, {0, 0}}, {.classMap = folder / "map.yaml"}); }),
        HasSubstr("class 11"));
}

TEST_F(Folder, AnotherFormatOpensAsTheSameSequence) {
    const auto source = posed();
    for (const std::string format : {"semantickitti", "pcd", "ply", "las"}) {
        exportTo(folder / format, *source, labelsOf(*source), {.format = format});
        const auto copy = open(folder / format);
        EXPECT_EQ(labelsOf(*copy), labelsOf(*source)) << format;
        EXPECT_LT((copy->info().scans[1].pose * positionsOf(*copy, 1)[1] - Vec3{5000000.5, 2, 0}).norm(),
                  1e-6)
            << format;
        EXPECT_EQ(copy->info().scans[1].time, 10.25) << format;
    }
    EXPECT_THAT(errorOf([&] { exportTo(scans, *source, labelsOf(*source), {.format = "pcd"}); }),
                HasSubstr("is the source"));
}

TEST(NuScenes, PairsScansPosesAndLabelsThroughItsTables) {
    const TempFolder root;
    const auto table = [&](const char* name, const std::string& rows) {
        writeFile(root / "v1.0-mini" / name, '[' + rows + ']');
    };
    const auto frame = [&](const char* token, const char* sample, int time, bool key) {
        writeFile(root / fmt::format("samples/LIDAR_TOP/{}.pcd.bin", token), bytesOf<float>({1, 0, 0, 9, 0}));
        return fmt::format(
            R"({{"token":"{0}","sample_token":"{1}","ego_pose_token":"e","calibrated_sensor_token":"c",
            "timestamp":{2},"is_key_frame":{3},"filename":"samples/LIDAR_TOP/{0}.pcd.bin"}})",
            token, sample, time, key);
    };
    table("scene.json", R"({"token":"1","name":"scene-1"},{"token":"2","name":"scene-2"})");
    table("sample.json", R"({"token":"s1","scene_token":"1"},{"token":"s2","scene_token":"2"})");
    table("sample_data.json", frame("a", "s1", 500000, true) + ',' + frame("b", "s1", 0, true) + ',' +
                                  frame("c", "s1", 1, false) + ',' + frame("d", "s2", 0, true));
    table("ego_pose.json", R"({"token":"e","translation":[100,0,0],"rotation":[0.7071068,0,0,0.7071068]})");
    table("calibrated_sensor.json", R"({"token":"c","translation":[1,0,2],"rotation":[1,0,0,0]})");
    table("lidarseg.json",
          R"({"token":"l","sample_data_token":"a","filename":"lidarseg/v1.0-mini/a_lidarseg.bin"})");
    writeFile(root / "lidarseg/v1.0-mini/a_lidarseg.bin", "\x11");

    EXPECT_THAT(refusal(root.path()), HasSubstr("--scene scene-2"));
    const auto source = open(root.path(), {.scene = "scene-1"});
    EXPECT_EQ(labelsOf(*source), (Labels{{0}, {17}}));
    EXPECT_LT((source->info().scans[1].pose * positionsOf(*source, 1)[0] - Vec3{100, 2, 2}).norm(), 1e-6);
    exportTo(root / "out", *source, {{24}, {17}});
    EXPECT_EQ(readFile(root / "out/lidarseg/v1.0-mini/b_lidarseg.bin"), "\x18");
    EXPECT_THAT(errorOf([&] { exportTo(root / "out", *source, {{256}, {17}}); }),
                HasSubstr("class 256 does not fit"));
}

/// Replaces the pose file of a copy of a drive, and returns the warnings.
class PoseDoubts {
public:
    explicit PoseDoubts(const Path& drive)
        : original_(open(drive)), calibration_(readCalibration(drive / "calib.txt")) {
        fs::copy(drive / "velodyne", folder_ / "velodyne");
    }

    std::string with(const std::function<Eigen::Affine3d(Eigen::Affine3d)>& spoil) const {
        std::string text;
        for (const Scan& scan : original_->info().scans)
            text += fmt::format("{}\n", fmt::join(toPose(spoil(toEigen(scan.pose))).rows, " "));
        writeFile(folder_ / "poses.txt", text);
        return fmt::format("{}", fmt::join(open(folder_.path())->info().warnings, "\n"));
    }

    void expectEachCause() const {
        const Eigen::Affine3d tr = toEigen(calibration_);
        EXPECT_EQ(with([](const auto& pose) { return pose; }), "");
        EXPECT_THAT(with([](const auto& pose) { return pose.inverse(); }), HasSubstr("inverted"));
        EXPECT_THAT(with([&](const auto& pose) { return tr * pose * tr.inverse(); }),
                    HasSubstr("no calibration file"));
        for (const double factor : {0.0, 0.6, 1.7}) {
            EXPECT_THAT(with([&](auto pose) {
                            pose.translation() *= factor;
                            return pose;
                        }),
                        HasSubstr("wrong pose file"))
                << factor;
        }
    }

private:
    TempFolder folder_;
    std::unique_ptr<Source> original_;
    Pose calibration_;
};

/// In metres and degrees.
std::pair<double, double> estimationError(const Path& drive) {
    const auto truth = open(drive), estimated = open(drive, {.estimatePoses = true});
    const Eigen::Affine3d error =
        toEigen(truth->info().scans.back().pose).inverse() * toEigen(estimated->info().scans.back().pose);
    return {error.translation().norm(), Eigen::AngleAxisd(error.linear()).angle() * 180 / std::numbers::pi};
}

TEST(Poses, AreDoubtedAndEstimatedOnTheSampleDrive) {
    const TempFolder drive;
    Progress progress;
    writeSampleDrive(drive.path(), {.scans = 6, .beams = 32, .columns = 1024}, progress);
    PoseDoubts(drive.path()).expectEachCause();
    const auto [metres, degrees] = estimationError(drive.path());
    EXPECT_LT(metres, 0.1);
    EXPECT_LT(degrees, 0.2);
}

TEST(Poses, AreDoubtedAndEstimatedOnRealDrives) {
    for (const char* name : {"00", "01", "04"}) {
        SCOPED_TRACE(name);
        const auto drive = realData(Path("semantickitti/sequences") / name);
        if (!drive) GTEST_SKIP() << "no real data";
        PoseDoubts(*drive).expectEachCause();
        const auto [metres, degrees] = estimationError(*drive);
        fmt::print("sequence {}: scan 9 is off by {:.3f} m and {:.3f} degrees\n", name, metres, degrees);
        EXPECT_LT(metres, 0.3);
        EXPECT_LT(degrees, 0.5);
    }
}

}  // namespace
}  // namespace stipple::test
