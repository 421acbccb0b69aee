#include "core/raster/planner.h"
#include "core/review/fixes.h"
#include "core/review/live_comparison.h"
#include "core/review/segment_survey.h"
#include "core/spatial/disjoint_sets.h"
#include "tests/core/team/street.h"
#include "tests/support/brute_force.h"

namespace stipple::test {
namespace {

using testing::ElementsAre;
using testing::Field;
using testing::IsEmpty;

TEST(Clusters, EqualThoseOfAllPairsOfCells) {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        struct Point {
            Vec3 cell;
            std::uint64_t tag;
            ClusterGrid::Cell added;
        };
        std::vector<Point> points;
        ClusterGrid grid(0.5);
        for (int number = 0; number < 300; ++number) {
            const Vec3 place = random.within(4 + round / 4.0),
                       cell{std::floor(place.x), std::floor(place.y), std::floor(place.z)};
            const std::uint64_t tag = random.below(2);
            points.push_back({cell, tag, grid.add((cell + Vec3{0.5, 0.5, 0.5}) * 0.5, tag, number)});
        }
        const auto touch = [](const Point& one, const Point& other) {
            return (one.cell - other.cell).norm() < 1.8;
        };
        DisjointSets sets(points.size());
        for (int one = 0; one < std::ssize(points); ++one) {
            for (int other = 0; other < one; ++other) {
                if (points[one].tag == points[other].tag && touch(points[one], points[other]))
                    sets.join(one, other);
            }
        }
        const std::vector<Cluster> clusters = grid.clusters();
        for (int one = 0; one < std::ssize(points); one += 7) {
            const std::size_t cluster = grid.clusterOf(points[one].added);
            Box bounds;
            std::set<int> around;
            for (int member = 0; member < std::ssize(points); ++member) {
                ASSERT_EQ(grid.clusterOf(points[member].added) == cluster,
                          sets.find(member) == sets.find(one));
                if (sets.find(member) != sets.find(one)) continue;
                bounds.extend(Box{points[member].cell * 0.5, (points[member].cell + Vec3{1, 1, 1}) * 0.5});
                for (int other = 0; other < std::ssize(points); ++other) {
                    if (points[other].tag != points[one].tag && touch(points[member], points[other]))
                        around.insert(other);
                }
            }
            EXPECT_EQ(clusters[cluster].points, static_cast<std::uint64_t>(sets.sizeOf(one)));
            EXPECT_EQ(clusters[cluster].bounds, bounds);
            EXPECT_EQ(grid.surroundings(cluster)[1 - points[one].tag], around.size());
        }
    }
}

using Reviewing = Street;

TEST_F(Reviewing, ACheckReadsAgainOnlyTheSegmentsThatWereEdited) {
    writeSource({car(1), car(2), road});
    auto project = import("project");
    EXPECT_THAT(runChecks(*project, progress), IsEmpty());
    EXPECT_EQ(project->derived<SegmentSurveys>().surveyed(), 4U);
    // A swap leaves every count as it was.
    label(*project, 0, {4, 4}, car(2));
    label(*project, 1, {4, 4}, car(1));
    label(*project, 2, {5, 5}, 10);
    project.reset();
    project = open("project");
    const std::vector<Finding> findings = runChecks(*project, progress);
    EXPECT_EQ(project->derived<SegmentSurveys>().surveyed(), 1U);
    ASSERT_THAT(findings, ElementsAre(Field(&Finding::kind, Finding::Kind::NoInstance)));

    writeFile(temp / "project/checks/00001.bin", std::string(88, 'x'));
    EXPECT_EQ(runChecks(*project, progress), findings);
    EXPECT_THAT(runChecks(*project, progress, {{6, 11}}), IsEmpty());
}

std::vector<Record> block(const Box& box, Label label) {
    std::vector<std::vector<Record>> layers;
    for (int layer = 0; box.min.z + 0.1 * layer <= box.max.z; ++layer)
        layers.push_back(sheet({box.min.x, box.min.y, box.min.z + 0.1 * layer},
                               {box.max.x, box.max.y, box.min.z + 0.1 * layer}, label));
    return joined(layers);
}

TEST_F(Reviewing, APartlyLabelledObjectIsFoundAndFinishedButNeitherGroundNorAWall) {
    const std::vector<Record> rest = block({{2.05, 0, 0.55}, {3.5, 0.2, 1.2}}, 0);
    source.addScan(
        joined({sheet({-5, -2, 0}, {9, 2, 0}, 0), block({{0, 0, 0.1}, {2, 0.2, 1.2}}, car(1)), rest,
                block({{20, 0, 0.1}, {22, 0.2, 1.2}}, car(2)), block({{12, 0.3, 0}, {30, 0.35, 2}}, 0)}));
    source.addScan(clump({50, 0, 0}, 30, road));
    const TestProject project(source);
    const std::vector<Finding> findings = runChecks(*project, progress);
    ASSERT_THAT(findings, ElementsAre(Field(&Finding::message, "car 1 is only partly labelled in scan 0")));
    EXPECT_EQ(findings[0].points, rest.size());
    EXPECT_EQ(perform(*project, command::FixFinding{findings[0]}).changed, rest.size());
    EXPECT_THAT(runChecks(*project, progress), IsEmpty());
}

TEST_F(Reviewing, ASpeckIsFixedIntoWhatIsRoundItOrIgnoredForGood) {
    source.addScan(joined({sheet({0, 0, 1}, {4, 2, 1}, car(3)), clump({1, 1, 1}, 3, building, 0.05),
                           clump({3, 1, 1}, 2, building, 0.05)}));
    TestProject project(source);
    const std::vector<Finding> findings = runChecks(*project, progress);
    ASSERT_EQ(findings.size(), 2U);
    perform(*project, command::IgnoreFinding{findings[1]});
    EXPECT_EQ(perform(*project, command::FixFinding{findings[0]}).target, car(3));
    project.reopen();
    EXPECT_THAT(runChecks(*project, progress), IsEmpty());
    EXPECT_THAT(runChecks(*project, progress, {.withIgnored = true}), ElementsAre(findings[1]));
    perform(*project, command::GoTo{0});
    EXPECT_EQ(runChecks(*project, progress), findings);
}

TEST_F(Reviewing, AComparisonFollowsEditsAndGivesTheirLabelsOnRequest) {
    writeSource({car(1), car(2), road, building});
    const auto project = import("project");
    label(*project, 0, {}, car(8));
    label(*project, 0, {0, 2}, road);
    label(*project, 1, {}, 0);
    label(*project, 5, {}, car(2));
    const LabelSet ours(*project);
    LabelSet theirs(temp / "drive", ours, progress);
    LiveComparison live(*project, rivalLabelsOf(*project, theirs, progress));
    EXPECT_EQ(live.update(progress).differing->size(), (3 + 12 + 12) * pointsOfAThing);

    const std::vector<MissedPatch> patches = live.largestDifferences({}, 5, progress);
    ASSERT_EQ(patches.size(), 3U);
    for (const MissedPatch& patch : {patches[0], patches[2]})
        perform(*project, command::TakeTheirs{live.theirs(), std::make_shared<const Selection>(
                                                                 live.pointsOf(patch, {}, progress))});
    EXPECT_EQ(labelsOfThing(*project, 0), "10#8");
    EXPECT_EQ(live.update(progress).differing->size(), 12 * pointsOfAThing);
    perform(*project, command::Undo{});
    LabelSet now(*project);
    EXPECT_EQ(live.update(progress).pairs, countPairs(now, theirs, {}, progress));

    const auto drawn = [&] {
        Tally tally;
        Planner(*project).planInFull({.camera = fromAbove({13, 4, 0}), .play = {.window = {0, 0}}},
                                     [&](const DrawPlan& plan) {
                                         for (const DrawItem& item : plan.items)
                                             tally.addAll(item.labels->labels);
                                     });
        return tally;
    };
    live.show(true);
    EXPECT_GT(drawn().pointsOf(car(1)), 0);
    LiveComparison::hide(*project);
    EXPECT_EQ(drawn().pointsOf(car(1)), 0);
}

}  // namespace
}  // namespace stipple::test
