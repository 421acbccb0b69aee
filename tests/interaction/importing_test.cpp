#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QPushButton>

#include "tests/interaction/window_test.h"

namespace stipple::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;

class Importing : public WindowTest {
protected:
    Importing() {
        writeFile(tiles / "north.csv", "x,y,z,withheld\n0,11,1,0\n9,19,1,0\n5,15,1,1\n");
        writeFile(tiles / "south.csv", "x,y,z,withheld\n0,1,1,0\n9,9,1,0\n");
        start();
    }

    const ProjectInfo& info() { return session().project()->info(); }

    void awaitProject(const std::function<bool()>& wanted) {
        waitUntil([&] { return window->workbench() && wanted(); }, "the project");
        awaitWindow();
    }

    const Path tiles = folder / "tiles";
};

TEST_F(Importing, TheDialogsChoicesReachTheProject) {
    press("ctrl+i");
    awaitDialog();
    find<QLineEdit>("source").setText(QString::fromStdString(tiles));
    find<QLineEdit>("--time").setText("soon");
    press("Return");
    EXPECT_THAT(textOf("importRemark"), HasSubstr("takes seconds"));
    find<QLineEdit>("--time").clear();
    find<QComboBox>("--units").setCurrentText("feet");
    find<QComboBox>("--classes").setEditText("asprs");
    press("Return");
    awaitProject([] { return true; });
    EXPECT_EQ(session().project()->frame().metresPerUnit, 0.3048);
    EXPECT_EQ(info().options.classes, "asprs");
    EXPECT_EQ(state().workspace.play.fields.at("withheld"), (Interval{0, 0}));
}

TEST_F(Importing, TheSummaryOffersToChangeWhatWasTaken) {
    writeFile(tiles / "north.csv", "x,y,z\n0,11,1\n9,19,1\n");
    open(tiles);
    EXPECT_THAT(message(), AllOf(HasSubstr("Points: 2 scans"), HasSubstr("Poses: none")));
    const QPushButton& estimate = find<QPushButton>("Estimate poses…");
    click(at(estimate, estimate.rect().center()));
    awaitDialog();
    EXPECT_EQ(find<QComboBox>("--poses").currentText(), "Estimated from the scans");
    find<QComboBox>("--poses").setCurrentText("None: the files share one frame already");
    press("Return");
    awaitProject([this] { return info().kind == SourceKind::Tiles; });
    EXPECT_EQ(session().project()->folder(), folder / "tiles.stipple");
    EXPECT_THAT(message(), HasSubstr("2 tiles of one area"));
}

TEST_F(Importing, ARefusalCanBeReadAndItsSourceTriedAgain) {
    window->open(folder / "absent.las");
    const QLabel& text = find<QLabel>("message");
    waitUntil([&] { return text.isVisible() && text.height() >= text.fontMetrics().height(); },
              "the refusal");
    EXPECT_GT(text.width(), text.fontMetrics().horizontalAdvance("no such file or folder"));
    press("ctrl+i");
    awaitDialog();
    EXPECT_THAT(find<QLineEdit>("source").text().toStdString(), HasSubstr("absent.las"));
    press("Escape");
}

}  // namespace
}  // namespace stipple::test
