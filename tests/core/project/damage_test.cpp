#include <gmock/gmock.h>

#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/repair.h"
#include "core/project/verify.h"
#include "core/store/database.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// A project with two edits, and a snapshot from between them.
class Damage : public testing::Test {
protected:
    Damage() {
        const MemorySource drive = randomDrive(random, {}, 4, 1100);
        drive.writeSequence(temp / "drive");
        Importer importer(temp / "drive", folder, {}, progress, tinyBudgets);
        importer.run(progress);
        Project& project = *importer.project();
        original = labelsOf(drive);
        applyScript(project, labelSquare(200, 71) + R"({"op":"snapshot","name":"../Friday's <b>"})");
        atSnapshot = labelsOf(project);
        applyScript(project, labelSquare(210, 72));
        latest = labelsOf(project);
    }

    AllLabels labels() const {
        return labelsOf(Project(folder, Access::ReadOnly, tinyBudgets, Needs::LabelsOnly));
    }
    std::vector<std::string> verify() { return verifyProject(folder, progress); }
    std::vector<std::string> repair() { return repairProject(folder, progress, tinyBudgets); }
    void spoil(const std::string& sql) const { Database(store, Database::Mode::Write).runScript(sql); }
    void apply(const std::string& script) const {
        Project project(folder, Access::ReadWrite, tinyBudgets);
        applyScript(project, script);
    }

    void expectWholeWithHistory() {
        EXPECT_THAT(verify(), IsEmpty());
        EXPECT_TRUE(labels() == latest);
        apply(R"({"op":"goto","edit":0})");
        EXPECT_TRUE(labels() == original);
    }

    Random random{12};
    Progress progress;
    TempFolder temp;
    const Path folder = temp / "project";
    const Path store = Project::storeFile(folder);
    AllLabels original, atSnapshot, latest;
};

TEST_F(Damage, ASoundProjectIsLeftAsItIs) {
    const std::string before = readFile(store);
    EXPECT_THAT(verify(), IsEmpty());
    EXPECT_THAT(repair(), ElementsAre("Nothing is damaged."));
    EXPECT_EQ(readFile(store), before);
}

TEST_F(Damage, FlippedOrTruncatedGeometryIsNamedAndRebuilt) {
    std::string bytes = readFile(folder / "geometry-1/00000.bin");
    bytes[bytes.size() / 2] ^= 4;
    writeFile(folder / "geometry-1/00000.bin", bytes);
    fs::resize_file(folder / "geometry-1/00001.bin", file_size(folder / "geometry-1/00001.bin") - 1);
    EXPECT_THAT(verify(),
                ElementsAre(HasSubstr("00000.bin: the block of node"), HasSubstr("00001.bin: truncated")));
    repair();
    expectWholeWithHistory();
}

TEST_F(Damage, LabelsAreExportedWithTheWholeIndexGone) {
    fs::remove_all(folder / "geometry-1");
    spoil("DELETE FROM segments");
    exportProject(Project(folder, Access::ReadOnly, tinyBudgets, Needs::LabelsOnly), temp / "out", {},
                  progress);
    const std::string_view expected(reinterpret_cast<const char*>(latest[3].data()), 4 * latest[3].size());
    EXPECT_TRUE(readFile(temp / "out/labels/000003.label") == expected);
    repair();
    expectWholeWithHistory();
}

TEST_F(Damage, LostLabelsAreWorkedOutFromTheSourceAndTheHistory) {
    spoil(
        "UPDATE node_labels SET labels = substr(labels, 1, 20) WHERE node < 5;"
        "UPDATE node_indices SET indices = zeroblob(9) WHERE node = 7");
    EXPECT_THAT(verify(), Contains(HasSubstr("row 4 of node_labels")));
    EXPECT_THAT(errorOf([&] { labels(); }), HasSubstr("stipple repair"));
    repair();
    expectWholeWithHistory();
}

TEST_F(Damage, ALostHistoryCostsNoLabel) {
    spoil("UPDATE changes SET change = zeroblob(9) WHERE edit_and_node = 1 << 32");
    EXPECT_THAT(repair(), Contains(HasSubstr("The history is lost")));
    EXPECT_THAT(verify(), IsEmpty());
    EXPECT_TRUE(labels() == latest);
}

TEST_F(Damage, ARuinedStoreGivesWayToASnapshot) {
    writeFile(store, std::string(5000, 'x'));
    EXPECT_THAT(errorOf([&] { repair(); }), HasSubstr("stipple repair --from 1"));
    repairFromSnapshot(folder, findSnapshot(folder, "1"), progress, tinyBudgets);
    EXPECT_THAT(verify(), IsEmpty());
    EXPECT_TRUE(labels() == atSnapshot);
}

TEST_F(Damage, NoFlippedBitOrCutInTheStorePassesForALabel) {
    const std::string sound = readFile(store);
    int caught = 0;
    for (int round = 0; round < (std::getenv("STIPPLE_STRESS") ? 5000 : 150); ++round) {
        std::string bytes = sound;
        const std::size_t place = random.below(bytes.size());
        SCOPED_TRACE(fmt::format("round {}, byte {}", round, place));
        bytes[place] = static_cast<char>(bytes[place] ^ (1 << random.below(8)));
        writeFile(store, round % 10 == 0 ? sound.substr(0, place) : bytes);
        AllLabels read = latest;
        const bool readable = errorOf([&] { read = labels(); }) == "no error";
        ASSERT_TRUE(read == latest);
        std::vector<std::string> findings{"refused"};
        errorOf([&] { findings = verify(); });
        ASSERT_TRUE(readable || !findings.empty());
        caught += findings.empty() ? 0 : 1;
    }
    EXPECT_GT(caught, 40);
}

TEST_F(Damage, RestoringASnapshotIsOneEditThatCanBeUndone) {
    ASSERT_EQ(listSnapshots(folder).front().folder.parent_path(), folder / "snapshots");
    apply(R"({"op":"restore","snapshot":"../Friday's <b>"})");
    EXPECT_TRUE(labels() == atSnapshot);
    apply(R"({"op":"undo"})");
    EXPECT_TRUE(labels() == latest);
    EXPECT_THAT(errorOf([&] { apply(R"({"op":"restore","snapshot":2})"); }), HasSubstr("has no snapshot"));
}

TEST_F(Damage, BackupsWaitTheirTimeAndRotateWithoutTouchingNamedSnapshots) {
    Project project(folder, Access::ReadWrite, tinyBudgets);
    for (int hour = 0; hour < 6; ++hour) {
        backUpIfDue(project, progress);
        backUpIfDue(project, progress);
        const SnapshotInfo newest = listSnapshots(folder).front();
        fs::rename(newest.folder,
                   folder / "snapshots" / fmt::format("{}-{}", newest.number, newest.time - 3600));
    }
    std::vector<std::uint64_t> numbers;
    for (const SnapshotInfo& snapshot : listSnapshots(folder)) numbers.push_back(snapshot.number);
    EXPECT_THAT(numbers, ElementsAre(7, 6, 5, 4, 1));
}

TEST_F(Damage, ADamagedStoreIsNeverBackedUp) {
    spoil("UPDATE node_labels SET labels = zeroblob(9) WHERE node = 3");
    Project project(folder, Access::ReadWrite);
    EXPECT_THAT(errorOf([&] { backUpIfDue(project, progress); }), HasSubstr("damaged"));
    EXPECT_EQ(listSnapshots(folder).size(), 1);
}

}  // namespace
}  // namespace stipple::test
