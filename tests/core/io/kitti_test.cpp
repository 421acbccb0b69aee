#include "core/io/output/staged_output.h"
#include "core/io/paths.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

/// Five scans of two points, with the camera moving a metre forward between them.
class Kitti : public ::testing::Test {
protected:
    Kitti() {
        std::string poses;
        for (unsigned scan = 0; scan < 5; ++scan) {
            writeFile(drive / fmt::format("velodyne/{:06}.bin", scan),
                      bytesOf<float>({1, 2, 3, 0.5, 0, 0, 0, 0}));
            writeFile(drive / fmt::format("labels/{:06}.label", scan),
                      bytesOf<Label>({makeLabel(10, scan), 40}));
            poses += fmt::format("1 0 0 0 0 1 0 0 0 0 1 {}\n", scan);
        }
        writeFile(drive / "poses.txt", poses);
        writeFile(drive / "calib.txt", "P0: 1 0 0 0 0 1 0 0 0 0 1 0\nTr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
        writeFile(drive / "times.txt", "0\n0.1\n0.2\n0.3\n0.4\n");
    }

    TempFolder folder;
    Path drive = folder / "drive";
    Path out = folder / "out";
};

TEST_F(Kitti, ReadsScansPosesTimesAndLabels) {
    const auto source = open(drive);
    const Scan& scan = source->info().scans.at(3);
    EXPECT_EQ(scan.name, "000003.bin");
    EXPECT_EQ(scan.pose.origin(), (Vec3{3, 0, 0}));
    EXPECT_EQ(scan.time, 0.3);
    const Record record = recordsOf(*source, 3).at(0);
    EXPECT_EQ(record.position, (Vec3{1, 2, 3}));
    EXPECT_EQ(record.intensity, 0.5);
    EXPECT_EQ(record.label, makeLabel(10, 3));
    EXPECT_EQ(source->info().schema.describe(source->info().schema.initialClass).name, "car");
}

TEST_F(Kitti, AScansNumberIsItsPoseLine) {
    fs::remove(drive / "velodyne/000001.bin");
    fs::remove(drive / "labels/000002.label");
    const auto source = open(drive / "velodyne");
    EXPECT_EQ(source->info().scans.at(1).pose.origin(), (Vec3{2, 0, 0}));
    EXPECT_THAT(labelsOf(*source)[1], ElementsAre(0, 0));
}

TEST_F(Kitti, NamesTheFileAndTheCauseOfBadInput) {
    const auto messageWith = [&](const char* file, const std::string& content) {
        const std::string good = readFile(drive / file);
        writeFile(drive / file, content);
        std::string message = errorOf([&] { open(drive); });
        writeFile(drive / file, good);
        EXPECT_THAT(message, HasSubstr(Path(file).make_preferred().string()));
        return message;
    };
    EXPECT_THAT(messageWith("velodyne/000002.bin", std::string(20, 'x')), HasSubstr("truncated"));
    EXPECT_THAT(messageWith("labels/000002.label", std::string(12, 'x')), HasSubstr("3 labels"));
    EXPECT_THAT(messageWith("poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0\n"), HasSubstr("too few poses"));
    EXPECT_THAT(messageWith("poses.txt", "1 0 0 nan 0 1 0 0 0 0 1 0\n"),
                HasSubstr("line 1: the pose is not finite"));
    EXPECT_THAT(messageWith("calib.txt", "P0: 1 0 0 0 0 1 0 0 0 0 1 0\n"), HasSubstr("no Tr"));
    fs::create_directory(out);
    EXPECT_THAT(refusal(out), HasSubstr("out: no scans"));
}

TEST_F(Kitti, AnUneditedExportIsIdentical) {
    const auto source = open(drive);
    exportTo(out, *source, labelsOf(*source));
    EXPECT_THAT(listFolder(out), ElementsAre(out / "labels"));
    for (const Path& file : listFolder(drive / "labels")) {
        EXPECT_EQ(readFile(out / "labels" / file.filename()), readFile(file));
    }
}

TEST_F(Kitti, ExportsOntoItselfAndKeepsOtherFiles) {
    writeFile(drive / "labels/notes.txt", "mine");
    writeFile(drive / "instances.txt", "10:4\n30:9\n");
    const auto source = open(drive);
    Labels labels = labelsOf(*source);
    labels[4][1] = makeLabel(10, 77);
    exportTo(drive, *source, labels);
    EXPECT_EQ(labelsOf(*open(drive)), labels);
    EXPECT_EQ(readFile(drive / "labels/notes.txt"), "mine");
    EXPECT_EQ(readFile(drive / "instances.txt"), "10:77\n30:9\n");
    EXPECT_EQ(std::distance(fs::directory_iterator(drive), {}), 6);
}

TEST_F(Kitti, AFailedExportLeavesNothing) {
    const auto source = open(drive);
    const Labels before = labelsOf(*source);
    const Labels tooFew{{1, 1}, {1, 1}, {1, 1}, {1, 1}, {}};
    EXPECT_THROW(exportTo(out, *source, tooFew), Error);
    EXPECT_THROW(exportTo(drive, *source, tooFew), Error);
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 1);
    EXPECT_EQ(labelsOf(*open(drive)), before);
}

TEST(StagedOutput, TwoCanShareAFolderAndTheyClearUpAfterAKilledOne) {
    const TempFolder folder;
    writeFile(folder / ".stipple-export-2147483647-0/half.ply", "half");
    {
        StagedOutput first, second;
        writeFile(first.stage(folder / "a.ply"), "a");
        writeFile(second.stage(folder / "b.ply"), "b");
        EXPECT_THAT(listFolder(folder.path()), IsEmpty());
        first.commit();
        second.commit();
    }
    EXPECT_EQ(readFile(folder / "a.ply") + readFile(folder / "b.ply"), "ab");
    EXPECT_EQ(std::distance(fs::directory_iterator(folder.path()), {}), 2);
}

TEST(RealKitti, PlacesScanNineWhereTheOdometryDoes) {
    for (const auto& [name, origin] : {std::pair{"00", Vec3{6.6832, 0.1694, 0.0828}},
                                       {"01", {8.6900, -1.8526, 0.2387}},
                                       {"04", {11.8208, 0.0512, 0.1715}}}) {
        const auto path = realData(Path("semantickitti/sequences") / name);
        if (!path) GTEST_SKIP() << "no real data";
        const auto source = open(*path);
        EXPECT_LT((source->info().scans.at(9).pose.origin() - origin).norm(), 1e-4) << name;
        EXPECT_THAT(source->info().warnings, IsEmpty());
    }
}

}  // namespace
}  // namespace stipple::test
