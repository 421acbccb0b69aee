#include <QLineEdit>
#include <QPushButton>
#include <QTreeWidget>

#include "core/boxes/object_boxes.h"
#include "tests/interaction/window_test.h"

namespace stipple::test {
namespace {

using Origin = ObjectBox::Origin;
using testing::HasSubstr;

constexpr Label car = makeLabel(10, 1), van = makeLabel(20, 2);

class Boxing : public WindowTest {
protected:
    Attributes attributesOf(Label object) {
        return session().project()->snapshot().objects->describe(object).attributes;
    }

    BoxesByScan boxesOf(Label object) {
        settle();
        Progress progress;
        const auto record = session().project()->snapshot().objects->find(object);
        return record ? *session().project()->derived<ObjectBoxes>().of(record, progress) : BoxesByScan();
    }
};

TEST_F(Boxing, ATrackIsFittedAdjustedAndExported) {
    openYard({.car = car, .van = van});
    press("ctrl+shift+b");
    ASSERT_EQ(boxesOf(van).size(), yard::scans);
    const Cuboid fitted = boxesOf(car).at(0).box;
    EXPECT_TRUE(grown(fitted.bounds(), 0.01).contains(yard::car));

    press("alt+v");
    click(at(yard::car.centre()));
    settle();
    EXPECT_EQ(state().selected, car);
    EXPECT_TRUE(find("boxStrip").isVisible());
    const Vec3 nose = fitted.pose * Vec3{fitted.size.x / 2, 0, 0};
    drag({at(nose), at(nose + axisOf(fitted.pose, 0) * 0.5), at(nose + axisOf(fitted.pose, 0))});
    const Cuboid longer = boxesOf(car).at(0).box;
    EXPECT_NEAR(longer.size.x, fitted.size.x + 1, 0.1);

    click(at(find("boxStrip"), {4 * 92 + 40, 40}));
    settle();
    EXPECT_EQ(state().scans.current(), 4);
    const Cuboid before = boxesOf(car).at(4).box;
    press("alt+shift+r alt+shift+r alt+shift+r");
    EXPECT_NEAR(boxesOf(car).at(4).box.centre().z, before.centre().z + 0.15, 1e-6);
    EXPECT_EQ(boxesOf(car).at(2).origin, Origin::Interpolated);

    press("F5");
    settle();
    const QPoint middle = at(find("insets"), {90, 58});
    drag({middle, middle + QPoint(0, -10), middle + QPoint(0, -20)});
    EXPECT_GT((inverseOf(before.pose) * boxesOf(car).at(4).box.centre()).y, 0.2);
    press("ctrl+z");
    EXPECT_NEAR((inverseOf(before.pose) * boxesOf(car).at(4).box.centre()).y, 0, 1e-6);

    create_directory(folder / "out");
    command("export the boxes");
    type("csv");
    press("Return");
    awaitDialog();
    type(QString::fromStdString((folder / "out").string()));
    press("Return");
    waitUntil([&] { return exists(folder / "out/boxes.csv"); }, "the export");
    const std::string text = readFile(folder / "out/boxes.csv");
    EXPECT_EQ(std::ranges::count(text, '\n'), 1 + 2 * yard::scans);
    EXPECT_THAT(text, HasSubstr(fmt::format("{:.6f}", longer.size.x)));
}

TEST_F(Boxing, ABoxIsDrawnByHandAndLabelsItsPoints) {
    openYard({.van = van});
    session().chooseClass(10);
    press("alt+v");
    drag({at(Vec3{-0.3, 6, 1}), at(Vec3{2, 6, 1}), at(Vec3{4.3, 6, 1})});
    const Label drawn = makeLabel(10, 3);
    ASSERT_EQ(boxesOf(drawn).size(), 1);
    press(
        "alt+shift+v alt+shift+v alt+shift+v alt+shift+v alt+shift+v alt+shift+v alt+shift+v alt+shift+f "
        "ctrl+shift+f");
    settle();
    EXPECT_THAT(exported(), HasSubstr("car 10#3 0 0 0 0 0"));
}

TEST_F(Boxing, AttributesAreDeclaredSetFromTheKeyboardAndSearched) {
    openYard({.car = car, .van = van});
    command("declare attributes");
    awaitDialog();
    type("parked");
    auto& keep = find<QPushButton>("keepAttributes");
    click(at(keep, keep.rect().center()));
    awaitWindow();
    settle();
    click(at(yard::car.centre()));
    settle();
    press("alt+1 alt+1");
    settle();
    EXPECT_EQ(valueAt(attributesOf(car), "parked", 0), AttributeValue(false));
    press("alt+5");
    type("parked yes");
    press("Return");
    settle();
    EXPECT_EQ(valueAt(attributesOf(car), "parked", 0), AttributeValue(true));

    window->workbench()->showPanel("objects");
    auto& list = find<QTreeWidget>("objects");
    list.parentWidget()->findChild<QLineEdit*>()->setText("parked yes");
    settle();
    EXPECT_FALSE(list.topLevelItem(0)->isHidden());
    EXPECT_TRUE(list.topLevelItem(1)->isHidden());
}

}  // namespace
}  // namespace stipple::test
