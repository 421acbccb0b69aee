#include <QPushButton>
#include <QToolButton>

#include "tests/interaction/window_test.h"
#include "ui/view/cloud_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Colouring : public WindowTest {
protected:
    const DrawPlan& plan() { return window->workbench()->view().viewport().frame()->plan; }
};

TEST_F(Colouring, SimilarHeightsAreOneStrokeAndTheirChipClearsThem) {
    openYard();
    session().chooseClass(50);
    command("colour by height");
    settle();
    press("alt+c");
    click(at(yard::roof.centre()));
    settle();
    const Interval first = state().workspace.play.fields.at(column::height);
    EXPECT_TRUE(first.contains(4));
    click(at(yard::roof.centre()), WheelUp);
    settle();
    EXPECT_LT(state().workspace.play.fields.at(column::height).low, first.low);

    press("r");
    const std::vector<QPoint> corners = around(yard::roof);
    drag({corners[0], corners[2]});
    settle();
    EXPECT_EQ(exported(), "roof 50");
    auto& chip = find<QToolButton>("chip height");
    EXPECT_THAT(chip.text().toStdString(), HasSubstr(" out"));
    click(at(chip, chip.rect().center()));
    EXPECT_TRUE(state().workspace.play.fields.empty());
}

TEST_F(Colouring, AHandleSetsTheRangeWhichCanBecomeAFilter) {
    openYard();
    command("colour by height");
    settle();
    const Interval fitted = plan().legend.scale->range;
    auto& histogram = find("histogram");
    drag({at(histogram, {10, 30}), at(histogram, {histogram.width() / 3, 30})});
    settle();
    const Interval dragged = plan().legend.scale->range;
    EXPECT_GT(dragged.low, fitted.low + 1);
    EXPECT_EQ(dragged.high, fitted.high);
    auto& keep = find<QPushButton>("keep range");
    click(at(keep, keep.rect().center()));
    EXPECT_EQ(state().workspace.play.fields.at(column::height).low, dragged.low);
}

TEST_F(Colouring, OneKeyGivesThePlanOfTheGroundAndComesBack) {
    openYard();
    press("F2");
    settle();
    const Workspace before = state().workspace;
    press("alt+b");
    settle();
    EXPECT_TRUE(plan().view.camera.orthographic);
    EXPECT_NEAR(plan().projection.depth.normal.z, -1, 1e-6);
    EXPECT_TRUE(plan().view.play.onlyGround);
    const std::string first = plan().legend.column;
    press("ctrl+b");
    settle();
    EXPECT_NE(plan().legend.column, first);
    EXPECT_GT(plan().legend.spread.size, 0);
    press("alt+b");
    EXPECT_TRUE(state().workspace == before);
}

}  // namespace
}  // namespace stipple::test
