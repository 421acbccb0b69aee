#include <gtest/gtest.h>

#include "core/raster/cpu_raster.h"
#include "core/raster/cpu_target.h"
#include "core/raster/cube_runs.h"
#include "core/raster/frame_budget.h"
#include "core/raster/picture.h"
#include "core/raster/trial.h"
#include "core/rays/voxel_grid.h"
#include "core/select/point_query.h"
#include "core/store/node_cache.h"
#include "tests/support/brute_force.h"

namespace stipple::test {
namespace {

constexpr Rgb carColour = 0x2060e0;
constexpr Rgb roadColour = 0xc040c0;
constexpr Rgb ownColour = 0x102030;

/// The colour of a point's square, and its side.
using Square = std::pair<Rgb, int>;

/// Three points in a row, 100 pixels apart: car 1, car 2 and an unlabelled one. Road lies under the first.
class States : public testing::Test {
protected:
    static MemorySource threePoints() {
        MemorySource source;
        source.info().hasColour = true;
        source.addScan(
            {{.position = {-10, 0, 1}, .label = makeLabel(10, 1), .intensity = 0, .colour = ownColour},
             {.position = {0, 0, 1}, .label = makeLabel(10, 2), .intensity = 1, .colour = ownColour},
             {.position = {-10, 0, -1}, .label = 40, .colour = ownColour}});
        source.addScan({{.position = {10, 0, 2}, .intensity = 0.5F, .colour = ownColour}});
        return source;
    }

    Square squareAt(int column) const {
        const Picture picture = renderInFull(*project, view);
        const auto at = [&](int x) { return picture.pixels[150 * 400 + x] & 0xffffff; };
        int drawn = 0;
        for (int x = column - 20; x < column + 20; ++x) drawn += static_cast<int>(at(x) != backgroundColour);
        return {at(column), drawn};
    }

    void mark(double x, PointState state) {
        Progress progress;
        const Play onePoint{.clip = Box{{x - 1, -1, 0}, {x + 1, 1, 9}}};
        view.marks.push_back(
            {std::make_shared<const Selection>(select(*project, queryInPlay(*project, onePoint), progress)),
             state});
    }

    TestProject project{threePoints()};
    View view{.camera = fromAbove(), .display = {.base = {column::rgb}}};
    StateTable& states = view.play.states;
    int side = squareAt(200).second;
};

TEST_F(States, EachStateOfAClassDrawsAsDocumentedOnEachVectorTarget) {
    onEachVectorTarget([&] {
        const auto carAs = [&](PointState state, int column) {
            states.set({10}, state);
            return squareAt(column);
        };
        EXPECT_EQ(carAs(PointState::Default, 200), Square(carColour, side));
        EXPECT_EQ(carAs(PointState::Default, 300), Square(ownColour, side));
        EXPECT_EQ(carAs(PointState::Hide, 200), Square(ownColour, side));
        EXPECT_EQ(carAs(PointState::Discard, 200), Square(backgroundColour, 0));
        EXPECT_EQ(carAs(PointState::Discard, 100), Square(roadColour, side));
        EXPECT_EQ(carAs(PointState::Highlight, 200), Square(highlightColour, side + 2));
        EXPECT_EQ(carAs(PointState::Fade, 100), Square(0x6053d3, side)) << "60% car over 40% road";
    });
}

TEST_F(States, AnObjectBeatsItsClassAndAPointBeatsBoth) {
    states.set({10}, PointState::Hide);
    states.set({10, 2}, PointState::Highlight);
    EXPECT_EQ(squareAt(100).first, ownColour);
    EXPECT_EQ(squareAt(200).first, highlightColour);
    mark(0, PointState::Discard);
    mark(-10, PointState::Highlight);
    EXPECT_EQ(squareAt(100), Square(highlightColour, side + 2));
    EXPECT_EQ(squareAt(200).second, 0);
}

TEST_F(States, MissedPointsAreLargeAndNeverFadedButCanBeHidden) {
    view.display.missed = true;
    states.set({0}, PointState::Fade);
    states.set({10}, PointState::Hide);
    EXPECT_EQ(squareAt(300), Square(missedColour, side + 4));
    EXPECT_EQ(squareAt(200), Square(ownColour, side));
    states.set({0}, PointState::Hide);
    EXPECT_EQ(squareAt(300), Square(ownColour, side));
}

TEST_F(States, LabelsOffLeavesOnlyHighlightDiscardAndTheFilters) {
    view.display.labels = false;
    EXPECT_EQ(squareAt(200), Square(ownColour, side));
    states.set({10, 2}, PointState::Highlight);
    EXPECT_EQ(squareAt(200).first, highlightColour);
    view.play.clip = Box{{-5, -5, -5}, {50, 5, 5}};
    EXPECT_EQ(squareAt(100).second, 0);
    view.play.range = Interval{5, 50};
    EXPECT_EQ(squareAt(200).second, 0);
    EXPECT_GT(squareAt(300).second, 0);
    view.play.window = {0, 0};
    EXPECT_EQ(squareAt(300).second, 0);
}

TEST_F(States, IsolationAndInstanceColoursTellObjectsApart) {
    view.display.byInstance = true;
    EXPECT_NE(squareAt(100).first, squareAt(200).first);
    view.display.byInstance = false;
    states.isolate(StateTable::Isolation{makeLabel(10, 2), PointState::Discard});
    EXPECT_EQ(squareAt(200).first, carColour);
    EXPECT_EQ(squareAt(100).second + squareAt(300).second, 0);
}

TEST_F(States, EachBaseColouringFollowsItsValue) {
    view.display = {.labels = false};
    EXPECT_LT(squareAt(100).first, squareAt(300).first);
    EXPECT_LT(squareAt(300).first, squareAt(200).first);
    for (const char* base : {column::height, column::scan}) {
        view.display.base = {base};
        EXPECT_EQ(squareAt(100).first, squareAt(200).first);
        EXPECT_NE(squareAt(300).first, squareAt(200).first);
    }
}

TEST(Raster, EveryPointInPlayLandsOnItsPixelAndNothingElseIsDrawn) {
    for (int seed = 0; seed < 8; ++seed) {
        Random random(seed);
        const Vec3 centre{1e7 * (seed % 2), 0, 0};
        const MemorySource source = randomDrive(random, centre, 5, 1000);
        const TestProject project(source, tinyBudgets);
        onEachVectorTarget([&] {
            const Workspace workspace = randomWorkspace(random, centre, 5);
            const Camera& camera = *workspace.camera;
            const Picture picture = renderInFull(*project, {camera, workspace.play});
            std::vector<bool> near(picture.pixels.size());
            int holes = 0;
            for (std::uint32_t scan = 0; scan < 5; ++scan) {
                for (const Record& record : source.records(scan)) {
                    const Vec3 point = source.info().scans[scan].pose * record.position;
                    const auto seen = see(camera, point);
                    if (!isPoint(record.position, true) || !seen ||
                        !isInPlay(workspace.play, source.info().scans[scan], scan, point, record.label))
                        continue;
                    const int x = static_cast<int>(seen->x), y = static_cast<int>(seen->y);
                    bool drawn = false;
                    for (int row = std::max(y - 4, 0); row <= std::min(y + 4, camera.height - 1); ++row) {
                        for (int column = std::max(x - 4, 0); column <= std::min(x + 4, camera.width - 1);
                             ++column) {
                            near[row * camera.width + column] = true;
                            drawn |=
                                std::abs(row - y) < 2 && std::abs(column - x) < 2 &&
                                (picture.pixels[row * camera.width + column] & 0xffffff) != backgroundColour;
                        }
                    }
                    holes += static_cast<int>(!drawn);
                }
            }
            int strays = 0;
            for (std::size_t pixel = 0; pixel < near.size(); ++pixel)
                strays +=
                    static_cast<int>(!near[pixel] && (picture.pixels[pixel] & 0xffffff) != backgroundColour);
            EXPECT_EQ(holes, 0) << seed;
            EXPECT_EQ(strays, 0) << seed;
        });
    }
}

class DenseSheet : public testing::Test {
protected:
    static MemorySource sheets() {
        MemorySource source;
        for (int scan = 0; scan < 4; ++scan) source.addScan(sheet({-6 + 0.01 * scan, -6, 1}, {6, 6, 1}, 40));
        source.addScan(clump({0.3, 0.3, 1.01}, 1, 0, 0));
        return source;
    }

    DrawPlan loadedPlan(std::uint64_t budget) {
        for (const NodeId node : planner.plan(view, budget).missing) {
            project->nodes().geometry(*project->forest(), node);
            project->nodes().labels(*project->forest(), node);
        }
        return planner.plan(view, budget);
    }

    MemorySource source = sheets();
    TestProject project{source, {.leafPoints = 2000}};
    Planner planner{*project};
    View view{.camera = fromAbove()};
};

TEST_F(DenseSheet, ASmallBudgetGrowsThePointsAndLeavesNoHole) {
    view.camera.viewHeight = 8;
    EXPECT_TRUE(planner.plan(view, 30'000).items.empty()) << "planning never reads the disk";
    const DrawPlan plan = loadedPlan(30'000);
    EXPECT_TRUE(plan.budgetReached && plan.missing.empty());
    EXPECT_LE(plan.points, 30'000U);
    std::vector<std::uint32_t> pixels(400 * 300);
    CpuRaster().render(plan, pixels, Progress());
    EXPECT_LT(std::ranges::count(pixels, 0xff000000 | backgroundColour), 400 * 300 / 100);
}

TEST_F(DenseSheet, APictureOwesNothingToThoseBeforeIt) {
    view.display.labels = false;
    CpuRaster reused;
    for (const auto& [x, height, pointSize] : {std::tuple{0, 8, 2}, {30, 60, 5}, {-30, 60, 1}, {0, 200, 3}}) {
        view.camera.eye.x = view.camera.target.x = x;
        view.camera.viewHeight = height;
        view.display.pointSize = pointSize;
        const DrawPlan plan = loadedPlan(1'000'000);
        std::vector<std::uint32_t> fresh(400 * 300), again(400 * 300);
        CpuRaster().render(plan, fresh, Progress());
        ASSERT_LT(std::ranges::count(fresh, 0xff000000 | backgroundColour), 400 * 300);
        reused.render(plan, again, Progress());
        EXPECT_TRUE(again == fresh) << x;
    }
}

/// plan.h's rule, a point at a time, in doubles.
std::vector<float> depthsByRule(const DrawPlan& plan) {
    const Projection& projection = plan.projection;
    std::vector<float> depths(400 * 300, std::numeric_limits<float>::infinity());
    for (const DrawItem& item : plan.items) {
        for (std::uint32_t slot = 0; slot < item.geometry->points(); ++slot) {
            const Vec3 point = item.geometry->position(slot);
            const Pixel pixel = projection.pixelOf(point);
            const auto depth = static_cast<float>(projection.depth.at(point));
            if (depth <= 0 || !projection.onScreen(pixel)) continue;
            const int side =
                std::clamp<double>(std::floor(item.spacing * projection.scale / projection.w.at(point) + 0.5),
                                   plan.smallestPoint, plan.largestPoint);
            const int left = std::floor(pixel.x - side / 2.0 + 0.5),
                      top = std::floor(pixel.y - side / 2.0 + 0.5);
            for (int y = std::max(top, 0); y < std::min(top + side, 300); ++y) {
                for (int x = std::max(left, 0); x < std::min(left + side, 400); ++x)
                    depths[y * 400 + x] = std::min(depths[y * 400 + x], depth);
            }
        }
    }
    return depths;
}

TEST(Raster, EachVectorTargetDrawsTheDepthsOfTheScalarRule) {
    for (int seed = 0; seed < 6; ++seed) {
        Random random(seed);
        const MemorySource source = randomDrive(random, {}, 3, 3000);
        const TestProject project(source, tinyBudgets);
        Planner planner(*project);
        const double away = seed % 2 == 0 ? 9 : 150;
        const View view{.camera = {.eye = {away, 3, away / 2}, .up = {0, 0, 1}, .width = 400, .height = 300},
                        .display = {.pointSize = 1 + seed / 2}};
        const DrawPlan plan = planLoaded(*project, planner, view, 1'000'000);
        const std::vector<float> expected = depthsByRule(plan);
        const auto covered =
            std::ranges::count_if(expected, [](float depth) { return std::isfinite(depth); });
        ASSERT_GT(covered, 200);
        onEachVectorTarget([&] {
            CpuRaster raster;
            raster.draw(plan, Progress());
            const std::vector<float> depths = raster.depths(plan);
            int differing = 0;
            for (std::size_t pixel = 0; pixel < depths.size(); ++pixel)
                differing += static_cast<int>(depths[pixel] != expected[pixel] &&
                                              !(std::abs(depths[pixel] - expected[pixel]) < 1e-3));
            // A float may put a point on the other side of a pixel's edge.
            EXPECT_LE(differing, covered / 500) << seed << " " << vectorTargetName();
        });
    }
}

TEST_F(DenseSheet, FromAfarDetailIsLeftOutButNeverAScanOnItsOwnOrAMissedPoint) {
    view.camera.viewHeight = 100;
    EXPECT_LT(renderInFull(*project, view).points, 10'000U);
    view.display.missed = true;
    EXPECT_GT(std::ranges::count(renderInFull(*project, view).pixels, 0xff000000 | missedColour), 0);
    view.display.missed = false;
    view.play.window = {2, 2};
    EXPECT_EQ(loadedPlan(70'000).points, source.records(2).size());
}

TEST_F(DenseSheet, EyeDomeDarkensWhatLiesJustBehindAnEdge) {
    view.play.states.set({0}, PointState::Highlight);
    view.camera.eye = {0, -100, 30};
    const auto plainRoad = [&] {
        return std::ranges::count(renderInFull(*project, view).pixels, 0xff000000 | roadColour);
    };
    const auto lit = plainRoad();
    view.display.eyeDome = false;
    EXPECT_LT(lit, plainRoad() / 2);
}

TEST(Cubes, TheNearestStayCubesWithinTheBudgetAndNoneInViewIsLost) {
    std::vector<Voxel> voxels;
    for (int x = 0; x < 200; ++x) {
        for (int y = 0; y < 100; ++y) voxels.push_back({.cell = {x, y, 0}});
    }
    const std::vector<CubeRun> runs = runsOf(VoxelGrid(1, {}, voxels));
    Camera camera{
        .eye = {-60, 50, 60}, .target = {60, 50, 0}, .up = {0, 0, 1}, .width = 1600, .height = 1200};
    const auto cubesIn = [&](const CubePlan& plan) {
        std::uint64_t cubes = 0, all = 0;
        for (const CubePlan::Choice& choice : plan.choices) {
            all += choice.count;
            cubes += choice.squareSide == 0 ? choice.count : 0;
        }
        EXPECT_EQ(all, voxels.size());
        return cubes;
    };
    EXPECT_EQ(cubesIn(planCubes(runs, 1, camera, 1'000'000)), voxels.size());
    const CubePlan tight = planCubes(runs, 1, camera, 200'000);
    EXPECT_TRUE(tight.budgetReached);
    EXPECT_EQ(tight.choices.front().squareSide, 0);
    EXPECT_LE(cubesIn(tight) * cubeCorners, 200'000U);

    camera.eye = {-6000, 50, 6000};
    const CubePlan far = planCubes(runs, 1, camera, 1'000'000);
    EXPECT_EQ(cubesIn(far), 0U);
    EXPECT_FALSE(far.budgetReached);
}

TEST(FrameBudget, SettlesWhereAFrameTakesItsTime) {
    FrameBudget budget(25);
    for (int frame = 0; frame < 60; ++frame)
        budget.record(5 + static_cast<double>(budget.moving()) / 2e5, true);
    EXPECT_NEAR(static_cast<double>(budget.moving()), 4e6, 1e5);
    budget.record(1, false);
    EXPECT_NEAR(static_cast<double>(budget.moving()), 4e6, 1e5);
}

}  // namespace
}  // namespace stipple::test
