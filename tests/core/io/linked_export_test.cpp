// Exports of real projects, whose sources move and change.

#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/source_link.h"
#include "core/sample/sample_drive.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

class LinkedExport : public ::testing::Test {
protected:
    LinkedExport() { writeSampleDrive(drive, {.scans = 3, .beams = 8, .columns = 256}, progress); }

    void import(const Path& source, const Budgets& budgets = {}) {
        Importer(source, project, {}, progress, budgets).run(progress);
    }
    std::vector<std::string> exportAs(const Path& out, const ExportOptions& options = {}) {
        return exportProject(Project(project, Access::ReadOnly), out, options, progress);
    }
    void relinkTo(const Path& source) {
        Project opened(project, Access::ReadWrite);
        relink(opened, source, progress);
    }

    /// Changes the lowest bit of a coordinate far into the file, and leaves its size and date.
    static void nudge(const Path& file) {
        const auto date = fs::last_write_time(file);
        std::string bytes = readFile(file);
        bytes[bytes.size() - 1600] ^= 1;
        fs::remove(file);
        writeFile(file, bytes);
        fs::last_write_time(file, date);
    }

    Progress progress;
    TempFolder folder;
    Path drive = folder / "data/drive";
    Path project = folder / "work/drive.stipple";
};

TEST_F(LinkedExport, NoticesOneChangedBit) {
    import(drive);
    EXPECT_THAT(exportAs(folder / "first"), IsEmpty());
    nudge(drive / "velodyne/000001.bin");
    EXPECT_THAT(errorOf([&] { exportAs(folder / "second"); }), HasSubstr("000001.bin has changed"));
    EXPECT_FALSE(exists(folder / "second"));
    EXPECT_THAT(errorOf([&] { reindex(project, {}, progress); }), HasSubstr("000001.bin has changed"));
}

TEST_F(LinkedExport, FollowsAMovedSourceOnlyIfItIsTheSame) {
    import(drive);
    fs::rename(drive, folder / "moved");
    EXPECT_THROW(exportAs(folder / "out"), SourceMissing);
    fs::copy(folder / "moved", folder / "other", fs::copy_options::recursive);
    nudge(folder / "other/velodyne/000002.bin");
    EXPECT_THAT(errorOf([&] { relinkTo(folder / "other"); }), HasSubstr("has changed"));
    relinkTo(folder / "moved");
    exportAs(folder / "out");
    EXPECT_EQ(readFile(folder / "out/labels/000002.label"), readFile(folder / "moved/labels/000002.label"));
}

TEST_F(LinkedExport, UsesTheProjectsOwnScansAndPoses) {
    import(drive);
    exportAs(folder / "before.ply");
    fs::remove(drive / "poses.txt");
    fs::copy_file(drive / "velodyne/000000.bin", drive / "velodyne/000003.bin");
    EXPECT_THAT(exportAs(folder / "after.ply", {.merge = true}), ElementsAre(HasSubstr("left out (1)")));
    EXPECT_TRUE(readFile(folder / "before.ply") == readFile(folder / "after.ply"));
}

TEST_F(LinkedExport, AFileOfSeveralSegmentsComesBackWhole) {
    const auto source = open(drive);
    // Runs of the file, cells from a binary file, and cells from text.
    for (const auto& [name, segmentPoints] :
         {std::pair{"map.las", 1000u}, {"map.ply", 40u}, {"map.csv", 1000u}}) {
        const Path map = folder / name, out = folder / "out" / name;
        exportTo(map, *source, labelsOf(*source));
        fs::remove_all(project);
        import(map, {.segmentPoints = segmentPoints, .leafPoints = 100});
        EXPECT_GT(Project(project, Access::ReadOnly).forest()->segments.size(), 4);
        fs::last_write_time(map, fs::last_write_time(map) - std::chrono::hours(1));
        EXPECT_THAT(exportAs(out), ::testing::Contains(HasSubstr("its points are the same")));
        EXPECT_TRUE(readFile(out) == readFile(map)) << name;
    }
}

TEST_F(LinkedExport, ARenamedFileKeepsItsLabelsThroughAReindex) {
    const auto source = open(drive);
    exportTo(folder / "map.ply", *source, labelsOf(*source));
    const Labels labels = labelsOf(*open(folder / "map.ply"));
    import(folder / "map.ply");
    exportTo(folder / "renamed.ply", *open(folder / "map.ply"), {std::vector<Label>(labels[0].size())});
    relinkTo(folder / "renamed.ply");
    reindex(project, {}, progress);
    exportAs(folder / "out.ply");
    EXPECT_EQ(labelsOf(*open(folder / "out.ply")), labels);
}

}  // namespace
}  // namespace stipple::test
