#include <QTableWidget>

#include "core/io/schema_file.h"
#include "tests/interaction/window_test.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class OwnClasses : public WindowTest {
protected:
    void openEditor() {
        command("edit, load or save");
        awaitDialog();
    }

    void push(const QString& button) { click(at(find(button), {12, 10})); }

    void setCell(int row, int column, const QString& text) {
        auto& table = find<QTableWidget>("classTable");
        table.setCurrentCell(row, column);
        press("F2 ctrl+a");
        type(text);
        press("Return");
    }

    void startFrom(const QString& keys) {
        // The button's menu runs an event loop of its own, so the keys are sent with the click.
        const QPoint place = at(find("Start from"), {12, 10});
        send(QString("mousemove %1 %2 click 1 key --delay 100 %3 Return")
                 .arg(place.x())
                 .arg(place.y())
                 .arg(keys));
    }

    void keep() {
        push("keepClasses");
        awaitWindow();
    }
};

TEST_F(OwnClasses, AListIsMadeFromNothingUndoneInOneStepAndOfferedForTheNextFile) {
    openYard();
    const Schema before = *session().project()->schema();
    openEditor();
    startFrom("Down");
    for (const char* name : {"pallet", "carton"}) {
        push("Add");
        type(name);
        press("Return");
    }
    const int carton = find<QTableWidget>("classTable").currentRow();
    setCell(carton, 0, "0");
    EXPECT_THAT(textOf("classStatus"), HasSubstr("has the id 0"));
    setCell(carton, 0, "77");
    setCell(carton, 4, "5");
    push("Up");
    keep();
    const Schema made = *session().project()->schema();
    EXPECT_EQ(made.classes.back().name, "pallet");
    press("5 l");
    drag(around(yard::car));
    EXPECT_EQ(exported(), "car 77");
    press("ctrl+z ctrl+z");
    EXPECT_EQ(*session().project()->schema(), before);

    yard::write(folder / "next");
    window->open(folder / "next");
    awaitDialog();
    press("Return");
    waitUntil([this] { return window->workbench() && session().project()->info().source == folder / "next"; },
              "the next file");
    EXPECT_EQ(session().project()->schema()->classes, made.classes);
}

TEST_F(OwnClasses, ALoadedListSaysWhatChangesMeaningAndKeepsUnlabelledPointsSo) {
    openYard({.car = 10});
    writeFile(
        folder / "mine.json",
        R"({"unlabelled": [99], "classes": [{"id": 99, "name": "none"}, {"id": 0, "name": "floor"}, {"id": 10, "name": "crate"}]})");
    openEditor();
    for (const auto& [button, file] : {std::pair{"Load…", "mine.json"}, {"Save…", "saved.json"}}) {
        push(button);
        waitUntil(
            [] {
                return QApplication::activeWindow() && QApplication::activeWindow()->inherits("QFileDialog");
            },
            "the chooser");
        type(QString::fromStdString(folder / file));
        press("Return");
        waitUntil([this] { return find("classTable").isActiveWindow(); }, "the editor");
        settle();
        EXPECT_THAT(textOf("classStatus"),
                    testing::AnyOf(HasSubstr(R"(now "car", will be "crate")"), HasSubstr("Saved")));
    }
    keep();
    EXPECT_EQ(loadSchema(folder / "saved.json"), *session().project()->schema());
    EXPECT_EQ(exported(), "road 99; car 10; van 99; roof 99; wall 99");
}

TEST_F(OwnClasses, AShapeChangesTheClassAndKeepsTheInstances) {
    openYard({.car = makeLabel(10, 4), .van = makeLabel(10, 9)});
    session().chooseClass(18);
    press("ctrl+3 ctrl+5 l");
    drag(around({yard::car.min, yard::van.max}));
    EXPECT_EQ(exported(), "car 18#4; van 18#9");
}

TEST_F(OwnClasses, InASurveyTwoIsGroundAndSixIsBuilding) {
    writeFile(folder / "tile.xyz", "0 0 0\n1 1 1\n");
    start();
    window->open(folder / "tile.xyz", {.classes = "asprs"});
    awaitWindow();
    press("6");
    EXPECT_EQ(textOf("activeClass"), "building");
    press("2");
    EXPECT_EQ(textOf("activeClass"), "ground");
}

}  // namespace
}  // namespace stipple::test
