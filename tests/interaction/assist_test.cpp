#include <QDialog>

#include "tests/interaction/window_test.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr Vec3 onTheCar{2, 6, 1.6};
constexpr Vec3 onTheRoad{7, -1, 0};

class Assisting : public WindowTest {
protected:
    std::string caption() {
        settle();
        return window->workbench()->view().tools().assistant().caption().toStdString();
    }
    void clickOn(const Vec3& point) { click(at(point)); }
};

TEST_F(Assisting, AClickPreviewsAnObjectAndEnterLabelsItThroughTime) {
    openYard();
    press("y");
    clickOn(onTheCar);
    EXPECT_THAT(caption(), HasSubstr("Object: 7,200 points as car"));
    EXPECT_TRUE(state().hasMark(ui::MarkKind::Assist));
    press("Escape");
    EXPECT_EQ(caption(), "");
    EXPECT_EQ(exported(), "");
    clickOn(onTheCar);
    press("Return");
    EXPECT_EQ(exported(), "car 10#1");
    press("ctrl+z");
    EXPECT_EQ(exported(), "");
}

TEST_F(Assisting, ALassoOnTheStackCorrectsTheObject) {
    openYard();
    press("y");
    clickOn(onTheCar);
    press("ctrl+shift+y");
    waitUntil([&] { return window->findChild<QWidget*>("stack") != nullptr; }, "the stack");
    settle();
    const QWidget& stack = find("stack");
    const QRect half(10, 10, stack.width() / 2 - 10, stack.height() - 20);
    send("keydown ctrl");
    drag({at(stack, half.topLeft()), at(stack, half.topRight()), at(stack, half.bottomRight()),
          at(stack, half.bottomLeft())});
    send("keyup ctrl");
    qobject_cast<QDialog*>(stack.window())->accept();
    settle();
    EXPECT_NEAR(state().marks.at(ui::MarkKind::Assist)->size(), 3600, 500);
}

TEST_F(Assisting, TheWheelChangesASurfacesTolerance) {
    openYard();
    press("shift+y");
    clickOn(onTheRoad);
    EXPECT_THAT(caption(), HasSubstr("6 cm"));
    click(at(onTheRoad), WheelUp);
    EXPECT_THAT(caption(), HasSubstr("7.2 cm"));
    press("Return");
    EXPECT_EQ(exported(), "road 10");
}

TEST_F(Assisting, TheWheelWidensTheGapBetweenConnectedPointsAndStepsThroughObjects) {
    openYard();
    press("alt+y");
    clickOn(onTheCar);
    EXPECT_THAT(caption(), HasSubstr("Connected: 7,200 points"));
    const std::string before = caption();
    click(at(onTheCar), WheelUp);
    EXPECT_THAT(caption(), testing::AllOf(HasSubstr("the gap of"), testing::Ne(before)));
    press("Escape y");
    clickOn(onTheCar);
    click(at(onTheCar), WheelUp);
    EXPECT_THAT(caption(), HasSubstr("(+1)"));
}

TEST_F(Assisting, AnObjectOfAClassThatIsNotCountableGetsNoInstance) {
    openYard();
    press("4 y");
    clickOn(onTheCar);
    press("Return");
    EXPECT_EQ(exported(), "car 50");
}

TEST_F(Assisting, LearningLabelsNothingUntilItIsAcceptedAsOneStep) {
    openYard();
    press("shift+l r");
    const auto dab = [&](const char* key, const Vec3& low, const Vec3& high) {
        press(key);
        drag({at(low), at(high)});
    };
    dab("2", {0, -3, 0}, {14, 1, 0});
    dab("4", {1, 11, 5}, {13, 13, 0.4});
    const std::string dabs = exported();
    EXPECT_GT(state().workspace.display.suggestionTint, 0);
    EXPECT_THAT(dabs, HasSubstr("road mixed"));
    press("ctrl+a");
    EXPECT_THAT(exported(), testing::AllOf(HasSubstr("road 40"), HasSubstr("wall 50")));
    press("ctrl+z");
    EXPECT_EQ(exported(), dabs);
    command("Colour by confidence");
    EXPECT_EQ(state().workspace.display.base.column, "confidence");
    press("shift+l");
    EXPECT_EQ(state().workspace.display.suggestionTint, 0);
    EXPECT_NE(state().workspace.display.base.column, "confidence");
}

TEST_F(Assisting, OneKeyLabelsTheGroundAndAnotherKeepsItFromALassoOnBothBackEnds) {
    for (const ui::Backend backend : {ui::Backend::Cpu, ui::Backend::Gpu}) {
        openYard({}, backend);
        command("Colour by height above the ground");
        press("alt+g l");
        drag(around({yard::road.min, {8, 8, 0}}));
        EXPECT_EQ(exported(), "car 10");
        press("ctrl+z ctrl+shift+g ctrl+shift+g");
        EXPECT_EQ(exported(), "road 10");
        quit();
        std::filesystem::remove_all(source.string() + ".stipple");
    }
}

}  // namespace
}  // namespace stipple::test
