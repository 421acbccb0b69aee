// What is highlighted is what a command acts on, a failure changes nothing, and warnings reach the user.
#include <QMenu>
#include <QThread>

#include "tests/interaction/window_test.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr Label car1 = makeLabel(10, 1);
constexpr Label car2 = makeLabel(10, 2);
constexpr Label car3 = makeLabel(10, 3);

using Trust = WindowTest;

TEST_F(Trust, DeleteTakesTheHighlightedObjectsAndNamesThem) {
    openYard({.car = car1, .van = car2, .wall = car3});
    command("objects panel");
    clickRow("objects", "car #3", 0);
    clickRow("objects", "car #1", 0, Right);
    ASSERT_TRUE(qobject_cast<QMenu*>(QApplication::activePopupWidget()));
    press("Escape Delete");
    EXPECT_EQ(exported(), "van 10#2; wall 10#3");
    EXPECT_THAT(textOf("outcome"), HasSubstr("Delete car #1:"));
    clickRow("objects", "car #2", 0);
    send("keydown ctrl");
    clickRow("objects", "car #3", 0);
    send("keyup ctrl");
    press("Delete");
    EXPECT_EQ(exported(), "");
}

TEST_F(Trust, DeleteFirstHighlightsATargetThatIsNot) {
    openYard();
    press("x l");
    drag(around(yard::car));
    press("Delete");
    EXPECT_EQ(exported(), "car 10#1");
    EXPECT_EQ(state().selected, car1);
    press("Delete");
    EXPECT_EQ(exported(), "");
}

TEST_F(Trust, EscEndsTheSlowEditAndSparesTheShapesBehindIt) {
    openYard();
    press("r x");
    const auto slow = session().jobs().run(ui::Lane::Edits, "Ground", [](Progress& progress) {
        while (!progress.cancelled()) QThread::msleep(5);
        return ui::Jobs::Reply();
    });
    for (const Box& part : {yard::car, yard::wall}) {
        moveTo(around(part)[0]);
        send("mousedown 1");
        moveTo(around(part)[2]);
        send("mouseup 1");
    }
    waitUntil([&] { return session().jobs().unfinished().back()->age.milliseconds() > ui::Job::patienceMs; },
              "patience");
    press("Escape");
    EXPECT_EQ(exported(), "car 10#1; wall 10#1");
}

TEST_F(Trust, ANewObjectNeverSharesTheInstanceThatAPreviewShowed) {
    openYard({.van = 10});
    command("split the class into");
    press("x l");
    drag(around(yard::car));
    press("Return");
    EXPECT_EQ(exported(), "car 10#1; van 10#2");
}

TEST_F(Trust, TheTargetFollowsItsObjectThroughTheHistory) {
    openYard({.car = car1});
    click(at(yard::car.centre()));
    press("ctrl+shift+c");
    type("truck");
    press("Return ctrl+z");
    EXPECT_EQ(state().rule.target, car1);
    EXPECT_EQ(state().selected, car1);
    press("ctrl+y");
    EXPECT_EQ(state().rule.target, makeLabel(18, 1));

    press("x l");
    drag(around(yard::wall));
    press("ctrl+z");
    EXPECT_EQ(textOf("activeClass"), "a new truck");
    press("ctrl+y");
    EXPECT_EQ(textOf("activeClass"), "truck #2");
}

TEST_F(Trust, ClearingTheFiltersKeepsTheScansWhoseOwnChipClearsThem) {
    openYard();
    press("d Up ctrl+r l");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 0 10 0 0 0 0");
    click(at(find("chip Scans"), {10, 8}));
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 10");
}

TEST_F(Trust, AFileThatCannotBeOpenedLeavesTheProjectOpen) {
    openYard({.car = car1});
    writeFile(folder / "header.ply", "ply\nformat nonsense\n");
    const ui::Session* before = &session();
    window->open(folder / "header.ply");
    settle();
    EXPECT_EQ(&session(), before);
    EXPECT_THAT(message(), HasSubstr("header.ply"));

    // This one shows its damage only while it is imported.
    std::string rows = "x y z\n";
    for (int row = 0; row < 50'000; ++row) rows += row == 49'000 ? "1 two 3\n" : "1 2 3\n";
    writeFile(folder / "body.xyz", rows);
    window->open(folder / "body.xyz");
    waitUntil([this] { return window->workbench() && message().find("body.xyz") != std::string::npos; },
              "the failure");
    EXPECT_EQ(exported(), "car 10#1");
}

TEST_F(Trust, AFlagThatTheProjectWasNotMadeWithIsRefused) {
    openYard();
    quit();
    start();
    window->open(source, {.poses = source / "poses.txt"});
    waitUntil([this] { return find("banner").isVisible(); }, "the refusal");
    EXPECT_THAT(textOf("message"), HasSubstr("other poses"));
    EXPECT_FALSE(window->workbench());
}

TEST_F(Trust, AWarningOutlastsLaterWarningsAndStrokes) {
    openYard();
    Q_EMIT session().warned("A column was dropped");
    Q_EMIT session().warned("A scan was skipped");
    press("l");
    drag(around(yard::car));
    press("Escape");
    EXPECT_EQ(message(), "A column was dropped\n\nA scan was skipped");
}

}  // namespace
}  // namespace stipple::test
