#include <gmock/gmock.h>

#include <thread>

#include "core/base/file.h"
#include "core/commands/command.h"
#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/summary.h"
#include "core/raster/node_loader.h"
#include "core/select/pick.h"
#include "core/store/database.h"
#include "core/store/node_cache.h"
#include "tests/support/brute_force.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

/// The parameter is the records of a scan: the larger does not fit a segment, and is cut into chunks.
class ProjectOnDisk : public testing::TestWithParam<std::size_t> {
protected:
    void import() { Importer(sequence, folder, {}, progress, tinyBudgets).run(progress); }
    Project open(Access access = Access::ReadWrite) const { return {folder, access, tinyBudgets}; }

    /// The labels before any edit, and after each.
    std::vector<AllLabels> makeEdits(std::size_t count) {
        Project project = open();
        std::vector<AllLabels> states{labelsOf(project)};
        while (states.size() <= count) {
            const Workspace workspace = randomWorkspace(random, {}, project.info().scans.size());
            const Shape shape = randomShape(random, *workspace.camera);
            if (Editor(project).label(workspace, shape, randomRule(random), progress).changed > 0)
                states.push_back(labelsOf(project));
        }
        return states;
    }

    /// Cancels an import after its first segment, labelling that first if asked to.
    EditResult interruptImport(bool edit) {
        Progress cancelling;
        EditResult result;
        Importer importer(sequence, folder, {}, progress, tinyBudgets);
        const auto onSegment = [&] {
            if (edit)
                result = Editor(*importer.project())
                             .label({.camera = fromAbove()}, wholeScreen(), {.target = 99}, progress);
            cancelling.cancel();
        };
        EXPECT_THROW(importer.run(cancelling, onSegment), Cancelled);
        return result;
    }

    void SetUp() override { source.writeSequence(sequence); }

    Random random{GetParam()};
    MemorySource source = randomDrive(random, {}, 6, GetParam());
    TempFolder temp;
    Path sequence = temp / "drive";
    Path folder = temp / (onPosix() ? "a ?#%é.stipple" : "a #%é.stipple");
    Progress progress;
};

TEST_P(ProjectOnDisk, AnUneditedExportAndTheSummaryEqualTheSource) {
    import();
    exportProject(open(Access::ReadOnly), temp / "out", {}, progress);
    for (const Path& file : std::filesystem::directory_iterator(sequence / "labels"))
        EXPECT_EQ(readFile(temp / "out/labels" / file.filename()), readFile(file));
    EXPECT_EQ(toJson(summarise(open(Access::ReadOnly))),
              toJson(summarise(*openSource(sequence, {}, progress), progress)));
    EXPECT_FALSE(std::filesystem::exists(folder / "labels.db-shm")) << "reading writes nothing";
}

TEST_P(ProjectOnDisk, ReindexingWithNewPosesAndAnInsertedScanKeepsLabelsHistoryAndRemarks) {
    std::filesystem::remove_all(sequence);
    source.writeSequence(sequence, 2);
    import();
    const Vec3 pinnedInScan{1, 2, 3};
    {
        Project project = open();
        Editor editor(project);
        run(editor, {}, command::AddRemark{{"look", 3, source.info().scans[4].pose * pinnedInScan}},
            progress);
    }
    std::vector<AllLabels> states = makeEdits(5);
    {
        Project project = open();
        Editor(project).undo(progress);
    }
    for (Scan& scan : source.info().scans) scan.pose.rows[7] += random.between(5, 9);
    source.writeSequence(sequence);
    std::filesystem::rename(sequence / "poses.txt", temp / "corrected.txt");
    reindex(
        folder, [&](SourceOptions& options) { options.poses = temp / "corrected.txt"; }, progress,
        tinyBudgets);

    for (AllLabels& state : states) state.insert(state.begin() + 2, labelsOf(source)[2]);
    Project project = open();
    EXPECT_EQ(project.info().scans[5].pose, source.info().scans[5].pose);
    EXPECT_EQ(project.history(), (HistoryPosition{5, 6}));
    EXPECT_TRUE(labelsOf(project) == states[4]);
    for (const std::size_t done : {5, 3, 1, 0}) {
        Editor(project).goTo(done + 1, progress);
        EXPECT_TRUE(labelsOf(project) == states[done]);
    }
    EXPECT_TRUE(project.counts()->total() == TestProject(source)->counts()->total());
    const Remark remark = project.remarks()->at(0);
    EXPECT_EQ(remark.scan, 4U);
    EXPECT_LT((remark.position - source.info().scans[4].pose * pinnedInScan).norm(), 1e-9);
    EXPECT_FALSE(std::filesystem::exists(folder / "geometry-1"));
}

TEST_P(ProjectOnDisk, ReindexingRefusesToLoseAScanAndChangesNothing) {
    import();
    const AllLabels labels = makeEdits(1).back();
    std::filesystem::remove(sequence / "velodyne/000005.bin");
    std::filesystem::remove(sequence / "labels/000005.label");
    EXPECT_THAT(errorOf([&] { reindex(folder, {}, progress); }), HasSubstr("000005.bin is gone"));
    EXPECT_TRUE(labelsOf(open()) == labels);
}

TEST_P(ProjectOnDisk, DamagedGeometryIsNamedAndReindexingMendsIt) {
    import();
    const AllLabels labels = makeEdits(1).back();
    File(folder / "geometry-1/00000.bin", File::Mode::Update).write(8, std::as_bytes(std::span("damage")));
    const auto pickAll = [&] {
        pick(open(), fromAbove(), {.clip = Box{{-99, -99, -99}, {99, 99, -5}}}, {{200, 150}, 500});
    };
    EXPECT_THAT(errorOf(pickAll), HasSubstr("00000.bin: the block of node 0"));
    reindex(folder, {}, progress);
    EXPECT_EQ(errorOf(pickAll), "no error");
    EXPECT_TRUE(labelsOf(open()) == labels);
}

TEST_P(ProjectOnDisk, ACancelledImportWithNoEditLeavesNothing) {
    interruptImport(false);
    EXPECT_FALSE(std::filesystem::exists(folder));
}

TEST_P(ProjectOnDisk, ACancelledImportWithAnEditStaysAndResumes) {
    const EditResult edit = interruptImport(true);
    EXPECT_GT(edit.changed, 0U);
    EXPECT_LT(edit.onlyFirstScans.value(), 6U);
    EXPECT_THAT(errorOf([&] { exportProject(open(), temp / "out", {}, progress); }), HasSubstr("incomplete"));
    source.writeSequence(temp / "other");
    EXPECT_THAT(errorOf([&] { Importer(temp / "other", folder, {}, progress); }),
                HasSubstr("incomplete import of"));

    import();
    EXPECT_THAT(errorOf([&] { import(); }), HasSubstr("already exists"));
    Project project = open();
    EXPECT_EQ(project.counts()->total().pointsOf(99), static_cast<std::int64_t>(edit.changed));
    Editor(project).undo(progress);
    EXPECT_TRUE(labelsOf(project) == labelsOf(source));
}

INSTANTIATE_TEST_SUITE_P(Sizes, ProjectOnDisk, testing::Values(900, 6000));

class SmallProject : public testing::Test {
protected:
    void SetUp() override {
        source.addScan(clump({1, 1, 1}, 50, 10));
        source.addScan({});
        source.addScan({{.position = {}, .label = 40}});
        source.writeSequence(temp / "drive");
        Importer(temp / "drive", folder, {}, progress).run(progress);
    }

    MemorySource source;
    TempFolder temp;
    Path folder = temp / "drive.stipple";
    Progress progress;
};

TEST_F(SmallProject, OneProcessWritesWhileAReaderKeepsItsMoment) {
    Project writer(folder, Access::ReadWrite);
    EXPECT_THAT(errorOf([&] { Project(folder, Access::ReadWrite); }), HasSubstr("in use"));
    Project reader(folder, Access::ReadOnly);
    Editor(writer).label({.camera = fromAbove()}, wholeScreen(), {.target = 50}, progress);
    EXPECT_EQ(labelsOf(reader), labelsOf(source));
    EXPECT_EQ(summarise(Project(folder, Access::ReadOnly)).classes,
              (std::map<ClassId, std::int64_t>{{40, 1}, {50, 50}}));
    EXPECT_THAT(errorOf([&] { Editor(reader).undo(progress); }), HasSubstr("open read-only"));
}

TEST_F(SmallProject, ANewerFormatIsRefusedAndLeftUntouched) {
    Database(folder / "labels.db", Database::Mode::Write).runScript("PRAGMA user_version = 3");
    const std::string before = readFile(folder / "labels.db");
    EXPECT_THAT(errorOf([&] { Project(folder, Access::ReadWrite); }),
                HasSubstr("version 3 needs a newer Stipple"));
    EXPECT_EQ(readFile(folder / "labels.db"), before);
}

TEST_F(SmallProject, TheWindowFindsItsProjectAndNeverAnotherSources) {
    EXPECT_EQ(projectFolderFor(temp / "drive/", temp / "data"), folder);
    writeFile(temp / "drive.pcd", "");
    EXPECT_EQ(projectFolderFor(temp / "drive.pcd", temp / "data"), temp / "drive-2.stipple");
}

TEST_F(SmallProject, TheLoaderBringsNodesInOffThisThread) {
    const Project project(folder, Access::ReadOnly);
    std::atomic<bool> loaded = false;
    NodeLoader loader(
        project, [&] { loaded = true; }, [](const std::string& error) { ADD_FAILURE() << error; });
    EXPECT_EQ(project.nodes().residentGeometry(0), nullptr);
    loader.request({0});
    while (!loaded) std::this_thread::yield();
    EXPECT_EQ(project.nodes().residentGeometry(0)->points(), 50U);
}

}  // namespace
}  // namespace stipple::test
