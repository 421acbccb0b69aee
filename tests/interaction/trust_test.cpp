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
    std::filesystem::copy(source / "poses.txt", folder / "better.txt");
    window->open(source, {.poses = folder / "better.txt"});
    waitUntil([this] { return find("banner").isVisible(); }, "the refusal");
    EXPECT_THAT(textOf("message"), HasSubstr("other poses"));
    EXPECT_FALSE(window->workbench());
}

TEST_F(Trust, AComparisonNamesTheTruthAndScoresAgainstIt) {
    openYard({.car = 10});
    yard::write(folder / "truth", {.road = 40, .car = 10});
    command("compare with");
    awaitDialog();
    type(QString::fromStdString(folder / "truth/labels"));
    press("Return");
    awaitWindow();
    EXPECT_THAT(message(), HasSubstr("With “labels” as the truth, this project has a mean IoU of 0.500"));
    command("swap the truth");
    EXPECT_THAT(message(), HasSubstr("With this project as the truth, “labels” has a mean IoU of 1.000"));
}

TEST_F(Trust, ASingleCloudMergesAnotherProjectThroughAClassMap) {
    writeFile(folder / "ours.csv", "x,y,z\n0,0,0\n1,1,1\n");
    writeFile(folder / "theirs.csv", "x,y,z,label\n0,0,0,1\n1,1,1,1\n");
    writeFile(folder / "map.yaml", "learning_map_inv: {0: 0, 1: 10}\n");
    start();
    for (const char* name : {"theirs.csv", "ours.csv"}) {
        window->open(folder / name, {.classes = "semantickitti"});
        waitUntil([&] { return window->workbench() && session().project()->info().source == folder / name; },
                  name);
        awaitWindow();
    }
    command("merge other");
    awaitDialog();
    type("theirs.stipple");
    enter("classMap", "map.yaml");
    awaitWindow();
    EXPECT_EQ(session().project()->counts()->total().pointsOf(10), 2);
}

TEST_F(Trust, AnExportAsksBeforeItOverwritesNewerLabels) {
    openYard({.car = 10});
    yard::write(folder / "colleague", {.wall = 50});
    std::filesystem::copy(
        folder / "colleague/labels", source / "labels",
        std::filesystem::copy_options::overwrite_existing | std::filesystem::copy_options::recursive);
    press("ctrl+e");
    awaitDialog();
    type(QString::fromStdString(source));
    press("Return");
    waitUntil([this] { return window->findChild<QWidget*>("yes") && find("yes").isActiveWindow(); },
              "the question");
    EXPECT_EQ(yard::describe(source), "wall 50");
    click(at(find("yes"), {12, 10}));
    awaitWindow();
    EXPECT_EQ(yard::describe(source), "car 10");
}

TEST_F(Trust, AMistakeInTheKeyFileIsToldAndTheFileIsKept) {
    const Path file = Path(qgetenv("XDG_CONFIG_HOME").constData()) / "stipple/keys.json";
    writeFile(file, R"({"tool.laso": ["J"]})");
    yard::write(source);
    start();
    open(source);
    EXPECT_THAT(message(), HasSubstr("tool.laso"));
    EXPECT_THAT(errorOf([this] { window->workbench()->commands().keymap().save(); }), HasSubstr("tool.laso"));
    EXPECT_EQ(readFile(file), R"({"tool.laso": ["J"]})");
}

TEST_F(Trust, AnEditThatALockStopsSaysSo) {
    openYard({.car = car1});
    click(at(yard::car.centre()));
    press("ctrl+l Delete");
    EXPECT_EQ(textOf("outcome"), "Delete car #1: 0 points changed. Locked: car");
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
