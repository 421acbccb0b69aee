#include "core/cameras/camera_rig.h"
#include "core/exporting/export_project.h"
#include "core/io/ambiguity.h"
#include "core/project/importer.h"
#include "tests/core/bags/drive.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

const std::pair<BagKind, Packing> containers[] = {
    {BagKind::Ros1, Packing::None},   {BagKind::Ros1, Packing::Bz2},   {BagKind::Ros1, Packing::Lz4},
    {BagKind::Mcap, Packing::None},   {BagKind::Mcap, Packing::Lz4},   {BagKind::Mcap, Packing::Zstd},
    {BagKind::Sqlite, Packing::None}, {BagKind::Sqlite, Packing::Zstd}};

Path storedBag(const std::string& name) {
    return checkoutFolder() / "tests/fixtures/bags" / name;
}

std::vector<double> valuesIn(const Source& source, std::size_t scan, const std::string& field) {
    std::vector<double> all;
    source.readField(scan, field, [&](std::span<const double> values) {
        all.insert(all.end(), values.begin(), values.end());
    });
    return all;
}

std::shared_ptr<Project> importBag(const Path& bag, const Path& folder, const SourceOptions& options = {}) {
    Progress progress;
    Importer importer(bag, folder, options, progress);
    importer.run(progress);
    return importer.project();
}

class OtherWriter : public testing::TestWithParam<const char*> {};

TEST_P(OtherWriter, GivesThePointsPosesAndImagesThatItWasGiven) {
    const auto source = openBag(storedBag(GetParam()));
    ASSERT_EQ(source->info().scans.size(), 3);
    EXPECT_EQ(warningsIn(*source), "");
    EXPECT_EQ(source->info().scans[1].name, "1700000000.100000000.msg");
    EXPECT_LT(worstMiss(*source), 1e-4);
    const std::vector<Record> records = recordsIn(*source, 2);
    ASSERT_EQ(records.size(), drivePoints);
    EXPECT_LT((records.back().position - sweepAt(0.2).back()).norm(), 1e-5);
    EXPECT_EQ(records.back().intensity, 119);
    EXPECT_EQ(valuesIn(*source, 2, source->info().fields.back()).back(), 119 % 16);

    const CameraRig rig(projectInfoFor(*source));
    const Shot shot = rig.shot(1, "front_image_raw");
    EXPECT_EQ(shot.recorded().pixels.at(5 * 32 + 9), 0xff090502);
    // The image is 30 ms after the scan. The rest is the formula of OpenCV for (0.4, -0.2).
    const auto pixel = shot.lens.pixelOf(baseAt(0.13) * Vec3{2 + 10, -4, 1 + 2});
    ASSERT_TRUE(pixel);
    EXPECT_NEAR(pixel->x, 15.5 + 20 * (0.4 * 0.962 - 0.0016 - 0.02 * 0.52), 1e-4);
    EXPECT_NEAR(pixel->y, 12.5 + 21 * (-0.2 * 0.962 + 0.01 * 0.28 + 0.0032), 1e-4);
}

INSTANTIATE_TEST_SUITE_P(Stored, OtherWriter,
                         testing::Values("rosbag-none.bag", "rosbag-bz2.bag", "rosbag-lz4.bag",
                                         "rosbags-livox.bag", "rosbags-bz2.bag", "rosbags-lz4.bag",
                                         "rosbags-sqlite", "rosbags-sqlite/metadata.yaml",
                                         "rosbags-sqlite/rosbags-sqlite.db3", "rosbags-sqlite-file",
                                         "rosbags-mcap-message", "rosbags-mcap-livox", "mcap-unchunked.mcap",
                                         "mcap-lz4.mcap", "mcap-zstd.mcap"));

TEST(Bag, ReadsARealMessageAsItsBytesSay) {
    const auto file = realData("arrays/pointcloud2-message.cdr");
    if (!file) GTEST_SKIP() << "no real data";
    const TempFolder folder;
    BagWriter bag(BagKind::Mcap, Packing::Zstd);
    MessageWriter message = bag.message();
    message.bytes = readFile(*file);
    bag.add("/points", "sensor_msgs/PointCloud2", message);
    for (const double time : {0, 1})
        bag.addTransform(1'714'506'077 - bagStart + time, "odom", "lidar_link",
                         placedAt({10 * time, 0, 0}, 0));
    const auto source = openBag(bag.write(folder / "real"));
    EXPECT_THAT(source->info().fields, testing::ElementsAre("intensity", "ring", "timestamp"));
    const std::vector<Record> records = recordsIn(*source, 0);
    const std::vector<double> times = valuesIn(*source, 0, "timestamp");
    ASSERT_EQ(records.size(), 64000);
    // Its 26-byte records start at byte 196, with an unaligned double at their end.
    for (std::size_t i = 0; i < records.size(); i += 997) {
        const char* record = &message.bytes[196 + 26 * i];
        EXPECT_THAT(records[i].position.z, testing::NanSensitiveDoubleEq(load<float>(record + 8)));
        EXPECT_EQ(times[i], load<double>(record + 18));
    }
    // Its points' times are seconds since 1970.
    std::vector<Record> deskewed = records;
    source->deskew(0)(deskewed);
    for (std::size_t i = 0; i < records.size(); i += 997) {
        if (!isPoint(records[i].position, true)) continue;
        EXPECT_NEAR(deskewed[i].position.x - records[i].position.x, 10 * (times[i] - 1'714'506'077.250968),
                    1e-4);
    }
}

TEST(Bag, GivesBackAnyLayoutFromAnyContainer) {
    const TempFolder folder;
    Random random(14);
    for (int round = 0; round < 48; ++round) {
        SCOPED_TRACE(round);
        BagWriter bag(containers[round % 8].first, containers[round % 8].second);
        bag.bigEndian = random.chance(0.3);
        bag.chunkBytes = random.below(200'000);
        std::vector<CloudToWrite> clouds(1 + random.below(3));
        for (CloudToWrite& cloud : clouds) {
            cloud.rows = 1 + random.below(4);
            cloud.rowPadding = random.chance(0.5) ? random.below(9) : 0;
            if (random.chance(0.3)) cloud.layout.encoding = Layout::Encoding::BigEndian;
            std::vector<double> values(cloud.rows * (1 + random.below(round < 8 ? 3000 : 100)));
            std::vector<std::string> names{"x", "y", "z", "intensity", "ring"};
            for (std::size_t left = names.size(); left > 0; --left) {
                std::swap(names[random.below(left)], names[left - 1]);
                for (double& value : values) value = random.below(128);
                cloud.with(names[left - 1], static_cast<Scalar>(random.below(10)), values).layout.width +=
                    random.below(4);
            }
            bag.addCloud(&cloud - clouds.data(), cloud);
            bag.add("/chatter", "std_msgs/String", bag.message().text("hello"));
        }
        const auto source = openBag(bag.write(folder / "any"));
        ASSERT_EQ(source->info().scans.size(), clouds.size());
        for (std::size_t scan = 0; scan < clouds.size(); ++scan) {
            const auto written = [&](const char* name) {
                return clouds[scan]
                    .columns[clouds[scan].layout.find({name}) - clouds[scan].layout.fields.data()];
            };
            for (int axis = 0; axis < 3; ++axis) {
                std::vector<double> read;
                for (const Record& record : recordsIn(*source, scan)) read.push_back(record.position[axis]);
                EXPECT_EQ(read, written(std::array{"x", "y", "z"}[axis]));
            }
            for (const char* field : {"intensity", "ring"})
                EXPECT_EQ(valuesIn(*source, scan, field), written(field));
        }
    }
}

BagWriter posedBag(BagKind kind, Packing packing, int firstScan, int scans) {
    BagWriter bag(kind, packing);
    if (firstScan == 0) bag.addTransform({}, "base_link", "lidar", lidarMount);
    for (int scan = firstScan; scan < firstScan + scans; ++scan) {
        bag.addTransform(0.1 * scan, "odom", "base_link", baseAt(0.1 * scan));
        bag.addCloud(0.1 * scan, CloudToWrite::of(sweepAt(0.1 * scan)).with("time", Scalar::Float32, [] {
            std::vector<double> delays(drivePoints);
            for (int i = 0; i < drivePoints; ++i) delays[i] = delayOf(i);
            return delays;
        }()));
    }
    return bag;
}

TEST(Bag, OpensUpToACutAnywhere) {
    const TempFolder folder;
    for (const auto& [kind, packing] : containers) {
        const Path file = posedBag(kind, packing, 0, 30).write(folder / "cut");
        const std::string whole = readFile(file);
        std::size_t before = 0;
        for (std::size_t size = whole.size() / 3; size < whole.size() - 300; size += whole.size() / 23) {
            SCOPED_TRACE(
                fmt::format("{} with packing {}, cut at {}", file.string(), static_cast<int>(packing), size));
            writeFile(file, whole.substr(0, size));
            const auto source = openBag(file);
            EXPECT_THAT(warningsIn(*source), HasSubstr("truncated"));
            EXPECT_LT(worstMiss(*source), 1e-3);
            EXPECT_GE(source->info().scans.size(), std::exchange(before, source->info().scans.size()));
            EXPECT_NEAR(before, 30.0 * size / whole.size(), kind == BagKind::Sqlite ? 7 : 4);
        }
        writeFile(file, whole.substr(0, 20));
        EXPECT_THAT(bagRefusal(file), HasSubstr("truncated"));
    }
}

TEST(Bag, ThatWasNeverClosedLosesNothing) {
    const TempFolder folder;
    for (const auto& [kind, packing] : std::span(containers).first(6)) {
        BagWriter bag = posedBag(kind, packing, 0, 8);
        bag.unclosed = true;
        const Path file = bag.write(folder / "open");
        for (const std::size_t zeros : {0, 500}) {
            writeFile(file, readFile(file) + std::string(zeros, '\0'));
            const auto source = openBag(file);
            EXPECT_EQ(source->info().scans.size(), 8);
            EXPECT_THAT(warningsIn(*source), HasSubstr("never closed"));
        }
    }
}

TEST(Bag, NamesTheCauseOfDamage) {
    const TempFolder folder;
    for (const auto& [kind, packing] : {containers[1], containers[3], containers[4], containers[5]}) {
        const Path file = posedBag(kind, packing, 0, 8).write(folder / "damaged");
        std::string bytes = readFile(file);
        bytes[1500] ^= 0x55;
        writeFile(file, bytes);
        EXPECT_THAT(bagRefusal(file),
                    AllOf(HasSubstr(file.string() + ": the chunk at byte"), HasSubstr("is damaged")));
    }
    writeFile(folder / "text.bag", "hello");
    EXPECT_THAT(bagRefusal(folder / "text.bag"), HasSubstr("not a bag"));

    BagWriter bag(BagKind::Ros1);
    bag.add("/scan", "sensor_msgs/LaserScan", bag.message().header(0, "laser"));
    EXPECT_THAT(bagRefusal(bag.write(folder / "flat")),
                AllOf(HasSubstr("no PointCloud2"), HasSubstr("/scan (sensor_msgs/LaserScan)")));
    MessageWriter huge =
        bag.message().header(0, "lidar").put(~0U).put(~0U).put(0U).put(false).put(12U).put(12U).blob("abc");
    bag.add("/points", "sensor_msgs/PointCloud2", huge);
    EXPECT_THAT(bagRefusal(bag.write(folder / "huge")), HasSubstr("do not fit its 3 bytes"));
}

TEST(Bag, JoinsItsSplitFilesAndMissesOne) {
    for (const BagKind kind : {BagKind::Ros1, BagKind::Mcap, BagKind::Sqlite}) {
        const TempFolder folder;
        std::string list = "rosbag2_bagfile_information:\n  relative_file_paths:\n";
        Path last;
        for (int part = 0; part < 11; ++part) {
            last = posedBag(kind, Packing::None, 2 * part, 2).write(folder / fmt::format("run_{}", part));
            list += "    - " + last.filename().string() + '\n';
        }
        EXPECT_EQ(openBag(folder.path())->info().scans.size(), 22);
        EXPECT_LT(worstMiss(*openBag(folder.path())), 1e-4);
        writeFile(folder / "metadata.yaml", list);
        EXPECT_THAT(warningsIn(*openBag(last)), HasSubstr("open its folder"));
        writeFile(last, "");
        EXPECT_THAT(warningsIn(*openBag(folder.path())), HasSubstr("is read up to that file"));
        remove(last);
        EXPECT_THAT(warningsIn(*openBag(folder.path())),
                    HasSubstr(last.string() + ": this part of the recording is missing"));
    }
}

TEST(Bag, AmongScansLeavesTheFolderASequence) {
    const TempFolder folder;
    posedBag(BagKind::Ros1, Packing::None, 0, 3).write(folder / "run");
    writeFile(folder / "scan.xyz", "1 2 3\n");
    EXPECT_EQ(openBag(folder.path())->info().scans.at(0).name, "scan.xyz");
    EXPECT_EQ(openBag(folder.path(), {.topic = "points"})->info().scans.size(), 3);
}

TEST(Bag, AsksWhichOfSeveralTopics) {
    const TempFolder folder;
    BagWriter bag = posedBag(BagKind::Mcap, Packing::None, 0, 3);
    bag.addCloud(0, {}, "/rear");
    bag.addCloud(0, CloudToWrite::of(sweepAt(0)), "/rear");
    const Path file = bag.write(folder / "two");
    EXPECT_THROW(openBag(file), Ambiguous);
    EXPECT_THAT(bagRefusal(file, {.topic = "/side"}),
                AllOf(HasSubstr("--topic /points (3 scans)"), HasSubstr("--topic /rear")));
    const auto project = importBag(file, folder / "project", {.topic = "rear"});
    EXPECT_EQ(project->info().scans.at(0).records, 0);
    EXPECT_EQ(project->info().scans.at(1).name, "1700000000.000000000_2.msg");
}

TEST(Bag, IsLabelledDeskewedAndExportedAsRecorded) {
    const TempFolder folder;
    const Path bag = posedBag(BagKind::Ros1, Packing::Lz4, 0, 9).write(folder / "run");
    const auto project = importBag(bag, folder / "project", {.timeRange = {{0.2, 0.7}}, .every = 2});
    // Two centimetres round point 30 of the world, which deskewing puts in one place for all three scans.
    const Vec3 point = worldPoint(30);
    applyScript(
        *project,
        fmt::format(
            R"({{"op":"camera","eye":[{0},{1},50],"target":[{0},{1},0],"up":[0,1,0],"size":[10,10],"height":0.02}})",
            point.x, point.y) +
            "\n"
            R"({"op":"label","shape":{"rectangle":[0,0,10,10]},"mode":"overwrite","class":10})");
    Progress progress;
    for (const std::string format : {"", "semantickitti", "ply", "csv"}) {
        SCOPED_TRACE(format);
        exportProject(*project, folder / ("out" + format), {.format = format}, progress);
        const auto exported = openBag(folder / ("out" + format));
        ASSERT_EQ(exported->info().scans.size(), 3);
        for (std::size_t scan = 0; scan < 3; ++scan) {
            const double time = 0.2 + 0.2 * scan;
            expectSamePose(exported->info().scans[scan].pose, baseAt(time) * lidarMount);
            EXPECT_NEAR(*exported->info().scans[scan].time, bagStart + time, 1e-6);
            for (const Record& record : recordsIn(*exported, scan)) {
                EXPECT_LT((record.position - sweepAt(time)[record.index]).norm(), 1e-5);
                EXPECT_EQ(record.label, record.index == 30 ? 10 : 0);
            }
        }
    }
    EXPECT_NE(errorOf([&] { exportProject(*project, bag, {}, progress); }), "no error");
    EXPECT_EQ(openBag(bag)->info().scans.size(), 9);
}

}  // namespace
}  // namespace stipple::test
