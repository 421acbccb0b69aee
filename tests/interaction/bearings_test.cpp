#include <QComboBox>
#include <QDialog>

#include "core/view/navigation.h"
#include "tests/interaction/window_test.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Bearings : public WindowTest {
protected:
    std::string caption() {
        settle();
        return window->workbench()->view().tools().captions().join('\n').toStdString();
    }

    void setUnits(const QString& field, const QString& text) {
        command("units and up");
        awaitDialog();
        find<QComboBox>(field).setCurrentText(text);
        press("Return");
        awaitWindow();
    }

    /// The corners and the middle of a table top of 3 by 4, and a point 12 below it.
    void openTable() {
        writeFile(folder / "table.xyz", "0 0 12\n3 0 12\n0 4 12\n3 4 12\n1 2 0\n");
        start();
        open(folder / "table.xyz");
    }
};

TEST_F(Bearings, TheRulerGoesByTheUnits) {
    openTable();
    press("F4 F1 f shift+m");
    send("mousemove 700 400 click 5 click 5");
    click(at({0, 0, 12}));
    click(at({3, 4, 12}));
    EXPECT_THAT(caption(), HasSubstr("5 m: 5 m across"));
    setUnits("heightUnit", "feet");
    click(at({3, 4, 12}));
    click(at({1, 2, 0}));
    EXPECT_THAT(caption(), HasSubstr("2.83 m across, 3.66 m down"));
    press("F2");
    EXPECT_NEAR(1.0 * (at({0, 0, 0}).y() - at({0, 0, 12}).y()) / (at({3, 0, 0}).x() - at({0, 0, 0}).x()),
                12 * 0.3048 / 3, 0.02);
    press("Escape");
    EXPECT_EQ(caption(), "");
}

TEST_F(Bearings, TheViewAndTheSlabGoByTheUpAxisEvenAfterARestart) {
    openTable();
    setUnits("upAxis", "-y, as from a depth camera");
    quit();
    start();
    open(folder / "table.xyz");
    press("F4 F2 f");
    EXPECT_LT(at({0, 0, 12}).y(), at({0, 4, 12}).y());
    send("mousemove 700 400 click 5 click 5");
    moveTo(at({1, 2, 0}));
    press("shift+r");
    const Box kept = state().workspace.play.box().value();
    EXPECT_LT(kept.max.y, 2);
    EXPECT_EQ(kept.min.y, -infinity);
}

TEST_F(Bearings, AStillCloudHasNoWordsOfDriving) {
    openTable();
    moveTo(at({1, 2, 0}));
    settle();
    EXPECT_THAT(textOf("hoveredPoint"),
                testing::AllOf(HasSubstr("point 4"), testing::Not(HasSubstr("scan"))));
    for (const QAction* action : window->actions()) {
        if (!action->isVisible() || action->objectName().startsWith("file.")) continue;
        EXPECT_THAT(action->text().toStdString(),
                    testing::Not(testing::ContainsRegex("[Ss]can|[Dd]rive|sensor|trajectory")));
    }
    EXPECT_FALSE(find("panel.rays").isVisible());
}

TEST_F(Bearings, APolygonStaysOnTheCloudAndTakesWhatHasLeftTheView) {
    openYard();
    session().moveCamera(centreOn(session().camera(), yard::wall.centre()));
    press("p");
    click(at({-0.5, 11, 3}));
    click(at({-0.5, 13, 3}));
    moveTo(at({14, 12, 3}));
    send("click 4 click 4 click 4 click 4 click 4 click 4");
    settle();
    ASSERT_FALSE(
        projectionOf(session().camera()).onScreen(projectionOf(session().camera()).pixelOf({1, 12, 3})));
    click(at({14.5, 12.5, 3}));
    click(at({14.5, 11.5, 3}));
    press("Return");
    EXPECT_EQ(exported(), "wall 10");
}

TEST_F(Bearings, ThePlanMovesASectionInWhichLinesTakeWhatIsAboveOrBelow) {
    openYard();
    press("u");
    drag({at({8, 10, 0}), at({16, 10, 0})});
    const QWidget& plan = find("sectionPlan");
    ASSERT_TRUE(plan.isVisible());
    const double metresPerPixel = 8 * 1.1 * 1.3 / plan.width();
    for (int step = 0; step < 2; ++step)
        click(at(plan, plan.rect().center() + QPoint(0, qRound(2 / metresPerPixel))));
    EXPECT_NEAR(state().workspace.play.section->from.y, 6, 0.2);
    for (int notch = 0; notch < 11; ++notch) click(at(plan, plan.rect().center()), WheelUp);
    press("f shift+u");
    session().moveCamera(
        zoom(centreOn(session().camera(), {12, 6, 2}), {12, 6, 2}, heightAtTarget(session().camera()) / 12));
    drag({at({9, 6, 3}), at({15, 6, 3})});
    EXPECT_EQ(exported(), "roof 10");
    session().chooseClass(18);
    press("ctrl+u");
    for (const Vec3& corner : {Vec3{9, 6, 2}, Vec3{12, 6, 3}, Vec3{15, 6, 2}}) click(at(corner));
    press("Return");
    EXPECT_EQ(exported(), "van 18; roof 10");
}

TEST_F(Bearings, SteppingKeepsTheSensorInViewButLeavesAViewOfSomethingElse) {
    openYard();
    const QPoint place = at(yard::sensor(0));
    press("d d d");
    EXPECT_LE((at(yard::sensor(3)) - place).manhattanLength(), 2);
    session().moveCamera(zoom(session().camera(), yard::car.centre(), 6));
    const Camera onTheCar = session().camera();
    press("a");
    EXPECT_EQ(session().camera(), onTheCar);
}

TEST_F(Bearings, TheFirstViewOfALongDriveIsOfItsFirstScan) {
    yard::write(source);
    std::string poses;
    for (int scan = 0; scan < yard::scans; ++scan)
        poses += fmt::format("1 0 0 {} 0 1 0 0 0 0 1 0\n", 200 * scan);
    writeFile(source / "poses.txt", poses);
    start();
    open(source);
    EXPECT_LT(heightAtTarget(session().camera()), 60);
    EXPECT_LT(session().camera().target.norm(), 25);
}

TEST_F(Bearings, TheKeysWalkAtEyeLevel) {
    openYard();
    moveTo(at({7, -1, 0}));
    press("alt+x");
    EXPECT_LT((session().camera().eye - Vec3{7, -1, 1.6}).norm(), 0.3);
    const Vec3 eye = session().camera().eye;
    press("alt+w alt+w alt+d alt+q");
    EXPECT_LT((session().camera().eye - eye - Vec3{0.12, 0.24, 0}).norm(), 1e-9);
    EXPECT_LT(session().camera().target.x, session().camera().eye.x);
}

TEST_F(Bearings, AScanThatLacksAFewLabelsLooksUnfinished) {
    openYard({.road = 40, .car = 10, .van = 18, .roof = 50, .wall = 50});
    press("d ctrl+4 o");
    click(at(yard::road.centre()));
    press("End");
    const QImage strip = find("scans").grab().toImage();
    const auto colour = [&](int scan) {
        return strip.pixelColor(strip.width() * (2 * scan + 1) / (2 * yard::scans), strip.height() / 2);
    };
    EXPECT_EQ(colour(0), colour(2));
    EXPECT_GT(colour(1).red(), colour(1).green());
    EXPECT_LT(colour(0).red(), colour(0).green());
}

TEST_F(Bearings, AFindingIsMarkedAndLeavesTheTargetAndTheScansAsTheyWere) {
    openYard({.road = 40});
    press("l");
    drag(around(yard::car));
    press("End ctrl+4");
    drag(around(yard::car));
    session().chooseClass(50);
    press("F7 F8");
    EXPECT_EQ(state().marks.at(ui::MarkKind::Finding)->size(), 1200U);
    EXPECT_THAT(caption(), HasSubstr("edits now touch scan 0"));
    EXPECT_EQ(state().rule.target, 50U);
    press("Escape");
    EXPECT_EQ(state().scans.window(), (ScanWindow{5, 5}));
    EXPECT_FALSE(state().hasMark(ui::MarkKind::Finding));
}

}  // namespace
}  // namespace stipple::test
