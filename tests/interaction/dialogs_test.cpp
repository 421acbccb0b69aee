#include <QLineEdit>
#include <QTreeWidget>

#include "tests/interaction/window_test.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Dialogs : public WindowTest {
protected:
    void openExportDialog(const Path& out) {
        press("ctrl+e");
        awaitDialog();
        type(QString::fromStdString(out));
    }
};

TEST_F(Dialogs, AnAmbiguousFileIsPreviewedAndOpensAsTheUserSays) {
    writeFile(folder / "site.csv",
              "Nr;Ost;Nord;Hoch;Art\n1;1,5;2,5;3,5;10\n2;4,5;5,5;6,5;40\n3;7,5;8,5;9,5;40\n");
    start();
    window->open(folder / "site.csv");
    awaitDialog();
    EXPECT_EQ(find<QTreeWidget>("preview").headerItem()->text(1), "x");
    EXPECT_EQ(find<QTreeWidget>("preview").topLevelItem(1)->text(1), "4,5");
    enter("columns", "id,y,x,z,label");
    waitUntil(
        [this] {
            return std::ranges::any_of(
                window->findChildren<QTreeWidget*>("preview"), [](const QTreeWidget* preview) {
                    return preview->isVisible() && preview->headerItem()->text(1) == "class";
                });
        },
        "the question of what the labels mean");
    awaitDialog();
    press("Return");
    awaitWindow();
    EXPECT_EQ(session().project()->forest()->bounds().max.x, 8.5);
    EXPECT_EQ(session().project()->counts()->total().byClass().at(40), 2);
}

TEST_F(Dialogs, OneKeyRepeatsTheLastExportEvenAfterARestart) {
    openYard({.car = 10});
    openExportDialog(folder / "out");
    press("Return");
    awaitWindow();
    EXPECT_EQ(yard::describe(folder / "out"), "car 10");
    press("r");
    drag({around(yard::wall)[0], around(yard::wall)[2]});
    quit();

    start();
    open(source);
    press("ctrl+shift+e");
    EXPECT_EQ(yard::describe(folder / "out"), "car 10; wall 10");
}

TEST_F(Dialogs, TheExportOptionsReachTheFile) {
    openYard({.car = 10, .wall = 50});
    openExportDialog(folder / "cars");
    press("alt+f End alt+s");
    type("5");
    // A tick follows its key only after a moment.
    press("alt+m");
    waitUntil([this] { return find<QLineEdit>("destination").text().endsWith(".csv"); },
              "the file's extension");
    press("alt+o");
    waitUntil([this] { return find("chosenClasses").hasFocus(); }, "the classes");
    press("Home Down space Return");
    awaitWindow();
    Progress progress;
    const auto cars = openSource(folder / "cars.csv", {}, progress);
    EXPECT_EQ(cars->info().scans[0].records, session().project()->counts()->ofScan(5).byClass().at(10));
}

TEST_F(Dialogs, AFailedExportStaysInTheDialog) {
    openYard();
    openExportDialog(source / "poses.txt/out");
    press("Return");
    EXPECT_THAT(textOf("exportStatus"), HasSubstr("poses.txt"));
    enter("destination", QString::fromStdString(folder / "out"));
    awaitWindow();
    EXPECT_TRUE(exists(folder / "out/labels/000000.label"));
}

TEST_F(Dialogs, AMovedSourceIsAskedFor) {
    openYard({.van = 18});
    std::filesystem::rename(source, folder / "moved");
    openExportDialog(folder / "out");
    press("Return");
    waitUntil(
        [] { return QApplication::activeWindow() && QApplication::activeWindow()->inherits("QFileDialog"); },
        "the question");
    type(QString::fromStdString(folder / "moved"));
    press("Return");
    awaitWindow();
    EXPECT_EQ(yard::describe(folder / "out"), "van 18");
}

}  // namespace
}  // namespace stipple::test
