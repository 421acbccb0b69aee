#include "core/edit/editor.h"
#include "core/commands/command.h"

#include <gmock/gmock.h>

#include "core/review/objects.h"
#include "core/select/pick.h"
#include "tests/support/brute_force.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

constexpr Label car1 = makeLabel(10, 1);
constexpr Label car2 = makeLabel(10, 2);
constexpr Label house1 = makeLabel(50, 1);

/// Four scans, each with two cars and a house of 100, 200 and 300 points, and 400 unlabelled points.
MemorySource street() {
    MemorySource source;
    for (int scan = 0; scan < 4; ++scan) {
        source.addScan(joined({clump({-8, 0, 1}, 100, car1), clump({-3, 0, 1}, 200, car2),
                               clump({3, 0, 1}, 300, house1), clump({8, 0, 1}, 400, 0)}));
    }
    return source;
}

class EditorTest : public testing::Test {
protected:
    std::uint64_t labelAll(const LabelRule& rule) {
        return editor.label(workspace, wholeScreen(), rule, progress).changed;
    }
    std::uint64_t relabel(const Relabelling& relabelling) {
        return editor.relabel(workspace, relabelling, progress).changed;
    }
    std::vector<ObjectInfo> objects() const { return listObjects(*project->counts()); }
    Label shownAtFirstCar() const { return pick(*project, fromAbove(), {}, {{120, 150}, 5}).value().label; }

    MemorySource source = street();
    TestProject project{source, {.leafPoints = 100}};
    std::vector<Label> shown;
    Editor editor{*project, [this] { shown.push_back(shownAtFirstCar()); }};
    Workspace workspace{.camera = fromAbove()};
    Progress progress;
};

TEST_F(EditorTest, AnEditThatChangesNothingAddsNoStepAndKeepsTheRedo) {
    labelAll({.target = 40});
    editor.undo(progress);
    EXPECT_EQ(labelAll({.target = car1, .from = LabelMatch{10, 1}}), 0U);
    project.reopen();
    EXPECT_EQ(project->history(), (HistoryPosition{0, 1}));
    EXPECT_EQ(Editor(*project).redo(progress).changed, 4000U);
}

TEST_F(EditorTest, ANewEditDiscardsWhatCouldBeRedone) {
    labelAll({.target = 40});
    labelAll({.target = 50});
    editor.goTo(0, progress);
    labelAll({.mode = Mode::NoOverwrite, .target = 50});
    EXPECT_EQ(project->history(), (HistoryPosition{1, 1}));
    ASSERT_EQ(project->edits().size(), 1U);
    EXPECT_EQ(project->edits()[0].tool, "rectangle");
    EXPECT_EQ(project->edits()[0].changed, 1600U);
    editor.undo(progress);
    EXPECT_EQ(labelsOf(*project), labelsOf(source));
}

TEST_F(EditorTest, ThePointToolTakesOnePointOrNoneIfItIsLocked) {
    const PointShape onCar{{120, 150}, 5};
    workspace.locked = {10};
    EXPECT_EQ(editor.label(workspace, onCar, {.target = 40}, progress).changed, 0U);
    workspace.locked = {};
    EXPECT_EQ(editor.label(workspace, onCar, {.target = 40}, progress).changed, 1U);
    EXPECT_EQ(shownAtFirstCar(), 40U);
}

TEST_F(EditorTest, ModesFollowTheSchemasUnlabelledIds) {
    Schema schema = *project->schema();
    schema.unlabelledIds = {50, 0};
    run(editor, {}, command::SetClasses{schema}, progress);
    EXPECT_EQ(labelAll({.mode = Mode::Update, .target = 40}), 1200U);
    EXPECT_EQ(labelAll({.mode = Mode::Delete}), 4000U);
    EXPECT_EQ(project->counts()->total().pointsOf(50), 4000);
}

TEST_F(EditorTest, ANewInstanceIsOneThatTheClassDoesNotHave) {
    EXPECT_EQ(editor
                  .label(workspace, wholeScreen(),
                         {.mode = Mode::NoOverwrite, .target = 10, .newInstance = true}, progress)
                  .target,
              makeLabel(10, 3));
    EXPECT_THAT(objects(), testing::Contains(ObjectInfo{makeLabel(10, 3), 1600, 0, 3}));
}

TEST_F(EditorTest, ObjectsChangeClassWithoutRunningIntoAnother) {
    workspace.play.window = {1, 1};
    EXPECT_EQ(relabel(Relabelling::changeClass({10, std::nullopt}, 50)), 1200U) << "the window plays no part";
    EXPECT_THAT(objects(),
                testing::ElementsAre(ObjectInfo{house1, 1200, 0, 3}, ObjectInfo{makeLabel(50, 2), 400, 0, 3},
                                     ObjectInfo{makeLabel(50, 3), 800, 0, 3}));
}

TEST_F(EditorTest, ObjectsSplitMergeAndGoInOneStepEach) {
    relabel(Relabelling::splitAtScan(car1, 3));
    EXPECT_THAT(objects(), testing::IsSupersetOf(
                               {ObjectInfo{car1, 300, 0, 2}, ObjectInfo{makeLabel(10, 3), 100, 3, 3}}));
    relabel(Relabelling::mergeObjects({car1, makeLabel(10, 3)}, car2));
    workspace.locked = {10};
    EXPECT_EQ(relabel(Relabelling::deleteObject(car2)), 0U);
    relabel(Relabelling::deleteObject(house1));
    EXPECT_THAT(objects(), testing::ElementsAre(ObjectInfo{car2, 1200, 0, 3}));
    EXPECT_NEAR(boundsOf(*project, {10, 2}, {}, progress).size().x, 5.3, 0.02);
    EXPECT_EQ(project->history().done, 3U);
    editor.goTo(0, progress);
    EXPECT_EQ(labelsOf(*project), labelsOf(source));
}

TEST_F(EditorTest, AnEditThatCannotBeSavedIsTakenBackAndTheNextOneWorks) {
    if (!onPosix()) GTEST_SKIP() << "no disk can be made to refuse";
    const std::string error = errorOf([&] {
        const FullDisk full;
        labelAll({.target = 40});
    });

    EXPECT_THAT(error, testing::HasSubstr("labels.db"));
    EXPECT_THAT(shown, testing::ElementsAre(40, car1));
    EXPECT_EQ(project->history(), HistoryPosition{});
    EXPECT_EQ(labelsOf(*project), labelsOf(source));
    EXPECT_EQ(labelAll({.target = 40}), 4000U);
}

TEST(Editor, ALongEditCancelledHalfWayChangesNothing) {
    const MemorySource source = street();
    const TestProject project(source, tinyBudgets);
    Progress cancelling([&](const std::string&, int percent) {
        if (percent > 60) cancelling.cancel();
    });
    Editor editor(*project);
    EXPECT_THROW(editor.label({.camera = fromAbove()}, wholeScreen(), {.target = 40}, cancelling), Cancelled);
    EXPECT_EQ(labelsOf(*project), labelsOf(source));
    EXPECT_EQ(project->counts()->total().pointsOf(40), 0);
    EXPECT_EQ(pick(*project, fromAbove(), {}, {{120, 150}, 5}).value().label, car1);
}

}  // namespace
}  // namespace stipple::test
