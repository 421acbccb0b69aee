#include <QLabel>
#include <QTableWidget>

#include "core/team/job.h"
#include "tests/interaction/window_test.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Team : public WindowTest {
protected:
    ~Team() override { qunsetenv("STIPPLE_AUTHOR"); }

    void answer(const QString& text) {
        awaitDialog();
        type(text);
        press("Return");
        awaitWindow();
    }

    void switchTo(const Path& path, const char* person) {
        quit();
        qputenv("STIPPLE_AUTHOR", person);
        start();
        if (SharedFolder::isJob(path)) {
            window->open(path);
            awaitDialog();
            press("Return");
            awaitWindow();
        } else {
            open(path);
        }
        settle();
    }

    std::string stateOf(int place) {
        return find<QTreeWidget>("units").topLevelItem(place)->text(1).toStdString();
    }
    std::string caption() { return window->workbench()->view().tools().captions().join(' ').toStdString(); }
    std::uint64_t differing() { return state().marks.at(ui::MarkKind::Disagreements)->size(); }
};

TEST_F(Team, AKeyGoesThroughTheUnitsAndAnotherFinishesOne) {
    openYard({.road = 40, .car = 10});
    press("ctrl+n");
    awaitDialog();
    find<QWidget>("unitSize").setProperty("value", 2);
    press("Return");
    awaitWindow();
    press("ctrl+n");
    EXPECT_EQ(state().scans.window(), (ScanWindow{0, 2}));
    press("ctrl+Return");
    EXPECT_THAT(message(), HasSubstr("Unit 1 is done. Its checks made 1 finding"));
    press("ctrl+n");
    EXPECT_EQ(state().scans.window(), (ScanWindow{1, 4}));
    EXPECT_EQ(textOf("unitSummary"), "1 to do, 1 in progress, 1 done");
    command("units panel");
    const QWidget& map = find("unitMap");
    click(at(map, {map.width() - 30, map.height() / 2}));
    EXPECT_EQ(state().scans.window(), (ScanWindow{3, 5}));
}

TEST_F(Team, AUnitIsTakenHandedInReturnedAndApproved) {
    qputenv("STIPPLE_AUTHOR", "lead");
    openYard({.road = 40});
    command("plan a job");
    awaitDialog();
    find<QWidget>("unitSize").setProperty("value", 3);
    answer("job");
    ASSERT_TRUE(SharedFolder::isJob(folder / "job"));

    switchTo(folder / "job", "<b>labeller</b>");
    ASSERT_EQ(session().project()->info().scans.size(), 4U);
    press("F1 f l");
    drag(around(yard::car));
    press("ctrl+Return");
    EXPECT_THAT(message(), HasSubstr("Unit 1 is handed in"));

    switchTo(source, "lead");
    EXPECT_EQ(stateOf(0), "handed in");
    command("collect what");
    EXPECT_THAT(message(), HasSubstr("unit 1 from <b>labeller</b>"));
    EXPECT_THAT(exported(), HasSubstr("car 10 10 10 0 0 0"));
    press("ctrl+n");
    session().edits().run("Remark", command::AddRemark{{"the van too", 1, yard::van.centre()}});
    command("return the unit");
    answer("<i>one more</i>");
    EXPECT_EQ(stateOf(0), "returned");

    switchTo(folder / "job", "<b>labeller</b>");
    EXPECT_THAT(message(), HasSubstr("lead has returned this unit, with 1 open remark.\n<i>one more</i>"));
    press("F1 f l");
    drag(around(yard::van));
    clickRow("remarks", "the van too", 0);
    press("ctrl+Return");

    switchTo(source, "lead");
    command("collect what");
    clickRow("units", "1", 0);
    command("approve the unit");
    EXPECT_EQ(stateOf(0), "approved");
    EXPECT_TRUE(session().project()->remarks()->at(0).resolved);
    EXPECT_THAT(exported(), HasSubstr("van 10 10 10 0 0 0"));
}

TEST_F(Team, AComparisonFlipsStepsTakesAndClears) {
    openYard({.road = 40, .car = 18});
    yard::write(folder / "theirs", {.road = 40, .car = 10, .wall = 50});
    command("compare with");
    answer(QString::fromStdString(folder / "theirs"));
    const std::uint64_t atFirst = differing();
    moveTo(at(yard::car.centre()));
    waitUntil([this] { return textOf("theirLabel") == "Theirs: car"; }, "their class");
    press("ctrl+space");
    EXPECT_THAT(caption(), HasSubstr("These are their labels"));
    command("highlight the differences");

    press("l");
    send("keydown shift");
    drag(around(yard::car));
    send("keyup shift");
    press("ctrl+shift+t");
    EXPECT_EQ(differing(), atFirst - 7200);
    press("ctrl+F8");
    EXPECT_TRUE(grown(yard::wall, 1).contains(session().camera().target));
    press("Return");
    EXPECT_EQ(exported(), "road 40; car 10; wall 50");
    EXPECT_EQ(textOf("comparisonStatus"), "Differing: 0 points  ·  mIoU 1.000");
    press("ctrl+z ctrl+z");
    command("confusion matrix");
    EXPECT_EQ(find<QTableWidget>("confusion").rowCount(), 5);
}

TEST_F(Team, TheConflictsOfAMergeAreVisitedLikeDifferences) {
    openYard({.road = 40, .car = 18, .wall = 70});
    yard::write(folder / "base", {.road = 40, .car = 10, .wall = 70});
    yard::write(folder / "theirs", {.road = 40, .car = 20});
    command("merge other");
    awaitDialog();
    type("theirs");
    enter("baseLabels", "base");
    awaitWindow();
    EXPECT_EQ(exported(), "road 40; car 18");
    EXPECT_EQ(textOf("comparisonStatus"), "In conflict: 7,200 points");
    press("ctrl+F8 Return");
    EXPECT_EQ(exported(), "road 40; car 20");
}

TEST_F(Team, AFindingIsFixedOrIgnoredWithOneKey) {
    openYard({.road = 40, .car = makeLabel(10, 1), .van = 10, .roof = 50, .wall = 50});
    session().edits().run("Delete", command::Relabel{{.from = {{10, 1}}, .scans = {5, 5}}});
    press("F7 F8");
    EXPECT_THAT(caption(), HasSubstr("no instance"));
    press("shift+F8");
    EXPECT_THAT(caption(), HasSubstr("Enter labels the rest"));
    press("Return");
    EXPECT_GT(session().project()->counts()->ofScan(5).pointsOf(makeLabel(10, 1)), 0);
    press("F7");
    EXPECT_THAT(textOf("outcome"), testing::Not(HasSubstr("2 findings")));
    EXPECT_THAT(find<QTreeWidget>("findings").findItems("No instance", Qt::MatchStartsWith),
                testing::IsEmpty());
}

}  // namespace
}  // namespace stipple::test
