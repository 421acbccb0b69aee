#include <QDialog>
#include <QLineEdit>
#include <QScreen>

#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/view/navigation.h"
#include "tests/interaction/window_test.h"
#include "ui/kit/banner.h"
#include "ui/session/edits.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr int shownColumn = 3;
constexpr int lockColumn = 5;
constexpr Box carAndVan{{0, 4.4, 0}, yard::roof.max};

using Labelling = WindowTest;
using Navigating = WindowTest;
using Opening = WindowTest;

TEST_F(Labelling, ALassoLabelsThroughTimeAndSurvivesUndoRedoAndARestart) {
    openYard();
    press("l");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 10");
    EXPECT_EQ(textOf("outcome"), "Lasso: 7,200 points changed");
    press("ctrl+z");
    EXPECT_EQ(exported(), "");
    press("ctrl+shift+z");
    EXPECT_EQ(exported(), "car 10");
    quit();

    start();
    open(source);
    EXPECT_EQ(exported(), "car 10");
    press("ctrl+z");
    EXPECT_EQ(exported(), "");
}

TEST_F(Labelling, TheGpuBackEndTakesTheSameGestures) {
    openYard({}, ui::Backend::Gpu);
    ASSERT_EQ(window->workbench()->view().viewport().backend(), ui::Backend::Gpu);
    press("l");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 10");
    command("draw on the cpu");
    EXPECT_EQ(window->workbench()->view().viewport().backend(), ui::Backend::Cpu);
    command("draw on the gpu");
    drag(around(yard::wall));
    EXPECT_EQ(exported(), "car 10; wall 10");
}

TEST_F(Labelling, APolygonClosesByEnterOrItsFirstCornerAndEscAbandonsIt) {
    openYard();
    press("p");
    for (const QPoint& corner : around(yard::wall)) click(corner);
    press("Escape Return");
    EXPECT_EQ(exported(), "");

    for (const QPoint& corner : around(yard::car)) click(corner);
    click(at(yard::road.centre()));
    press("BackSpace Return");
    EXPECT_EQ(exported(), "car 10");

    press("3");
    for (const QPoint& corner : around(yard::roof)) click(corner);
    click(around(yard::roof).front());
    EXPECT_EQ(exported(), "car 10; van 48; roof 48");
}

TEST_F(Labelling, ARectangleMayLeaveTheViewAndAPointTakesOne) {
    openYard();
    press("r");
    drag({around(yard::wall)[2], {0, 0}});
    EXPECT_EQ(exported(), "wall 10");
    press("o");
    click(at(yard::road.centre()));
    EXPECT_EQ(textOf("outcome"), "Point: 1 point changed");
    EXPECT_THAT(exported(), HasSubstr("mixed"));
}

TEST_F(Labelling, EachModeTakesItsOwnPoints) {
    openYard({.car = 40});
    press("l ctrl+3");
    drag(around(carAndVan));
    EXPECT_EQ(exported(), "car 10");
    press("ctrl+2 2");
    drag(around(carAndVan));
    EXPECT_EQ(exported(), "car 10; van 40; roof 40");
    press("ctrl+1 3");
    drag(around(carAndVan));
    EXPECT_EQ(exported(), "car 48; van 48; roof 48");
    press("ctrl+4");
    EXPECT_EQ(textOf("activeTool"), "Lasso  ·  Delete");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "van 48; roof 48");
}

TEST_F(Labelling, TheScanWindowAndTheClipLimitAnEdit) {
    openYard();
    press("l period period period comma");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 0 0 10 0 0 0");
    enter("last scan", "4");
    enter("z high", "3");
    press("2");
    drag(around(yard::roof));
    EXPECT_EQ(exported(), "car 0 0 10 0 0 0; van 0 0 40 40 40 0");
}

TEST_F(Labelling, TheClassListChoosesLocksAndDiscards) {
    openYard({.car = 10, .roof = 50});
    clickRow("classes", "car", lockColumn);
    clickRow("classes", "building", shownColumn);
    clickRow("classes", "truck", 1);
    press("l");
    drag(around(carAndVan));
    EXPECT_EQ(exported(), "car 10; van 18; roof 50");
}

TEST_F(Labelling, QuittingWaitsForQueuedEdits) {
    openYard();
    press("r");
    auto blocker = std::make_unique<Project::Writer>(*session().project());
    const auto corners = around(yard::car);
    moveTo(corners[0]);
    send("mousedown 1");
    moveTo(corners[2]);
    send("mouseup 1 key ctrl+q");
    EXPECT_TRUE(window->isVisible());
    blocker.reset();
    waitUntil([this] { return !window->isVisible(); }, "the window to close");
    start();
    open(source);
    EXPECT_EQ(exported(), "car 10");
}

TEST_F(Labelling, AFailedEditIsToldAndStopsAQuit) {
    openYard();
    session().edits().run("Lasso", {},
                          []() -> ProjectCommand { fail("<b>labels.db</b>: the disk is full"); });
    window->close();
    settle();
    ASSERT_TRUE(window->workbench());
    EXPECT_TRUE(window->workbench()->findChild<QWidget*>("banner")->isVisible());
    EXPECT_EQ(window->workbench()->findChild<QWidget*>("message")->property("text"),
              "Lasso failed: <b>labels.db</b>: the disk is full");
}

TEST_F(Navigating, TheOtherButtonsAndTheWheelWorkWhileAToolIsActive) {
    openYard();
    press("F4 l");
    const Vec3 corner{1, 6, 1.6};
    const QPoint grip = at(corner);
    drag({grip, grip + QPoint(40, 30)}, Middle);
    EXPECT_LT((at(corner) - grip - QPoint(40, 30)).manhattanLength(), 4);

    const QPoint pivot = at(corner);
    drag({pivot, pivot + QPoint(20, -40), pivot + QPoint(60, -120)}, Right);
    EXPECT_LT(session().camera().up.y, 0.99);
    EXPECT_LT((at(corner) - pivot).manhattanLength(), 20);

    const QPoint focus = at(corner);
    const double height = heightAtTarget(session().camera());
    click(focus, WheelUp);
    EXPECT_LT(heightAtTarget(session().camera()), height * 0.9);
    EXPECT_LT((at(corner) - focus).manhattanLength(), 4);
    EXPECT_EQ(exported(), "");
}

TEST_F(Navigating, AClickSelectsAnObjectOrJumpsAlongTheTrajectory) {
    openYard({.car = makeLabel(10, 7)});
    moveTo(at(yard::car.centre()));
    settle();
    EXPECT_THAT(textOf("hoveredPoint"), HasSubstr("car #7"));
    click(at(yard::car.centre()));
    EXPECT_EQ(session().view().play.states.of(makeLabel(10, 7)), PointState::Highlight);
    press("Escape");
    EXPECT_EQ(session().view().play.states.of(makeLabel(10, 7)), PointState::Default);

    click(at(yard::sensor(4)));
    press("l");
    drag(around(yard::road));
    EXPECT_EQ(exported(), "road 0 0 0 0 10#7 0; car 10#7");
}

TEST_F(Opening, TheFirstStartFillsTheScreenAndTheViewHasTheKeys) {
    yard::write(source);
    start();
    open(source);
    EXPECT_EQ(window->size(), window->screen()->availableSize());
    EXPECT_TRUE(window->workbench()->view().hasFocus());
    const Camera& camera = session().camera();
    EXPECT_EQ(QSize(camera.width, camera.height),
              window->workbench()->view().size() * window->devicePixelRatio());
    const auto corners = around(session().project()->forest()->bounds());
    const QPoint extent = corners[2] - corners[0];
    EXPECT_GT(std::max(1.0 * extent.x() / camera.width, 1.0 * extent.y() / camera.height), 0.85);
}

TEST_F(Opening, TheGpuBackEndKeepsTheWindowFillingTheScreen) {
    openYard({}, ui::Backend::Gpu);
    EXPECT_EQ(window->geometry(), window->screen()->availableGeometry());
}

TEST_F(Opening, ReopeningRestoresWhatWasSetUp) {
    openYard({.car = 10, .roof = 50});
    clickRow("classes", "car", lockColumn);
    clickRow("classes", "building", shownColumn);
    press("d d 4 m");
    enter("x low", "1.5");
    const ui::SessionState before = state();
    ASSERT_TRUE(before.workspace.play.clip);
    quit();
    start();
    open(source.string() + ".stipple");
    // With no window manager, Qt 6.8 restores the window a title bar smaller.
    Workspace expected = before.workspace;
    expected.camera->width = session().camera().width;
    expected.camera->height = session().camera().height;
    EXPECT_TRUE(state().workspace == expected);
    EXPECT_EQ(state().rule.target, before.rule.target);
}

TEST_F(Opening, BadInputGetsOneMessageThatNamesTheFile) {
    yard::write(source);
    writeFile(source / "labels/000002.label", "abcd");
    start();
    window->open(source);
    waitUntil([this] { return find("banner").isVisible(); }, "the message");
    EXPECT_THAT(textOf("message"), HasSubstr("000002.label"));
    EXPECT_FALSE(window->workbench());
    EXPECT_FALSE(std::filesystem::exists(source.string() + ".stipple"));
}

TEST_F(Opening, AnIncompleteImportResumes) {
    yard::write(source, {.van = 18});
    Progress progress;
    const Path project = Importer(source, source.string() + ".stipple", {}, progress).project()->folder();
    start();
    open(project);
    EXPECT_EQ(exported(), "van 18");
}

TEST_F(Opening, AnEditOfAPartImportCoversItsScansAndSaysSo) {
    yard::write(source);
    const Path project = folder / "project";
    {
        Progress progress;
        Importer importer(source, project, {}, progress, {.segmentPoints = 8000});
        errorOf([&] {
            importer.run(progress, [&] {
                Editor(*importer.project()).relabel({}, Relabelling::changeClass({0}, 40), progress);
                progress.cancel();
            });
        });
    }
    std::filesystem::rename(source, folder / "away");
    start();
    window->open(project);
    waitUntil([this] { return window->workbench() && window->workbench()->banner().isVisible(); },
              "the failure");
    settle();
    const std::uint32_t indexed = session().project()->forest()->indexedScans;
    ASSERT_LT(indexed, yard::scans);
    press("F4 F1 l");
    drag(around(yard::car));
    EXPECT_THAT(textOf("outcome"), HasSubstr(fmt::format("only in the {} scan", indexed)));

    std::filesystem::rename(folder / "away", source);
    command("resume import");
    waitUntil([this] { return session().project()->complete(); }, "the import");
    EXPECT_THAT(exported(), testing::ContainsRegex("car 10 [10 ]* 0;"));
}

TEST_F(Opening, ExportWritesWhereTheUserSays) {
    openYard();
    press("l");
    drag(around(yard::car));
    std::filesystem::create_directory(folder / "out");
    press("ctrl+e");
    waitUntil([] { return qobject_cast<QDialog*>(QApplication::activeWindow()) != nullptr; }, "the dialog");
    type(QString::fromStdString(folder / "out"));
    press("Return");
    waitUntil([this] { return textOf("outcome").starts_with("Exported"); }, "the export");
    EXPECT_EQ(yard::describe(folder / "out"), "car 10");
    waitUntil([this] { return window->isActiveWindow(); }, "the keys to come back");
}

}  // namespace
}  // namespace stipple::test
