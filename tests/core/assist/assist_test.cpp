#include <gmock/gmock.h>

#include <set>

#include "core/assist/object_stack.h"
#include "core/assist/surface.h"
#include "core/raster/picture.h"
#include "tests/core/assist/scene.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr Label first = makeLabel(10, 1);
constexpr Label second = makeLabel(10, 2);
constexpr Label walker = makeLabel(30, 1);
constexpr Label pole = 80;
constexpr ClassId marked = 99;

constexpr const char* labelGround = R"({"op":"ground","mode":"overwrite","class":40})";
constexpr const char* fromAbove =
    R"({"op":"camera","eye":[0,0,50],"target":[0,0,0],"up":[0,1,0],"size":[200,200],"height":40})"
    "\n";
constexpr const char* markAll =
    R"({"op":"label","shape":{"rectangle":[0,0,200,200]},"mode":"overwrite","class":99})";

std::string clickOn(const std::string& clicks, const std::string& exclude = "") {
    return fmt::format(R"({{"op":"object","clicks":[{}],"exclude":[{}],"mode":"overwrite","class":99}})",
                       clicks, exclude);
}

Records carOnRoad(Random& random, int) {
    return joined({groundOf(random, 10), carAt(random, {}, first)});
}

/// At 15 m/s past a parked car, and out of sight in scans 5 to 7.
Records passingCar(Random& random, int scan) {
    const bool hidden = scan >= 5 && scan <= 7;
    return joined({groundOf(random, 13), carAt(random, {0, 3, 0}, second),
                   hidden ? Records() : carAt(random, {1.5 * scan - 8, 0, 0}, first)});
}

TEST(Ground, FollowsASlopeAKerbAndABank) {
    const auto height = [](double x, double y) {
        return 0.15 * x + (y > 3 ? 0.14 : 0) + 0.5 * std::clamp(-y - 5, 0.0, 4.0);
    };
    const Scene scene(2, [&](Random& random, int) {
        return joined({groundOf(random, 15, height), carAt(random, {0, 0, 0.3}, first)});
    });
    scene.run(labelGround);
    EXPECT_GT(scene.iou(40, road), 0.99);
}

TEST(Ground, LeavesAWideRoofInOneSurveyCloud) {
    const Scene scene(
        1,
        [](Random& random, int) {
            Records records = groundOf(random, 40, [](double x, double) { return 0.05 * x; });
            records.resize(records.size() / 8);
            for (Record& record : records) {
                if (std::max(std::abs(record.position.x), std::abs(record.position.y)) < 22)
                    record = {{record.position.x, record.position.y, 6}, building};
                record.position = record.position + Vec3{770'500, 6'277'500, 900};
            }
            return records;
        },
        false);
    scene.run(labelGround);
    EXPECT_GT(scene.iou(40, road), 0.999);
}

TEST(Ground, IsFoundAgainAfterItsTilesLeaveTheCache) {
    const Scene roomy(2, carOnRoad);
    const Scene cramped(2, carOnRoad, true, {.cacheBytes = 400'000});
    roomy.run(labelGround);
    cramped.run(labelGround);
    EXPECT_EQ(labelsOf(roomy.project()), labelsOf(cramped.project()));
}

TEST(Ground, ItsFilterKeepsOutExactlyWhatItWouldLabel) {
    const Scene scene(2, carOnRoad);
    scene.run(
        fmt::format("{}{}\n{}\n{}", fromAbove, R"({"op":"filter","ground":false})", markAll, labelGround));
    EXPECT_EQ(scene.countOf(marked, road), 0);
    EXPECT_GT(scene.iou(marked, first), 0.97);
    EXPECT_EQ(scene.project().counts()->total().pointsOf(0), 0);
}

TEST(Ground, HeightAboveItFiltersEditsAndPicturesAndColoursThem) {
    const Scene scene(1, [](Random& random, int) {
        return joined({groundOf(random, 15, [](double x, double) { return 0.1 * x; }),
                       block(random, {{-11, -1, 1}, {-9, 1, 1.2}}, first),
                       block(random, {{9, -1, 1.5}, {11, 1, 1.7}}, second)});
    });
    View view{
        .camera = {.eye = {0, 0, 50}, .width = 200, .height = 200, .orthographic = true, .viewHeight = 40},
        .display = {.base = {column::aboveGround}, .eyeDome = false, .pointSize = 4}};
    const auto colourAt = [&](int x) {
        return renderInFull(scene.project(), view).pixels[100 * 200 + 100 + 5 * x] & 0xffffff;
    };
    const auto green = [&](int x) { return static_cast<double>(colourAt(x) >> 8 & 255); };
    EXPECT_NEAR(green(-13), green(13), 4);
    EXPECT_GT(green(-10), green(10) + 30);
    view.play.aboveGround = Interval{1.5, 3};
    EXPECT_EQ(colourAt(10), backgroundColour);
    EXPECT_NE(colourAt(-10), backgroundColour);

    scene.run(fmt::format("{}{}\n{}", fromAbove, R"({"op":"filter","above_ground":[1.5,3]})", markAll));
    EXPECT_EQ(scene.iou(marked, first), 1);
}

TEST(Object, TakesTheWheelsAndLeavesTheRoadAsOneUndoStep) {
    const Scene scene(3, carOnRoad);
    EXPECT_THAT(scene.run(clickOn(toJson(scene.pointOf(first, 1)))), HasSubstr(R"("instance":1)"));
    EXPECT_GT(scene.iou(marked, first), 0.99);
    scene.run(R"({"op":"undo"})");
    EXPECT_EQ(scene.countOf(marked, first), 0);
}

TEST(Object, KeepsToTheWindowAndTheLocks) {
    const Scene scene(3, carOnRoad);
    scene.reveal(1);
    scene.run(R"({"op":"window","scans":[0,1]})"
              "\n"
              R"({"op":"lock","class":10,"locked":true})"
              "\n" +
              clickOn(toJson(scene.pointOf(first, 1))));
    const auto counts = scene.project().counts();
    EXPECT_TRUE(counts->ofScan(0).byClass().contains(marked));
    EXPECT_FALSE(counts->ofScan(1).byClass().contains(marked));
    EXPECT_FALSE(counts->ofScan(2).byClass().contains(marked));
}

TEST(Object, TellsCarsApartThatAlmostTouch) {
    const Scene scene(2, [](Random& random, int) {
        return joined({carOnRoad(random, 0), carAt(random, {4.37, 0, 0}, second)});
    });
    scene.run(clickOn(toJson(scene.pointOf(first, 0))));
    EXPECT_GT(scene.iou(marked, first), 0.98);
}

TEST(Object, AnExcludeClickPartsTwoTouchingCars) {
    const Scene scene(2, [](Random& random, int) {
        return joined({carOnRoad(random, 0), carAt(random, {4.2, 0, 0}, second)});
    });
    scene.run(clickOn(toJson(scene.pointOf(first, 0)), toJson(scene.pointOf(second, 1))));
    EXPECT_GT(scene.iou(marked, first), 0.7);
}

TEST(Object, AFurtherClickAddsAPartThatLiesApart) {
    const Scene scene(2, [](Random& random, int) {
        return joined({carOnRoad(random, 0), carAt(random, {0, 6, 0}, first)});
    });
    scene.run(clickOn(toJson(scene.pointOf(first, 0, {0, 0, 1})) + "," +
                      toJson(scene.pointOf(first, 1, {0, 6, 1}))));
    EXPECT_GT(scene.iou(marked, first), 0.99);
}

TEST(Object, TellsAPedestrianFromThePoleBesideThem) {
    const Scene scene(3, [](Random& random, int) {
        return joined({groundOf(random, 6), block(random, {{0, 0, 0.1}, {0.35, 0.5, 1.75}}, walker, 0.04),
                       block(random, {{0.52, 0.2, 0.1}, {0.64, 0.32, 5}}, pole, 0.04)});
    });
    scene.run(clickOn(toJson(scene.pointOf(walker, 0))));
    EXPECT_GT(scene.iou(marked, walker), 0.97);
}

TEST(Object, IsFollowedBothWaysThroughAnOcclusion) {
    const Scene scene(12, passingCar);
    scene.run(clickOn(toJson(scene.pointOf(first, 2))));
    EXPECT_GT(scene.iou(marked, first), 0.98);
}

TEST(Object, OneLassoOnItsStackCorrectsEveryScan) {
    const Scene scene(4, passingCar);
    const Progress progress;
    const FoundObject found =
        findObject(scene.project(), {}, {{locate(scene.project(), scene.pointOf(first, 1))}}, progress);
    ObjectStack stack(scene.project(), {}, found, progress);
    EXPECT_NEAR(stack.bounds().size().x, 4.2, 0.2);
    const Vec3 centre = stack.bounds().centre();
    const Camera camera{.eye = centre + Vec3{0, 0, 9},
                        .target = centre,
                        .width = 100,
                        .height = 100,
                        .orthographic = true,
                        .viewHeight = 10};
    const Outline frontHalf = Outline::rectangle({50, 38}, {100, 62});
    stack.correct(camera, frontHalf, false);
    EXPECT_NEAR(static_cast<double>(stack.selection().size()) / found.points.size(), 0.53, 0.05);
    stack.correct(camera, frontHalf, true);
    EXPECT_NEAR(static_cast<double>(stack.selection().size()) / found.points.size(), 1, 0.01);
}

TEST(Object, RefusesClicksOnTheGroundOrOutOfPlayAndCanBeCancelled) {
    const Scene scene(2, carOnRoad);
    EXPECT_THAT(scene.run(clickOn(toJson(scene.pointOf(road, 0, {0, 2, 0})))),
                HasSubstr("the click is on the ground"));
    EXPECT_THAT(scene.run(clickOn(toJson({2, 0}))), HasSubstr("there is no scan 2"));
    EXPECT_THAT(scene.run(clickOn(toJson({0, 9'999'999}))), HasSubstr("scan 0 has no point 9999999"));
    EXPECT_THAT(scene.run(clickOn("")), HasSubstr("`clicks`"));
    EXPECT_THAT(scene.run(R"({"op":"window","scans":[0,0]})"
                          "\n" +
                          clickOn(toJson(scene.pointOf(first, 1)))),
                HasSubstr("is not in play"));
    EXPECT_EQ(scene.project().history().total, 0);
    Progress progress;
    progress.cancel();
    EXPECT_THROW(
        findObject(scene.project(), {}, {{locate(scene.project(), scene.pointOf(first, 0))}}, progress),
        Cancelled);
}

TEST(SampleDrive, GroundAndNearbyObjectsAreFound) {
    const Scene scene(8);
    scene.run(labelGround);
    EXPECT_GT(scene.iou(40, [](Label label) { return std::set<Label>{40, 44, 48, 60, 72}.contains(label); }),
              0.97);
    std::map<Label, int> sizes;
    for (const Label label : scene.truth()[4]) sizes[label] += instanceOf(label) != 0;
    std::erase_if(sizes, [](const auto& entry) { return entry.second < 80; });
    ASSERT_GE(sizes.size(), 4);
    for (const auto& [label, size] : sizes) {
        scene.run(clickOn(toJson(scene.pointOf(label, 4))));
        EXPECT_GT(scene.iou(marked, label), 0.85) << classOf(label) << " #" << instanceOf(label);
        scene.run(R"({"op":"undo"})");
    }
}

TEST(Surface, StopsAtEdgesUntilTheToleranceIsWider) {
    const Scene scene(1, [](Random& random, int) {
        Records ground =
            groundOf(random, 8, [](double x, double y) { return 0.004 * x * x + (y > 3 ? 0.2 : 0); });
        for (Record& record : ground) record.label = record.position.y > 3 ? 48 : road;
        return joined({ground, block(random, {{-5, -6, 0.3}, {5, -5.99, 4}}, building, 0.1)});
    });
    const auto grow = [&](Label label, const char* more) {
        scene.run(fmt::format(R"({{"op":"surface","click":{},"mode":"overwrite","class":{}{}}})",
                              toJson(scene.pointOf(label, 0)), label, more));
    };
    grow(road, "");
    EXPECT_GT(scene.iou(road, road), 0.98);
    grow(building, "");
    EXPECT_GT(scene.iou(building, building), 0.95);
    grow(road, R"(,"tolerance":0.3)");
    EXPECT_EQ(scene.countOf(0, 48), 0);
}

TEST(Propagate, CarriesStillThingsByPlaceAndMovingOnesAlongTheirTracks) {
    const Scene scene(5, passingCar);
    scene.reveal(0);
    scene.run(R"({"op":"propagate","scans":[0],"mode":"no-overwrite"})");
    EXPECT_GT(scene.iou(40, road), 0.98);
    const Tally last = scene.project().counts()->ofScan(4);
    for (const Label car : {first, second})
        EXPECT_NEAR(static_cast<double>(last.pointsOf(car)) / std::ranges::count(scene.truth()[4], car), 1,
                    0.03);
    EXPECT_LT(scene.countOf(10, road), 100);
}

TEST(Propagate, DoesNotSpreadOverWhatWasLeftUnlabelled) {
    const Scene scene(2, carOnRoad);
    scene.reveal(0, [](const Record& record) { return record.label == first; });
    scene.run(R"({"op":"propagate","scans":[0],"mode":"no-overwrite"})");
    EXPECT_GT(scene.iou(10, first), 0.98);
}

TEST(Tidy, FillsSpecksButNotALargePatch) {
    const Scene scene(1, [](Random& random, int) { return groundOf(random, 8); });
    Random random(1);
    scene.reveal(0, [&](const Record& record) { return record.position.x < 0 && random.chance(0.97); });
    const auto before = static_cast<double>(scene.countOf(40, road));
    scene.run(R"({"op":"fill"})");
    EXPECT_NEAR(scene.countOf(40, road) / before, 1 / 0.97, 0.008);
}

TEST(Tidy, SplitsAClassIntoInstancesBesideThoseThatItHas) {
    const Scene scene(1, [](Random& random, int) {
        return joined({carOnRoad(random, 0), carAt(random, {0, 3, 0}, 10), carAt(random, {0, -3, 0}, 10)});
    });
    scene.reveal(0);
    scene.run(R"({"op":"instances","class":10})");
    const auto counts = scene.project().counts();
    EXPECT_EQ(counts->total().pointsOf(first), std::ranges::count(scene.truth()[0], first));
    for (const InstanceId instance : {2, 3})
        EXPECT_EQ(counts->total().pointsOf(makeLabel(10, instance)),
                  std::ranges::count(scene.truth()[0], 10) / 2);
}

}  // namespace
}  // namespace stipple::test
