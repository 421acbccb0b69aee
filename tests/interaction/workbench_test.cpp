#include <QDialog>

#include <QToolButton>
#include <QTreeWidget>

#include "core/review/remarks.h"
#include "core/view/navigation.h"
#include "tests/interaction/window_test.h"
#include "ui/tools/filter_tools.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr Box everything{{-2, -4, 0}, {16, 12, 5}};
constexpr Label car1 = makeLabel(10, 1);
constexpr Label car2 = makeLabel(10, 2);

class Workbench : public WindowTest {
protected:
    void waitForDialog() {
        waitUntil([] { return qobject_cast<QDialog*>(QApplication::activeWindow()) != nullptr; }, "a dialog");
    }

    void waitForKeys() {
        waitUntil([this] { return window->isActiveWindow(); }, "the keys to come back");
        settle();
    }

    void answer(const std::string& text) {
        waitForDialog();
        type(QString::fromStdString(text));
        press("Return");
    }

    void dragWith(const QString& modifiers, const std::vector<QPoint>& path) {
        send("keydown " + modifiers);
        drag(path);
        send("keyup " + modifiers);
    }

    void pointAt(const Vec3& point) {
        moveTo(at(point));
        settle();
    }

    double distanceFromMiddle(const Vec3& point) {
        const QWidget& view = window->workbench()->view();
        return (at(point) - at(view, view.rect().center())).manhattanLength();
    }
};

using Objects = Workbench;
using Selecting = Workbench;
using Classes = Workbench;
using Review = Workbench;

TEST_F(Objects, AKeyStartsOneAndAnOptionMakesEachStrokeOne) {
    openYard();
    press("q x");
    drag(around(yard::car));
    drag(around(yard::wall));
    press("shift+x");
    drag(around(yard::roof));
    drag(around(yard::road));
    EXPECT_EQ(exported(), "road 10#3; car 10#1; van 10#2; roof 10#2; wall 10#1");
    press("shift+x v");
    click(at(yard::van.centre()));
    press("q");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "road 10#3; car 10#2; van 10#2; roof 10#2; wall 10#1");
}

TEST_F(Objects, MergeSplitChangeClassAndDeleteAreOneStepEach) {
    openYard({.car = car1, .wall = car2});
    command("objects panel");
    clickRow("objects", "car #1", 0);
    send("keydown ctrl");
    clickRow("objects", "car #2", 0);
    send("keyup ctrl");
    press("ctrl+g");
    EXPECT_EQ(exported(), "car 10#1; wall 10#1");
    press("ctrl+x");
    drag(around({yard::van.min - Vec3{11, -4, 0}, everything.max}));
    EXPECT_EQ(exported(), "car 10#1; wall 10#2");
    press("d d d d ctrl+shift+x");
    EXPECT_EQ(exported(), "car 10#1 10#1 10#1 10#1 10#3 10#3; wall 10#2");
    press("ctrl+shift+c");
    type("truck");
    press("Return");
    EXPECT_EQ(exported(), "car 10#1 10#1 10#1 10#1 18#3 18#3; wall 10#2");
    press("Delete");
    EXPECT_EQ(exported(), "car 10#1 10#1 10#1 10#1 0 0; wall 10#2");
    press("ctrl+z ctrl+z ctrl+z ctrl+z ctrl+z");
    EXPECT_EQ(exported(), "car 10#1; wall 10#2");
}

TEST_F(Objects, ThePaletteJumpsToOneWhichIsolationKeepsAloneInPlay) {
    openYard({.car = car1, .van = car2});
    command("car 2");
    EXPECT_LT(distanceFromMiddle(yard::van.centre()), 6);
    press("F5");
    EXPECT_TRUE(find("insets").isVisible());
    press("F5 shift+i f 2 l");
    drag(around(everything));
    EXPECT_EQ(exported(), "car 10#1; van 40");
}

TEST_F(Objects, TheCameraFollowsOneAsTheScansStep) {
    openYard({.car = car1});
    press("d d ctrl+4 l");
    drag(around(yard::car));
    press("ctrl+1 v");
    press("a");
    click(at(yard::car.centre()));
    press("d l");
    drag(around(yard::wall));
    press("a");
    command("follow the object");
    EXPECT_LT(distanceFromMiddle(yard::car.centre()), 10);
    press("d");
    EXPECT_LT(distanceFromMiddle(yard::wall.centre()), 10);
}

TEST_F(Objects, TheTimelineSetsWindowAndStrideAndPlays) {
    openYard();
    const QWidget& strip = find("scans");
    drag({at(strip, {strip.width() / 4, 10}), at(strip, {strip.width() - 5, 10})}, Right);
    enter("stride", "2");
    press("l");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 0 10 0 10 0 10");
    press("s s Home space");
    waitUntil([this] { return state().scans.current() == yard::scans - 1; }, "the playback to end");
    session().moveCamera(centreOn(session().camera(), yard::wall.centre()));
    drag(around(yard::wall));
    EXPECT_THAT(exported(), HasSubstr("wall 0 0 0 0 0 10"));
}

TEST_F(Selecting, ABrushStrokeIsOneStep) {
    openYard();
    press("b bracketright bracketright bracketright bracketright bracketright");
    drag({at({0, 6, 1}), at({2, 6, 1}), at({4, 6, 1})});
    EXPECT_EQ(exported(), "car 10");
    press("ctrl+z");
    EXPECT_EQ(exported(), "");
}

TEST_F(Selecting, ThePreviewCountsWhatWouldChange) {
    openYard({.van = 10});
    press("r");
    moveTo(around(yard::roof)[0]);
    send("mousedown 1");
    moveTo(around(yard::roof)[2]);
    settle();
    const auto previewed = window->workbench()->view().tools().selector().previewedPoints();
    EXPECT_EQ(session().view().marks.size(), 1U);
    send("mouseup 1");
    EXPECT_EQ(exported(), "van 10; roof 10");
    EXPECT_EQ(previewed, session().project()->edits().back().changed);
    EXPECT_TRUE(session().view().marks.empty());
}

TEST_F(Selecting, ModifiersBuildASelectionAcrossViews) {
    openYard();
    press("l");
    dragWith("shift", around(yard::car));
    dragWith("shift", around(yard::roof));
    dragWith("shift", around(yard::wall));
    dragWith("ctrl", around(yard::car));
    press("F3");
    dragWith("ctrl", around(yard::roof));
    dragWith("ctrl+shift", around({{0, 3, 0}, {0, 9, 5}}));
    EXPECT_EQ(exported(), "");
    press("Tab");
    EXPECT_EQ(exported(), "van 10");
}

TEST_F(Selecting, VisibleOnlySparesWhatStandsBehind) {
    openYard();
    press("shift+v l");
    drag(around(yard::roof));
    EXPECT_EQ(exported(), "roof 10");
}

TEST_F(Selecting, TheClipBoxIsDrawnAndItsHandlesDragged) {
    openYard();
    press("k");
    drag({around(yard::car)[0], around(yard::car)[2]});
    const Box box = ui::drawnClip(session());
    const Vec3 handle{box.max.x, box.centre().y, box.centre().z};
    drag({at(handle), at({15, handle.y, handle.z})});
    EXPECT_NEAR(state().clip(0).high, 15, 0.1);
    press("l");
    drag(around(everything));
    EXPECT_EQ(exported(), "car 10; van 10; roof mixed");
}

TEST_F(Selecting, FiltersShowTheirCountsAndOneKeyClearsThem) {
    openYard();
    pointAt(yard::road.centre());
    press("shift+r Up l");
    EXPECT_EQ(find<QToolButton>("chip Slab").text(), "Slab: 16.2 k out");
    drag(around(everything));
    EXPECT_EQ(exported(), "car 10; van 10; roof 10; wall 10");
    enter("Range high", "1");
    press("d 2");
    drag(around(everything));
    EXPECT_EQ(textOf("outcome"), "Lasso: 0 points changed");
    press("ctrl+r");
    EXPECT_FALSE(find("chip Slab").isVisible());
    drag(around(yard::road));
    EXPECT_THAT(exported(), HasSubstr("road 0 40 0 0 0 0;"));
}

TEST_F(Selecting, ACrossSectionFacesItsLineAndKeepsASlice) {
    openYard();
    press("l u");
    drag({at({-1, 12, 0}), at({15, 12, 0})});
    EXPECT_NEAR(projectionOf(session().camera()).depth.normal.y, 1, 1e-6);
    EXPECT_EQ(state().tool, ui::lassoTool);
    drag(around({{-0.5, 12, -1}, {14.5, 12, 6}}));
    EXPECT_EQ(exported(), "wall 10");
}

TEST_F(Classes, AreAddedRemappedSoloedAndTakenFromTheCursor) {
    openYard({.road = 40, .car = 10});
    command("add a class");
    answer("<b>trailer</b>");
    waitForKeys();
    EXPECT_EQ(textOf("activeClass"), "<b>trailer</b>");
    press("l");
    drag(around(yard::wall));
    pointAt(yard::road.centre());
    press("c");
    command("remap");
    type("parking");
    press("Return");
    EXPECT_EQ(exported(), "road 44; car 10; wall 12");
    press("1 shift+s 3");
    drag(around(everything));
    EXPECT_EQ(exported(), "road 44; car 48; wall 12");
}

TEST_F(Classes, TheHistoryGoesBackAndForwardByAClick) {
    openYard();
    command("history panel");
    press("l");
    drag(around(yard::car));
    press("2");
    drag(around(yard::wall));
    clickRow("history", "As imported", 0);
    EXPECT_EQ(exported(), "");
    clickRow("history", "road, lasso", 0);
    EXPECT_EQ(exported(), "car 10; wall 40");
    quit();
    start();
    open(source);
    EXPECT_FALSE(find("history").visibleRegion().isEmpty());
}

TEST_F(Review, NextMissedFliesToTheLargestPatch) {
    openYard({.road = 40, .van = 18, .wall = 50});
    press("g");
    EXPECT_LT(distanceFromMiddle(yard::car.centre()), 30);
    press("l");
    drag(around(yard::car));
    press("g");
    drag(around(yard::roof));
    EXPECT_EQ(exported(), "road 40; car 10; van 10; roof 10; wall 50");
    press("g");
    EXPECT_EQ(textOf("outcome"), "No point in play is missed");
    EXPECT_THAT(textOf("progress"), HasSubstr("100% labelled"));
}

TEST_F(Review, AFindingIsAClickAway) {
    openYard({.road = 40, .car = 10});
    press("F7");
    clickRow("findings", "car", 0);
    EXPECT_TRUE(yard::car.contains(session().camera().target));
    press("x l");
    drag(around(yard::car));
    EXPECT_THAT(exported(), HasSubstr("car 10#1"));
}

TEST_F(Review, ARemarkPinsItsPointsUntilItIsResolved) {
    openYard();
    command("review panel");
    pointAt(yard::car.centre());
    press("ctrl+t");
    answer("van or car?");
    waitForKeys();
    ASSERT_EQ(session().project()->remarks()->size(), 1U);
    EXPECT_TRUE(yard::car.contains(session().project()->remarks()->front().position));
    EXPECT_TRUE(state().hasMark(ui::MarkKind::Pins));
    clickRow("remarks", "van or car?", 0);
    EXPECT_TRUE(session().project()->remarks()->front().resolved);
    EXPECT_FALSE(state().hasMark(ui::MarkKind::Pins));
    clickRow("remarks", "van or car?", 1, Right);
    press("d");
    EXPECT_TRUE(session().project()->remarks()->empty());
    press("ctrl+z ctrl+z");
    EXPECT_TRUE(state().hasMark(ui::MarkKind::Pins));
}

TEST_F(Review, OtherLabelsAreComparedAndMerged) {
    openYard({.car = car1, .wall = 50});
    yard::write(folder / "theirs", {.car = 18, .van = car1, .wall = 50});
    command("compare with");
    answer(folder / "theirs");
    waitForKeys();
    waitUntil([this] { return state().hasMark(ui::MarkKind::Disagreements); }, "the comparison");
    EXPECT_EQ(state().marks.at(ui::MarkKind::Disagreements)->size(), 14400U);

    command("merge other");
    answer(folder / "theirs");

    waitForKeys();
    EXPECT_EQ(exported(), "car 10#1; van 10#2; wall 50");
    press("ctrl+z");
    EXPECT_EQ(exported(), "car 10#1; wall 50");
}

TEST_F(Review, StatisticsAreSavedAsCsv) {
    openYard({.car = car1});
    command("statistics");
    waitForDialog();
    click(at(find("saveCsv"), {10, 10}));
    waitUntil(
        [] { return QApplication::activeWindow() && QApplication::activeWindow()->inherits("QFileDialog"); },
        "the chooser");
    answer(folder / "classes.csv");
    waitUntil([this] { return textOf("outcome").starts_with("Saved"); }, "the file");
    EXPECT_THAT(readFile(folder / "classes.csv"), HasSubstr("7200"));
}

}  // namespace
}  // namespace stipple::test
