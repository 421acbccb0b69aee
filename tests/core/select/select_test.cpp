#include <gmock/gmock.h>

#include "core/edit/editor.h"
#include "core/edit/preview.h"
#include "core/select/pick.h"
#include "core/select/screen_mask.h"
#include "tests/support/brute_force.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

bool maskHolds(const ScreenMask& mask, int column, int row) {
    const PixelRect& rect = mask.rect();
    return column >= rect.left && column < rect.right && row >= rect.top && row < rect.bottom &&
           mask.pixels()[(row - rect.top) * rect.width() + column - rect.left] != 0;
}

TEST(ScreenMask, EqualsThePixelRuleAndNeverMisjudgesARectangle) {
    Random random(1);
    const Camera camera{.width = 61, .height = 47};
    for (int attempt = 0; attempt < 300; ++attempt) {
        const Shape shape = randomShape(random, camera);
        const auto* brush = std::get_if<Brush>(&shape);
        const ScreenMask mask =
            brush ? ScreenMask(*brush, 61, 47) : ScreenMask(std::get<Outline>(shape), 61, 47);
        for (int pixel = 0; pixel < 61 * 47; ++pixel)
            ASSERT_EQ(maskHolds(mask, pixel % 61, pixel / 61), holdsPixel(shape, pixel % 61, pixel / 61));

        for (int probe = 0; probe < 20; ++probe) {
            const Pixel low{random.between(-5, 62), random.between(-5, 48)};
            const Pixel high{low.x + random.between(0, 12), low.y + random.between(0, 12)};
            const Overlap overlap = mask.overlap(low, high);
            for (int row = static_cast<int>(std::floor(low.y)); row <= high.y && overlap != Overlap::Part;
                 ++row) {
                for (int column = static_cast<int>(std::floor(low.x)); column <= high.x; ++column)
                    ASSERT_EQ(maskHolds(mask, column, row), overlap == Overlap::All);
            }
        }
    }
}

TEST(ScreenMask, ABrushTakesCentresExactlyAtItsRadius) {
    const ScreenMask mask(Brush{{{10.5, 10.5}, {20.5, 10.5}}, 3}, 40, 40);
    for (const auto& [column, row] : {std::pair(7, 10), {23, 10}, {15, 7}, {15, 13}})
        EXPECT_TRUE(maskHolds(mask, column, row));
    for (const auto& [column, row] : {std::pair(6, 10), {24, 10}, {15, 6}, {7, 9}})
        EXPECT_FALSE(maskHolds(mask, column, row));
}

TEST(ScreenMask, RefusesShapesPastItsLimits) {
    EXPECT_THAT(errorOf([] { ScreenMask(Outline::rectangle({0, 0}, {1e300, 5}), 10, 10); }),
                HasSubstr("must lie within"));
    EXPECT_THAT(errorOf([] { ScreenMask(Brush{{{1, 1}}, -1}, 10, 10); }), HasSubstr("radius"));
    EXPECT_THAT(
        errorOf([] { ScreenMask(Outline{.vertices = std::vector<Pixel>(maxShapeVertices + 1)}, 10, 10); }),
        HasSubstr("vertices"));
}

TEST(Pick, PointZeroWinsATieWithThousandsOfItsDuplicates) {
    MemorySource source;
    for (int scan = 0; scan < 3; ++scan)
        source.addScan(std::vector<Record>(2000, {.position = {1.3, 2.7, 3.1}}));
    const TestProject project(source, tinyBudgets);
    const PointShape cone{{213, 123}, 2};
    EXPECT_EQ(pick(*project, fromAbove(), {}, cone).value().id, (PointId{0, 0}));
    EXPECT_EQ(pick(*project, fromAbove(), {.window = {1, 2}}, cone).value().id, (PointId{1, 0}));
    EXPECT_FALSE(pick(*project, fromAbove({0, 0, -98}), {}, cone)) << "it is behind the eye";
}

TEST(Pick, ALevelSheetSeenFromAboveTiesToTheLowestIndex) {
    MemorySource source;
    source.addScan(sheet({-2, -2, 1.1}, {2, 2, 1.1}, 0));
    const TestProject project(source, {.leafPoints = 100});
    EXPECT_EQ(pick(*project, fromAbove(), {}, {{200, 150}, 100}).value().id, (PointId{0, 0}));
}

TEST(Index, AStrayPointFarAwayCostsTheRestNoPrecision) {
    MemorySource source;
    source.addScan(joined({clump({3e38, 0, 0}, 1, 0),
                           clump({-4e9, 7e5, 0}, 1, 0),
                           {{.position = {1.00003, 2, 3}}},
                           clump({5, 5, 0}, 500, 0)}));
    const TestProject project(source, {.leafPoints = 50});
    EXPECT_NEAR(pick(*project, fromAbove(), {}, {{210, 130}, 2}).value().position.x, 1.00003, 1e-5);
    EXPECT_EQ(pick(*project, fromAbove({-4e9, 7e5, 0}), {}, {{200, 150}, 9}).value().id.index, 1U);
}

TEST(Index, AFigurineGetsAGridToMatch) {
    MemorySource source;
    source.addScan(clump({0.1, 0.1, 0.1}, 100, 0, 0.05));
    EXPECT_LT(TestProject(source)->forest()->segments[0]->header.step, 1e-7);
}

TEST(Clip, TakesPointsExactlyOnItsFaces) {
    MemorySource source;
    source.addScan(
        {{.position = {0.1, 0.7, 1.3}}, {.position = {0.1001, 0.7, 1.3}}, {.position = {9, 9, 9}}});
    const TestProject project(source);
    Progress progress;
    const Workspace workspace{.camera = fromAbove(), .play = {.clip = Box{{0.1, 0.7, 1.3}, {0.1, 0.7, 1.3}}}};
    Editor(*project).label(workspace, wholeScreen(), {.target = 10}, progress);
    EXPECT_EQ(labelsOf(*project), (AllLabels{{10, 0, 0}}));
}

TEST(VisibleOnly, SparesWhatIsBehindASparseSurfaceButNotAGrazingRoad) {
    std::vector<Record> walls;
    for (const Record& cell : sheet({-2, 0.5, 0}, {2, 2.5, 0}, 0))
        walls.push_back({.position = {10, cell.position.x, cell.position.y}, .label = 10});
    for (const Record& cell : sheet({-1, 1, 0}, {1, 2, 0}, 0))
        walls.push_back({.position = {14, cell.position.x, cell.position.y}, .label = 50});
    MemorySource source;
    source.addScan(joined({walls, sheet({5, -2, 0}, {9.5, 2, 0}, 40)}));
    const TestProject project(source);
    const Tally before = project->counts()->total();
    Progress progress;
    const Workspace workspace{
        .camera =
            Camera{.eye = {0, 0, 1.5}, .target = {10, 0, 1}, .up = {0, 0, 1}, .width = 1000, .height = 700},
        .visibleOnly = true};
    Editor(*project).label(workspace, wholeScreen(), {.mode = Mode::Delete}, progress);
    EXPECT_EQ(project->counts()->total().byClass(),
              (std::map<ClassId, std::int64_t>{{0, before.pointsOf(10) + before.pointsOf(40)},
                                               {50, before.pointsOf(50)}}));
}

/// The points of each class that a shape over the whole screen takes, from 1.3 m above a table 0.75 m high.
std::map<ClassId, std::int64_t> visibleFromAbove(const std::vector<Record>& records, bool orthographic) {
    MemorySource source;
    source.addScan(records);
    const TestProject project(source);
    const Workspace workspace{.camera = Camera{.eye = {0, 0, 2.05},
                                               .width = 800,
                                               .height = 600,
                                               .orthographic = orthographic,
                                               .viewHeight = 1.1},
                              .visibleOnly = true};
    Progress progress;
    Editor(*project).label(workspace, Outline::rectangle({0, 0}, {800, 600}), {.mode = Mode::Delete},
                           progress);
    std::map<ClassId, std::int64_t> taken;
    for (const Record& record : records) ++taken[classOf(record.label)];
    for (auto& [id, points] : taken) points -= project->counts()->total().pointsOf(id);
    return taken;
}

TEST(VisibleOnly, TakesOnlyTheTopOfASparseTableFromCloseUp) {
    Random random(3);
    for (const double spacing : {0.008, 0.015, 0.03}) {
        std::vector<Record> top(static_cast<std::size_t>(std::ceil(4 / (spacing * spacing))));
        for (Record& point : top) point = {{random.between(-1, 1), random.between(-1, 1), 0.75}, 10};
        const std::vector<Record> room = joined({top, sheet({-2, -2, 0.01}, {2, 2, 0.01}, 40)});
        for (const bool orthographic : {false, true}) {
            const auto taken = visibleFromAbove(room, orthographic);
            EXPECT_EQ(taken.at(40), 0) << spacing;
            // A point on the edge of the screen may round either way.
            EXPECT_NEAR(taken.at(10), visibleFromAbove(top, orthographic).at(10), 2) << spacing;
        }
    }
}

TEST(VisibleOnly, SeesThroughAHoleInADenseTable) {
    std::vector<Record> room = joined({sheet({-2, -2, 0}, {2, 2, 0}, 40), clump({0, 0, 0.1}, 9, 50, 0.02)});
    for (int cell = 0; cell < 300 * 300; ++cell) {
        const auto [row, column] = std::div(cell, 300);
        const Vec3 position{(column - 150) * 0.003, (row - 150) * 0.003, 0.75};
        if (std::hypot(position.x, position.y) > 0.06) room.push_back({position, 10});
    }
    EXPECT_EQ(visibleFromAbove(room, false).at(50), 9);
}

TEST(Selection, AddsSubtractsAndIntersectsShapesFromSeveralViews) {
    MemorySource source;
    source.addScan(joined(
        {clump({-5, 0, 1}, 1, 0), clump({0, 0, 1}, 2, 0), clump({5, 0, 1}, 4, 0), clump({5, 0, 9}, 8, 0)}));
    const TestProject project(source, {.leafPoints = 2});
    Progress progress;
    Workspace workspace{.camera = fromAbove()};
    const auto take = [&](double left, double right, double top) {
        return selectShape(*project, workspace, Outline::rectangle({left, top}, {right, 300}), progress);
    };
    Selection selection = take(0, 220, 0);
    selection.combine(Selection::Combine::Add, take(180, 400, 0));
    EXPECT_EQ(selection.size(), 15U);
    selection.combine(Selection::Combine::Subtract, take(180, 220, 0));
    EXPECT_EQ(selection.size(), 13U);
    workspace.camera->eye = {0, -100, 0};
    workspace.camera->up = {0, 0, 1};
    selection.combine(Selection::Combine::Intersect, take(0, 400, 100));
    EXPECT_EQ(Editor(*project)
                  .label(workspace, std::make_shared<const Selection>(selection), {.target = 10}, "selection",
                         progress)
                  .changed,
              5U);
    EXPECT_EQ(labelsOf(*project), (AllLabels{{10, 0, 0, 10, 10, 10, 10, 0, 0, 0, 0, 0, 0, 0, 0}}));
}

}  // namespace
}  // namespace stipple::test
