#include <gmock/gmock.h>

#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/repair.h"
#include "core/project/source_link.h"
#include "core/project/verify.h"
#include "core/store/database.h"
#include "core/store/node_cache.h"
#include "tests/support/clouds.h"
#include "tests/support/released.h"
#include "tests/support/scripts.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::HasSubstr;

const std::string remarkLine = R"({"op":"remark","text":"look","scan":0,"position":[1,2,3]})";

class Link : public testing::Test {
protected:
    Link() { drive.writeSequence(source); }

    void import(const SourceOptions& options = {}) {
        Importer(source, folder, options, progress, tinyBudgets).run(progress);
    }
    Project open(Access access = Access::ReadOnly) const { return {folder, access, tinyBudgets}; }
    void apply(const std::string& script) const {
        Project project = open(Access::ReadWrite);
        applyScript(project, script);
    }
    void relinkTo(const Path& place) {
        fs::rename(std::exchange(source, place), place);
        Project project = open(Access::ReadWrite);
        relink(project, place, progress);
        EXPECT_EQ(project.info().source, place);
    }

    Random random{3};
    MemorySource drive = randomDrive(random, {}, 3, 900);
    Progress progress;
    TempFolder temp;
    Path source = temp / "a/drive", folder = temp / "a/drive.stipple";
};

TEST_F(Link, ARenamedFileKeepsItsRemarksThroughAReindex) {
    writeFile(source = temp / "a/one.csv", "x,y,z\n1,2,3\n4,5,6\n");
    import();
    apply(remarkLine);
    relinkTo(temp / "two.csv");
    reindex(folder, {}, progress);
    EXPECT_EQ(open().remarks()->at(0).text, "look");
}

TEST_F(Link, AnotherSourceOfTheSameNameBesideAMovedProjectIsPassedOver) {
    import();
    randomDrive(random, {}, 3, 900).writeSequence(temp / "b/drive");
    fs::rename(std::exchange(folder, temp / "b/drive.stipple"), temp / "b/drive.stipple");
    EXPECT_THAT(exportProject(open(), temp / "out", {}, progress),
                Contains(HasSubstr("does not hold this project's points")));
    reindex(folder, {}, progress);
    EXPECT_EQ(open().info().source, source);
}

TEST_F(Link, ARuinedStoreAndItsSnapshotsKeepARelink) {
    import();
    apply(labelSquare(200, 71) + R"({"op":"snapshot","name":"a"})");
    const AllLabels labels = labelsOf(open());
    relinkTo(temp / "elsewhere");
    reindex(folder, {}, progress, tinyBudgets);
    writeFile(Project::storeFile(folder), std::string(5000, 'x'));
    const SnapshotInfo snapshot = findSnapshot(folder, "a");
    exportProject(Project(snapshot.folder, Access::ReadOnly), temp / "out", {}, progress);
    EXPECT_THAT(repairFromSnapshot(folder, snapshot, progress, tinyBudgets),
                Contains(HasSubstr("poses and scans are the snapshot's")));
    EXPECT_EQ(open().info().source, source);
    EXPECT_TRUE(labelsOf(open()) == labels);
}

TEST_F(Link, ARepairFromASnapshotThatNeedsAMissingSourceChangesNothing) {
    import();
    apply(R"({"op":"snapshot","name":"a"})"
          "\n" +
          labelSquare(200, 71));
    reindex(folder, {}, progress, tinyBudgets);
    const AllLabels labels = labelsOf(open());
    fs::remove_all(source);
    EXPECT_THROW(repairFromSnapshot(folder, findSnapshot(folder, "a"), progress), SourceMissing);
    EXPECT_TRUE(labelsOf(open()) == labels);
}

TEST_F(Link, AReaderKeepsNoWriterOutAndKeepsItsMoment) {
    import();
    const Project reader = open();
    const std::string file = readFile(Project::storeFile(folder));
    apply(labelSquare(400, 71));
    EXPECT_EQ(readFile(Project::storeFile(folder)), file);
    EXPECT_TRUE(labelsOf(reader) == labelsOf(drive));
    EXPECT_GT(open().counts()->total().pointsOf(71), 0);
}

TEST_F(Link, AReaderIsToldToReopenAfterAReindex) {
    import();
    const Project reader = open();
    reindex(folder, {}, progress);
    const std::string error = errorOf([&] { reader.nodes().geometry(*reader.forest(), 0); });
    EXPECT_THAT(error, HasSubstr("open it again"));
    EXPECT_THAT(error, testing::Not(HasSubstr("repair")));
}

TEST_F(Link, AnEditFollowsARenamedProjectAndFailsInADeletedOne) {
    if (!onPosix()) GTEST_SKIP() << "an open project cannot be renamed";
    import();
    Project project = open(Access::ReadWrite);
    fs::rename(folder, temp / "renamed");
    applyScript(project, remarkLine);
    fs::copy(temp / "renamed", temp / "copied", fs::copy_options::recursive);
    fs::remove_all(temp / "renamed");
    EXPECT_THAT(errorOf([&] { applyScript(project, remarkLine); }), HasSubstr("not saved"));
    EXPECT_EQ(Project(temp / "copied", Access::ReadOnly).remarks()->size(), 1U);
}

TEST_F(Link, ACancelledImportKeepsAddedClassesAndRemarksAndItsFlags) {
    {
        Importer importer(source, folder, {.classes = "asprs"}, progress, tinyBudgets);
        applyScript(*importer.project(), R"({"op":"class","name":"carton"})");
        Progress cancelled;
        cancelled.cancel();
        EXPECT_THROW(importer.run(cancelled), Cancelled);
    }
    EXPECT_THAT(errorOf([&] { import({.classes = "s3dis"}); }), HasSubstr("other flags"));
    import({.classes = "asprs"});
    EXPECT_EQ(open().schema()->classes.back().name, "carton");
}

TEST_F(Link, AClassMapHoldsForTheImportAndNotForWhatIsExportedOverIt) {
    writeFile(temp / "map.yaml", "0: 0\n10: 40\n40: 50\n50: 70\n");
    import({.classMap = temp / "map.yaml"});
    const AllLabels mapped = labelsOf(open());
    EXPECT_EQ(open().counts()->total().byClass()[70], TestProject(drive)->counts()->total().byClass()[50]);
    fs::remove(temp / "map.yaml");
    exportProject(open(), source, {}, progress);
    Database(Project::storeFile(folder), Database::Mode::Write)
        .runScript("UPDATE node_labels SET labels = zeroblob(9) WHERE node = 0");
    repairProject(folder, progress, tinyBudgets);
    EXPECT_TRUE(labelsOf(open()) == mapped);

    writeFile(temp / "short.yaml", "10: 40\n");
    folder = temp / "second";
    EXPECT_THAT(errorOf([&] { import({.classMap = temp / "short.yaml"}); }),
                HasSubstr("does not say what class"));
    EXPECT_FALSE(exists(folder));
}

TEST_F(Link, NewerLabelsStopAnExportUntilTheyAreMerged) {
    import();
    apply(labelSquare(200, 71));
    writeFile(source / "labels/000001.label", std::string(3600, '\1'));
    EXPECT_THAT(errorOf([&] { exportProject(open(), source, {}, progress); }), HasSubstr("000001.label"));
    exportProject(open(), source, {.scans = {{0, 0}}}, progress);
    apply(fmt::format(R"({{"op":"merge","other":"{}","mode":"no-overwrite"}})", source.generic_string()));
    EXPECT_THAT(errorOf([&] { exportProject(open(), source, {}, progress); }), HasSubstr("--force"));
    apply(fmt::format(R"({{"op":"merge","other":"{}","mode":"overwrite"}})", source.generic_string()));
    EXPECT_EQ(errorOf([&] { exportProject(open(), source, {}, progress); }), "no error");
}

TEST_F(Link, Format1IsReadWithoutAWriteAndMigratedWithItsRemarks) {
    fs::remove_all(temp / "a");
    copyFormat1Project(temp / "a");
    const std::string before = readFile(Project::storeFile(folder));
    const auto expectWhole = [&](const Project& project) {
        ASSERT_EQ(project.remarks()->size(), 2U);
        EXPECT_EQ(project.remarks()->back().text, "kerb");
        EXPECT_EQ(project.remarks()->back().scan, 2U);
        EXPECT_EQ(project.edits().size(), project.history().total);
        EXPECT_EQ(project.info().source, source);
        EXPECT_THAT(fieldsOf(project, progress), testing::SizeIs(1));
    };
    expectWhole(open());
    EXPECT_EQ(readFile(Project::storeFile(folder)), before);
    EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder)), 3);
    const AllLabels labels = labelsOf(open());
    expectWhole(open(Access::ReadWrite));
    reindex(folder, {}, progress);
    expectWhole(open());
    EXPECT_TRUE(labelsOf(open()) == labels);
    repairFromSnapshot(folder, findSnapshot(folder, "Friday"), progress);
    EXPECT_THAT(verifyProject(folder, progress), testing::IsEmpty());
    EXPECT_EQ(errorOf([&] { exportProject(open(), source, {}, progress); }), "no error");
}

}  // namespace
}  // namespace stipple::test
