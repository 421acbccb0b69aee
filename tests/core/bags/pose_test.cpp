#include "core/edit/editor.h"
#include "core/io/ambiguity.h"
#include "core/io/poses/trajectory.h"
#include "core/project/importer.h"
#include "core/sample/sample_drive.h"
#include "tests/core/bags/drive.h"
#include "tests/support/brute_force.h"
#include "tests/support/clouds.h"

namespace stipple::test {
namespace {

class BagPoses : public testing::Test {
protected:
    /// Five scans, whose time field holds `valueOf(scan's time, point's delay)`.
    void addScans(
        const std::string& field = "time", Scalar type = Scalar::Float32,
        const std::function<double(double, double)>& valueOf = [](double, double delay) { return delay; },
        double stampDelay = 0) {
        for (int scan = 0; scan < 5; ++scan) {
            std::vector<double> values(drivePoints);
            for (int i = 0; i < drivePoints; ++i) values[i] = valueOf(0.1 * scan, delayOf(i));
            bag.addCloud(0.1 * scan + stampDelay,
                         CloudToWrite::of(sweepAt(0.1 * scan)).with(field, type, values));
        }
    }

    void forEachTick(const std::function<void(double, const Pose&)>& add, double first = -0.013) {
        for (int tick = 0; tick < 20; ++tick) add(first + 0.03 * tick, baseAt(first + 0.03 * tick));
    }

    void addTf(double first = -0.013) {
        forEachTick(
            [&](double time, const Pose& pose) { bag.addTransform(time, "/odom", "base_link", pose); },
            first);
        bag.addTransform({}, "base_link", "/lidar", lidarMount);
    }

    Path file() const { return bag.write(folder / "run"); }

    TempFolder folder;
    BagWriter bag{BagKind::Mcap};
};

TEST_F(BagPoses, ComeFromTheRootOfTfOrFromTheFrameThatIsNamed) {
    addScans();
    addTf();
    const Pose survey = placedAt({5e5, 4e6, 30}, 1), dock = placedAt({3, 4, 0}, 2);
    bag.addTransform({}, "map", "odom", survey);
    bag.addTransform({}, "odom", "dock", dock);
    const Pose inOdom = baseAt(0.3) * lidarMount;
    expectSamePose(openBag(file())->info().scans[3].pose, survey * inOdom);
    expectSamePose(openBag(file(), {.fixedFrame = "dock"})->info().scans[3].pose, inverseOf(dock) * inOdom);
    EXPECT_LT(worstMiss(*openBag(file(), {.fixedFrame = "/odom"})), 1e-4);
    EXPECT_GT(worstMiss(*openBag(file(), {.fixedFrame = "odom", .noDeskew = true})), 1);
    EXPECT_THAT(bagRefusal(file(), {.fixedFrame = "moon"}),
                HasSubstr("--frame can be lidar, base_link, odom, map"));
}

TEST_F(BagPoses, ComeFromATopicWhereTfStandsStill) {
    addScans();
    bag.addTransform({}, "base_link", "lidar", lidarMount);
    bag.addOdometry("/goal", 0, "", Pose{});
    EXPECT_THAT(warningsIn(*openBag(file())), AllOf(HasSubstr("never moves"), HasSubstr("--estimate-poses")));
    EXPECT_THROW(openBag(file(), {.asking = true}), Ambiguous);

    forEachTick([&](double time, const Pose& pose) { bag.addOdometry("/wheels", time, "base_link", pose); });
    EXPECT_LT(worstMiss(*openBag(file())), 1e-4);
    forEachTick([&](double time, const Pose& pose) { bag.addOdometry("/slam", time, "", pose); });
    EXPECT_THAT(bagRefusal(file()),
                AllOf(HasSubstr("--pose-topic /slam"), HasSubstr("--pose-topic /wheels")));
    EXPECT_LT(worstMiss(*openBag(file(), {.poseTopic = "slam"})), 1e-4);
    EXPECT_THAT(bagRefusal(file(), {.poseTopic = "/gps"}), HasSubstr("it has /goal, /slam, /wheels"));
}

TEST_F(BagPoses, ComeFromAFileWhichAlsoDeskews) {
    addScans();
    const auto unposed = openBag(file());
    EXPECT_FALSE(unposed->info().posed);
    EXPECT_THAT(warningsIn(*unposed), HasSubstr("--estimate-poses"));
    std::string rows;
    forEachTick([&](double time, const Pose& base) {
        const Vec3 origin = (base * lidarMount).origin();
        const double half = time / 4 + std::acos(0.0) / 2;
        rows += fmt::format("{} {} {} {} 0 0 {} {}\n", bagStart + time, origin.x, origin.y, origin.z,
                            std::sin(half), std::cos(half));
    });
    writeFile(folder / "poses.txt", rows);
    // Between two scans, the sensor's arc round the base is taken for a straight line.
    EXPECT_LT(worstMiss(*openBag(file(), {.poses = folder / "poses.txt", .every = 2})), 0.005);
}

TEST_F(BagPoses, AreSavedAsAFileThatGivesThemBack) {
    addScans();
    addTf();
    const auto saved = openBag(file(), {.every = 2, .savePoses = folder / "saved.txt"});
    const auto read = openBag(file(), {.poses = folder / "saved.txt", .every = 2});
    expectSamePose(read->info().scans.at(2).pose, saved->info().scans.at(2).pose, 1e-12);
    EXPECT_THAT(bagRefusal(file(), {.savePoses = file()}), HasSubstr("is a part of the source"));
}

TEST_F(BagPoses, AreMissedForScansBeforeTfBegins) {
    addScans();
    addTf(0.19);
    EXPECT_THAT(bagRefusal(file()),
                AllOf(HasSubstr("TF (lidar in odom) has no pose"), HasSubstr("--skip-unposed")));
    const auto source = openBag(file(), {.skipUnposed = true});
    EXPECT_EQ(source->info().scans.size(), 3);
    EXPECT_LT(worstMiss(*source), 1e-4);

    bag = BagWriter(BagKind::Ros1);
    addScans();
    addTf(37);
    EXPECT_THAT(bagRefusal(file()), HasSubstr("another clock"));
}

TEST_F(BagPoses, DeskewByTheTimesOfEachDriver) {
    struct Driver {
        const char* field;
        Scalar type;
        double perSecond;
        /// Of the values, from the sweep's start; nothing for 1970.
        std::optional<double> origin;
    };
    for (const Driver& driver : {Driver{"t", Scalar::UInt32, 1e9, 0},
                                 {"time", Scalar::Float32, 1, 0.1},
                                 {"time", Scalar::Float32, 1e3, 0},
                                 {"offset_time", Scalar::Int32, 1e6, 0.05},
                                 {"timestamp", Scalar::Float64, 1, {}},
                                 {"timestamp", Scalar::Float64, 1e9, {}},
                                 {"Time_Stamp", Scalar::UInt64, 1e6, {}}}) {
        SCOPED_TRACE(fmt::format("{} at {} a second", driver.field, driver.perSecond));
        bag = BagWriter(BagKind::Ros1);
        addScans(
            driver.field, driver.type,
            [&](double time, double delay) {
                return (driver.origin ? delay - *driver.origin : bagStart + time + delay) * driver.perSecond;
            },
            driver.origin.value_or(0));
        addTf();
        const auto source = openBag(file());
        EXPECT_LT(worstMiss(*source), 1e-3);
        EXPECT_EQ(warningsIn(*source), "");
    }
    bag = BagWriter(BagKind::Ros1);
    addScans("timestamp", Scalar::Float64, [](double time, double delay) { return 8000 + time + delay; });
    addTf();
    EXPECT_LT(worstMiss(*openBag(file())), 0.03);
    EXPECT_THAT(warningsIn(*openBag(file())), HasSubstr("another clock"));
}

TEST(Trajectory, BridgesShortGapsAndReachesOnlySoFar) {
    Trajectory path;
    for (const double time : {0.3, 0.1, 0.2, 0.0, 1.5, 9.0, 9.1, 9.2}) path.add(time, baseAt(time));
    path.finish();
    for (const double time : {-0.04, 0.0, 0.15, 1.0, 1.54, 8.96, 9.0, 9.24})
        expectSamePose(path.at(time, 0.05).value(), baseAt(time));
    for (const double time : {-0.06, 1.6, 5.0, 9.3}) EXPECT_FALSE(path.at(time, 0.05)) << time;
}

/// In metres, at the last scan and in the frame of the first.
double driftOf(const Source& source, const Source& truth) {
    const auto travel = [](const Source& drive) {
        return (inverseOf(drive.info().scans.front().pose) * drive.info().scans.back().pose).origin();
    };
    return (travel(source) - travel(truth)).norm();
}

TEST(Recordings, OdometryPlacesARobotWhoseTfMovesOnlyWithinItAndTwoRunsAreNotOne) {
    const TempFolder folder;
    BagWriter bag(BagKind::Ros1);
    for (int scan = 0; scan < 5; ++scan) {
        bag.addCloud(scan, CloudToWrite::of(sweepAt(0)));
        bag.addTransform(scan, "base_footprint", "lidar", placedAt({0, 0, 2 + 0.01 * scan}, 0));
        bag.addOdometry("/odom", scan, "base_footprint", baseAt(scan));
    }
    create_directory(folder / "runs");
    const Path file = bag.write(folder / "runs/first");
    expectSamePose(openBag(file)->info().scans.back().pose, baseAt(4) * placedAt({0, 0, 2.04}, 0));
    bag.write(folder / "runs/second");
    EXPECT_THAT(bagRefusal(folder / "runs"), HasSubstr("covers the same time"));
}

class Estimating : public testing::Test {
protected:
    Estimating() {
        Progress progress;
        writeSampleDrive(drive, {.scans = 21, .beams = 32, .columns = 512}, progress);
        truth = openBag(drive);
    }

    TempFolder folder;
    Path drive = folder / "drive";
    std::unique_ptr<Source> truth;
};

TEST_F(Estimating, RepeatsExactlyAndIsSavedForTheSameDrive) {
    const auto estimated = openBag(drive, {.estimatePoses = true, .savePoses = folder / "saved.txt"});
    EXPECT_LT(driftOf(*estimated, *truth), 0.05);
    EXPECT_EQ(warningsIn(*estimated), "");
    const Pose last = estimated->info().scans.back().pose;
    EXPECT_EQ(openBag(drive, {.estimatePoses = true, .every = 10})->info().scans.at(2).pose, last);
    expectSamePose(openBag(drive, {.poses = folder / "saved.txt"})->info().scans.back().pose, last, 1e-9);
    EXPECT_THAT(bagRefusal(drive, {.estimatePoses = true, .savePoses = drive / "poses.txt"}),
                HasSubstr("a part of the source"));
}

TEST_F(Estimating, RefinesNoisyPosesWhereTheyAre) {
    Random random(5);
    const Pose survey = placedAt({5e5, 4e6, 30}, 1);
    BagWriter bag(BagKind::Ros1);
    for (std::size_t scan = 0; scan < truth->info().scans.size(); ++scan) {
        std::vector<Vec3> points;
        for (const Record& record : recordsIn(*truth, scan)) points.push_back(record.position);
        bag.addCloud(0.1 * scan, CloudToWrite::of(points));
        bag.addTransform(0.1 * scan, "map", "lidar",
                         survey * truth->info().scans[scan].pose *
                             placedAt(random.within(0.4), random.between(-0.03, 0.03)));
    }
    const Path file = bag.write(folder / "noisy");
    EXPECT_TRUE(openBag(file)->info().smeared);
    const auto refined = openBag(file, {.refinePoses = true});
    EXPECT_EQ(warningsIn(*refined), "");
    EXPECT_LT(driftOf(*refined, *truth), 0.05);
    EXPECT_LT(
        (refined->info().scans[10].pose.origin() - survey * truth->info().scans[10].pose.origin()).norm(),
        0.15);
}

/// A sweep of a hall with pillars, by a sensor that moves as `poseAt` says and whose beams point `tilt`
/// higher than it reports.
CloudToWrite hallSweep(const std::function<Pose(double)>& poseAt, double time, double tilt, Random& random) {
    std::vector<Vec3> points;
    std::vector<double> delays;
    for (int column = 0; column < 400; ++column) {
        const double delay = 0.1 * column / 400, azimuth = column * std::acos(-1.0) / 200;
        const Pose pose = poseAt(time + delay);
        for (int beam = 0; beam < 32; ++beam) {
            const auto along = [&](double up) {
                return Vec3{std::cos(up) * std::cos(azimuth), std::cos(up) * std::sin(azimuth), std::sin(up)};
            };
            const double elevation = 0.018 * beam - 0.35;
            const Vec3 origin = pose.origin(), sight = pose * along(elevation + tilt) - origin;
            const auto crossing = [&](const Box& box) {
                std::pair span{-infinity, infinity};
                for (int axis = 0; axis < 3; ++axis) {
                    const double a = (box.min[axis] - origin[axis]) / sight[axis],
                                 b = (box.max[axis] - origin[axis]) / sight[axis];
                    span = {std::max(span.first, std::min(a, b)), std::min(span.second, std::max(a, b))};
                }
                return span;
            };
            double range = crossing({{-40, -25, 0}, {90, 35, 9}}).second;
            for (int pillar = 0; pillar < 16; ++pillar) {
                const Vec3 foot{7.3 * pillar - 30, pillar % 2 == 0 ? -8.0 - pillar % 5 : 17.0 + pillar % 3,
                                0};
                const auto [in, out] = crossing({foot, foot + Vec3{3, 2, 9}});
                if (in > 0 && in < out) range = std::min(range, in);
            }
            points.push_back(along(elevation) * (range + random.between(-0.03, 0.03)));
            delays.push_back(delay);
        }
    }
    return CloudToWrite::of(points).with("time", Scalar::Float32, delays);
}

TEST(Odometry, FollowsAFastSensorWithSkewedSweepsTiltedBeamsAndLostScans) {
    const auto poseAt = [](double time) {
        return placedAt({18 * time - time * time, 4 - 4 * std::cos(2 * time), 1.8}, 0.4 * std::sin(2 * time));
    };
    const TempFolder folder;
    Random random(9);
    BagWriter bag(BagKind::Ros1);
    for (int scan = 0; scan <= 30; ++scan) {
        if (scan != 12 && scan != 13)
            bag.addCloud(0.1 * scan,
                         scan == 20 ? CloudToWrite() : hallSweep(poseAt, 0.1 * scan, 0.004, random));
    }
    const auto source = openBag(bag.write(folder / "hall"), {.estimatePoses = true});
    const Vec3 wanted = (inverseOf(poseAt(0)) * poseAt(3)).origin();
    const double miss = (source->info().scans.back().pose.origin() - wanted).norm();
    fmt::print("off by {:.3f} m after {:.1f} m\n", miss, wanted.norm());
    EXPECT_LT(miss, 0.005 * wanted.norm());
    EXPECT_EQ(warningsIn(*source), "");
}

TEST(Odometry, PlacesScansAsTheImportGoesAndEndsAsIfItHadPlacedThemFirst) {
    const auto poseAt = [](double time) { return placedAt({5 * time, 2, 1.8}, 0.05 * time); };
    const TempFolder folder;
    Random random(3);
    BagWriter bag(BagKind::Ros1);
    for (int scan = 0; scan < 100; ++scan) bag.addCloud(0.1 * scan, hallSweep(poseAt, 0.1 * scan, 0, random));
    const Path file = bag.write(folder / "hall"), project = folder / "hall.stipple";
    const SourceOptions options{.estimatePoses = true, .every = 4};
    const std::vector<Scan> atOnce = openBag(file, options)->info().scans;
    const Budgets budgets{.segmentPoints = 40'000};

    {
        Progress cancelling;
        Importer importer(file, project, options, cancelling, budgets);
        const auto labelAndStop = [&] {
            EXPECT_NE(importer.project()->info().scans.back().pose, atOnce.back().pose);
            Progress progress;
            Editor editor(*importer.project());
            EXPECT_GT(editor.label({.camera = fromAbove()}, wholeScreen(), {.target = 40}, progress).changed,
                      0);
            cancelling.cancel();
        };
        EXPECT_THROW(importer.run(cancelling, labelAndStop), Cancelled);
    }
    Progress progress;
    EXPECT_THAT(Importer(file, project, options, progress, budgets).run(progress), testing::IsEmpty());

    const Project finished(project, Access::ReadOnly);
    EXPECT_TRUE(std::ranges::equal(finished.info().scans, atOnce, {}, &Scan::pose, &Scan::pose));
    EXPECT_EQ(finished.history().total, 1);
    // The hall is 130 m long. Misplaced or skewed scans would reach beyond its walls.
    EXPECT_NEAR(finished.forest()->bounds().size().x, 130, 0.5);
}

TEST(Odometry, IsNotHeldInPlaceByTheRingsOfASparseSensor) {
    for (const char* name : {"04", "09"}) {
        const auto drive = realData(Path("semantickitti/sequences") / name);
        if (!drive) GTEST_SKIP() << "no real data";
        const auto truth = openBag(*drive);
        const TempFolder folder;
        BagWriter bag(BagKind::Ros1);
        for (std::size_t scan = 0; scan < truth->info().scans.size(); ++scan) {
            std::vector<Vec3> rings;
            for (const Record& record : recordsIn(*truth, scan)) {
                // A band every two degrees, as from a sensor of 16 beams.
                const double degrees = 57.3 * std::asin(record.position.z / record.position.norm());
                if (degrees > -15 && std::fmod(degrees + 16, 2) < 0.35) rings.push_back(record.position);
            }
            bag.addCloud(0.1 * scan, CloudToWrite::of(rings));
        }
        EXPECT_LT(driftOf(*openBag(bag.write(folder / "sparse"), {.estimatePoses = true}), *truth), 0.2)
            << name;
    }
}

TEST(Odometry, EndsWithinHalfAPercentOnARealDrive) {
    const auto drive = realData("slam/kitti-drive");
    if (!drive) GTEST_SKIP() << "no real data";
    const double drift = driftOf(*openBag(*drive, {.estimatePoses = true}), *openBag(*drive));
    fmt::print("off by {:.3f} m after 52.6 m\n", drift);
    EXPECT_LT(drift, 0.005 * 52.6);
}

}  // namespace
}  // namespace stipple::test
