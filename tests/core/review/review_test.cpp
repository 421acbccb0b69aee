#include <gmock/gmock.h>

#include "core/commands/command.h"
#include "core/project/importer.h"
#include "core/review/live_comparison.h"
#include "core/review/objects.h"
#include "core/review/remarks.h"
#include "core/review/reports.h"
#include "core/review/statistics.h"
#include "tests/support/brute_force.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr Label car(InstanceId instance) {
    return makeLabel(10, instance);
}

TEST(Checks, FindEachKindOnceAndNothingInWhatIsClean) {
    MemorySource source;
    for (int scan = 0; scan < 5; ++scan) {
        source.addScan(joined(
            {sheet({-2, -2, -1}, {2, 2, -1}, 40), clump({1.0 * scan, 8, 0}, 50, car(1)),
             clump({0, 0, -1}, scan == 2 ? 3 : 0, 50, 0.05), clump({20, 0, 0}, 50, car(2)),
             clump({28, 0, 0}, scan == 1 ? 7 : 0, car(2)), clump({40, 0, 0}, scan == 2 ? 0 : 50, car(3)),
             clump({60, scan < 4 ? 0.0 : 30, 0}, 50, car(4)), clump({80, 0, 0}, 30, car(0))}));
    }
    Progress progress;
    const std::vector<Finding> findings =
        runChecks(*TestProject(source, {.segmentPoints = 14'000, .leafPoints = 500}), progress);
    std::vector<std::string> messages;
    std::ranges::transform(findings, std::back_inserter(messages), &Finding::message);
    ASSERT_THAT(messages, testing::ElementsAre("car has points with no instance",
                                               "car 2 is in separate pieces in scan 1",
                                               "car 3 vanishes between scans 1 and 3",
                                               HasSubstr("car 4 jumps"), "a speck of building inside road"));
    EXPECT_EQ(findings[0].points, 150U);
    EXPECT_EQ(findings[1].points, 7U);
    EXPECT_TRUE(findings[4].bounds.contains(Vec3{0, 0, -1}));
    EXPECT_EQ(findings[4].firstScan, 2U);
}

TEST(Checks, JoinWhatTheChunksOfALargeCloudCutWhateverTheirOrder) {
    MemorySource source;
    source.addScan(joined({sheet({0, 0, 1}, {20, 1, 1}, car(1)), clump({9, 30, 1}, 7, car(1))}));
    const TestProject project(source, {.segmentPoints = 700, .leafPoints = 200});
    Progress progress;
    for (int round = 0; round < 5; ++round)
        EXPECT_THAT(runChecks(*project, progress), testing::ElementsAre(testing::Field(&Finding::points, 7)));
}

TEST(Missed, TheLargestPatchInPlayComesFirst) {
    MemorySource source;
    source.addScan(
        joined({sheet({-3, -3, -1}, {3, 3, -1}, 40), clump({9, 0, 0}, 30, 0), clump({-9, 0, 0}, 20, 0)}));
    source.addScan(clump({-9, 0, 0}, 25, 0));
    const TestProject project(source, {.leafPoints = 200});
    Progress progress;
    const std::vector<MissedPatch> patches = findMissed(*project, {}, 5, progress);
    ASSERT_EQ(patches.size(), 2U);
    EXPECT_EQ(patches[0].points, 45U);
    EXPECT_TRUE(patches[0].bounds.contains(Vec3{-9, 0, 0}));
    Play play{.window = {0, 0}};
    EXPECT_EQ(findMissed(*project, play, 1, progress).at(0).points, 30U);
    play.states.set({0}, PointState::Hide);
    EXPECT_TRUE(findMissed(*project, play, 5, progress).empty());
    EXPECT_EQ(labelledShare(project->counts()->ofScan(1), *project->schema()).fraction(), 0);
}

TEST(Remarks, PinThePointsOfTheirScanUntilResolved) {
    MemorySource source;
    for (int scan = 0; scan < 2; ++scan)
        source.addScan(joined({clump({1, 1, 1}, 12, 0, 0.1), clump({5, 5, 1}, 9, 0, 0.1)}));
    TestProject project(source);
    const std::vector<Remark> remarks{{"<b>'; DROP TABLE edits; --", 1, {1, 1, 1}},
                                      {"done", 0, {5, 5, 1}, true}};
    Progress progress;
    for (const Remark& remark : remarks) {
        Editor editor(*project);
        run(editor, {}, command::AddRemark{remark}, progress);
    }
    project.reopen();
    ASSERT_EQ(project->remarks()->size(), 2U);
    EXPECT_EQ(project->remarks()->front().text, remarks.front().text);
    EXPECT_EQ(pinnedPoints(*project, *project->remarks(), progress).size(), 12U);
}

TEST(Compare, ScoresFollowTheirDefinitions) {
    // One car is cut in two, and the other is found whole but given the wrong class. Unlabelled truth is left
    // out.
    const LabelPairs pairs{{{car(1), car(7)}, 60}, {{car(1), car(8)}, 40}, {{car(2), makeLabel(50, 1)}, 50},
                           {{40, 40}, 90},         {{40, car(8)}, 10},     {{0, car(7)}, 1000}};
    const Comparison scores = scorePairs(pairs, MemorySource().info().schema);
    EXPECT_EQ(scores.differing, 1060U);
    EXPECT_EQ(scores.iou, (std::map<ClassId, double>{{10, 100.0 / 160}, {40, 0.9}}));
    EXPECT_DOUBLE_EQ(*scores.meanIou, 0.7625);
    const double association = ((60 * 60.0 / 100 + 40 * 40.0 / 110) / 100 + 1) / 2;
    EXPECT_DOUBLE_EQ(*scores.association, association);
    EXPECT_DOUBLE_EQ(*scores.lstq, std::sqrt(0.7625 * association));
    EXPECT_EQ(scores.confusion.at(10).at(50), 50U);
    EXPECT_THAT(toJson(scorePairs({{{0, 10}, 5}}, {})), HasSubstr(R"("miou":null)"));
}

/// Two labellings of the same three scans, each of four clumps.
class TwoLabellers : public testing::Test {
protected:
    static MemorySource labelled(const std::array<Label, 4>& labels) {
        MemorySource source;
        for (int scan = 0; scan < 3; ++scan) {
            source.addScan(joined({clump({1, 0, 1}, 100, labels[0]), clump({3, 0, 1}, 200, labels[1]),
                                   clump({5, 0, 1}, 400, labels[2]), clump({7, 0, 1}, 800, labels[3])}));
        }
        return source;
    }

    void SetUp() override {
        ours.writeSequence(temp / "ours");
        labelled({car(1), 0, 50, car(2)}).writeSequence(temp / "theirs");
        Importer importer(temp / "ours", temp / "project", {}, progress, tinyBudgets);
        importer.run(progress);
        project = importer.project();
    }

    MergeReport merge(const MergeOptions& options) {
        Editor editor(*project);
        return mergeLabels(*project, editor, temp / "theirs", options, progress);
    }

    MemorySource ours = labelled({car(1), car(2), 40, 0});
    TempFolder temp;
    std::shared_ptr<Project> project;
    Progress progress;
};

TEST_F(TwoLabellers, AMergeKeepsObjectsApartReportsConflictsAndUndoesInOneStep) {
    const MergeReport report = merge({.mode = Mode::Overwrite});
    EXPECT_EQ(labelsOf(*project), labelsOf(labelled({car(1), car(2), 50, car(3)})));
    EXPECT_EQ(report.edit.changed, 3600U);
    EXPECT_EQ(report.conflictingPoints(), 1200U);
    EXPECT_EQ(report.renumbered, (std::map<Label, Label>{{car(2), car(3)}}));
    EXPECT_EQ(merge({.mode = Mode::Overwrite}).edit.changed, 0U)
        << "merging again finds the objects that it made";
    Editor(*project).undo(progress);
    EXPECT_EQ(labelsOf(*project), labelsOf(ours));
}

TEST_F(TwoLabellers, AMergeKeepsToItsModeScansAndLocks) {
    EXPECT_EQ(merge({.mode = Mode::Update, .locked = {40}}).edit.changed, 0U);
    merge({.mode = Mode::NoOverwrite, .scans = {1, 1}});
    AllLabels expected = labelsOf(ours);
    expected[1] = labelsOf(labelled({car(1), car(2), 40, car(3)}))[1];
    EXPECT_EQ(labelsOf(*project), expected);
}

TEST_F(TwoLabellers, LabelFilesAloneCompareAndOtherPointsAreRefused) {
    std::filesystem::create_directory(temp / "model");
    std::filesystem::copy(temp / "theirs/labels", temp / "model/predictions");
    LabelSet truth(*project);
    LabelSet predicted(temp / "model", truth, progress);
    EXPECT_EQ(compare(truth, predicted, progress).differing, 4200U);
    EXPECT_EQ(LiveComparison(*project, rivalLabelsOf(*project, predicted, progress))
                  .update(progress)
                  .differing->size(),
              4200U);

    MemorySource other;
    for (int scan = 0; scan < 3; ++scan) other.addScan(clump({1, 1, 1}, 9, 0));
    other.writeSequence(temp / "other");
    EXPECT_THAT(errorOf([&] { LabelSet(temp / "other", truth, progress); }),
                HasSubstr("not the same points"));
}

TEST(Statistics, NamesStayTextInASpreadsheet) {
    const Schema schema{.classes = {{1, "=SUM(A1)", 0, "@x"}, {2, "a \"b\", c"}}};
    Tally tally;
    tally.add(makeLabel(1, 4), 1);
    tally.add(2, 3);
    EXPECT_EQ(toCsv(classStatistics(tally, schema)),
              "class,name,group,points,share,objects\n1,\"'=SUM(A1)\",\"'@x\",1,0.250000,1\n2,\"a \"\"b\"\", "
              "c\",\"\",3,0.750000,0\n");
}

}  // namespace
}  // namespace stipple::test
