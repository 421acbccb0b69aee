#include <gmock/gmock.h>

#include <numbers>

#include "core/boxes/box_points.h"
#include "core/review/box_checks.h"
#include "core/view/box_handles.h"
#include "tests/core/boxes/street.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using street::boxFrom;
using street::objectsOf;

double volumeOf(const Cuboid& box) {
    return box.size.x * box.size.y * box.size.z;
}

double overlapOf(const Cuboid& one, const Cuboid& other) {
    const double shared = sharedVolume(one, other);
    return shared / (volumeOf(one) + volumeOf(other) - shared);
}

Cuboid randomBox(Random& random) {
    return Cuboid::of(random.within(1), Vec3{3, 3, 3} + random.within(2), {random.between(-3, 3)});
}

TEST(Cuboids, ShareTheVolumeThatSamplingFinds) {
    Random random(1);
    for (int round = 0; round < 20; ++round) {
        const Cuboid one = randomBox(random), other = randomBox(random);
        const Pose toOther = inverseOf(other.pose) * one.pose;
        int inside = 0;
        for (int sample = 0; sample < 20'000; ++sample) {
            const Vec3 share = random.within(0.5);
            inside += other.inside().contains(
                toOther * Vec3{share.x * one.size.x, share.y * one.size.y, share.z * one.size.z});
        }
        EXPECT_NEAR(sharedVolume(one, other) / volumeOf(one), inside / 20'000.0, 0.015);
    }
}

TEST(BoxHandles, FollowTheCursorAndLeaveTheOtherFacesAlone) {
    Random random(2);
    for (int round = 0; round < 50; ++round) {
        const Cuboid box = randomBox(random);
        const Projection projection = projectionOf(
            {.eye = Vec3{0, 0, 20} + random.within(12), .up = {0, 1, 0}, .width = 900, .height = 700});
        for (const BoxGrip& handle : handlesOf(box, projection)) {
            if (handle.kind == BoxGrip::Kind::Turn) {
                const Cuboid turned =
                    dragged(box, handle, projection, projection.pixelOf(box.pose * Vec3{0, 2, 0}));
                EXPECT_NEAR((axisOf(turned.pose, 0) - axisOf(box.pose, 1)).norm(), 0, 1e-6);
                continue;
            }
            Vec3 wanted;
            wanted[handle.face.axis] = (box.size[handle.face.axis] / 2 + 0.4) * (handle.face.high ? 1 : -1);
            const Cuboid grownBox = dragged(box, handle, projection, projection.pixelOf(box.pose * wanted));
            const int far = handle.face.high ? 0 : 7;
            EXPECT_NEAR(grownBox.size[handle.face.axis], box.size[handle.face.axis] + 0.4, 1e-6);
            EXPECT_NEAR((grownBox.corner(far) - box.corner(far)).norm(), 0, 1e-6);
        }
        const auto body = gripAt(box, projection, projection.pixelOf(box.centre()), 0);
        const Vec3 goal = box.centre() + Vec3{1, -2, 0};
        EXPECT_NEAR((dragged(box, body.value(), projection, projection.pixelOf(goal)).centre() - goal).norm(),
                    0, 1e-6);
        EXPECT_FALSE(gripAt(box, projection, projection.pixelOf(box.centre() + Vec3{0, 9, 0}), 0));
    }
}

class Fitting : public testing::Test {
protected:
    json run(const std::string& script) {
        applyScript(*project, script);
        return objectsOf(*project);
    }
    std::vector<Finding::Kind> findings() {
        std::vector<Finding::Kind> kinds;
        for (const Finding& finding : checkBoxesAndAttributes(*project, progress))
            kinds.push_back(finding.kind);
        return kinds;
    }

    const std::string fit = R"({"op":"fit-boxes"})";
    MemorySource source = street::make();
    TestProject project{source};
    Progress progress;
};

TEST_F(Fitting, ParkedCarsStandStillAndMovingOnesFaceTheirWay) {
    const json objects = run(fit);
    for (std::uint32_t scan = 0; scan < street::scans; ++scan) {
        const Cuboid still = boxFrom(objects[0]["boxes"].at(scan)),
                     moving = boxFrom(objects[1]["boxes"].at(scan));
        EXPECT_GT(overlapOf(still, street::carAt(street::parked, scan)), 0.85);
        EXPECT_GT(overlapOf(moving, street::carAt(street::moving, scan)), 0.85);
        EXPECT_EQ(still, boxFrom(objects[0]["boxes"][0]));
        EXPECT_EQ(objects[1]["boxes"][scan]["size"], objects[1]["boxes"][0]["size"]);
        EXPECT_LT(axisOf(moving.pose, 0).x, -0.99);
    }
    EXPECT_THAT(findings(), testing::IsEmpty());
    EXPECT_EQ(run(R"({"op":"undo"})")[0]["boxes"].size(), 0);
    EXPECT_EQ(run(R"({"op":"redo"})"), objects);
    project.reopen();
    EXPECT_EQ(objectsOf(*project), objects);
}

TEST_F(Fitting, WithNoPosesABoxIsInItsScansFrame) {
    const TestProject unposed(street::make(false));
    applyScript(*unposed, fit);
    const json objects = objectsOf(*unposed);
    for (std::uint32_t scan = 0; scan < street::scans; ++scan) {
        const Pose toScan = inverseOf(source.info().scans[scan].pose);
        EXPECT_GT(
            overlapOf(boxFrom(objects[0]["boxes"].at(scan)), toScan * street::carAt(street::parked, scan)),
            0.85);
    }
}

TEST_F(Fitting, OnlyTheScansInPlayGetBoxes) {
    EXPECT_EQ(run(R"({"op":"window","scans":[2,4]})"
                  "\n" +
                  fit)[1]["boxes"]
                  .size(),
              3);
}

TEST_F(Fitting, SetBoxesStayAndThoseBetweenAreInterpolated) {
    run(R"({"op":"box","class":10,"instance":2,"scan":1,"centre":[0,0,1],"size":[4,2,2],"yaw":3}
           {"op":"box","class":10,"instance":2,"scan":5,"centre":[8,0,1],"size":[4,2,2],"yaw":-3})");
    const json boxes = run(fit)[1]["boxes"];
    ASSERT_EQ(boxes.size(), street::scans);
    EXPECT_EQ(boxes[1]["origin"], "set");
    EXPECT_NEAR(boxes[3]["centre"][0], 4, 1e-6);
    EXPECT_NEAR(std::abs(boxes[3]["yaw"].get<double>()), std::numbers::pi, 1e-6);
    EXPECT_EQ(boxes[7]["origin"], "fitted");
    EXPECT_THAT(findings(), testing::IsSupersetOf({Finding::Kind::OutsideBox, Finding::Kind::BoxJumps}));
}

TEST_F(Fitting, FittedBoxesFollowTheLabels) {
    run(fit);
    const json after =
        run(R"({"op":"camera","eye":[0,0,99],"target":[0,0,0],"up":[0,1,0],"size":[99,99],"height":99}
                              {"op":"window","scans":[0,2]}
                              {"op":"label","shape":{"rectangle":[0,0,99,99]},"mode":"delete"})");
    EXPECT_EQ(after[1]["boxes"].size(), street::scans - 3);
    EXPECT_EQ(run(R"({"op":"undo"})")[1]["boxes"].size(), street::scans);
}

TEST_F(Fitting, ABoxLabelsWhatIsInsideItButNotTheGround) {
    const json made =
        run(R"({"op":"box","class":18,"scan":3,"centre":[9,7,0.7],"size":[6,3,2],"yaw":0.3})").at(2);
    EXPECT_EQ(made["instance"], 1);
    run(fit);
    EXPECT_THAT(findings(), testing::Contains(Finding::Kind::BoxesOverlap));
    run(fmt::format(R"({{"op":"label-boxes","object":{},"mode":"overwrite"}})", made["id"].dump()));
    AllLabels expected = labelsOf(source);
    std::ranges::replace(expected[3], street::parked, makeLabel(18, 1));
    EXPECT_TRUE(labelsOf(*project) == expected);
}

TEST_F(Fitting, ABoxDrawnFromTailToNoseStandsOnTheGround) {
    const Cuboid car = street::carAt(street::moving, 4);
    const DrawnBox drawn =
        boxAlong(*project, {}, 4, "car", car.pose * Vec3{-2.2, 0, 0}, car.pose * Vec3{2.2, 0, 0});
    EXPECT_EQ(drawn.scan, 4);
    EXPECT_GT(overlapOf(drawn.box, car), 0.95);
    EXPECT_EQ(
        std::ranges::count(pointsRound(*project, car, 4, 0, progress), street::moving, &NearPoint::label),
        400);
}

}  // namespace
}  // namespace stipple::test
