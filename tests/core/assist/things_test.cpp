#include <gmock/gmock.h>

#include <numbers>

#include "core/assist/thing_kinds.h"
#include "core/spatial/scan_lines.h"
#include "tests/core/assist/scene.h"

namespace stipple::test {
namespace {

constexpr Label thing = makeLabel(99, 1);
constexpr Label other = makeLabel(99, 2);
constexpr Label pavement = 48;

/// The IoU of one click on the thing, which is undone afterwards.
double clicked(const Scene& scene, ClassId classId, const Vec3& near, const char* more = "") {
    scene.run(fmt::format(R"({{"op":"object","clicks":[{}],"mode":"overwrite","class":{}{}}})",
                          toJson(scene.pointOf(thing, 0, near)), classId, more));
    const double iou = scene.iou(classId, thing);
    scene.run(R"({"op":"undo"})");
    return iou;
}

TEST(ThingKinds, AreReadFromTheWordsOfAClassName) {
    using Form = ThingKind::Form;
    EXPECT_EQ(ThingKind::named("moving-car").form, Form::Vehicle);
    EXPECT_EQ(ThingKind::named("CARS").form, Form::Vehicle);
    EXPECT_EQ(ThingKind::named("vehicle.bicycle").form, Form::Compact);
    EXPECT_EQ(ThingKind::named("high vegetation").form, Form::Tree);
    for (const char* name : {"carton", "static_object.bicycle_rack", "Bäume", ""})
        EXPECT_EQ(ThingKind::named(name).form, Form::Unknown) << name;
}

TEST(ObjectByClass, AMotorcycleLeavesTheBushBesideIt) {
    const Scene scene(1, [](Random& random, int) {
        return joined({groundOf(random, 10), block(random, {{-1, -0.2, 0.3}, {1, 0.2, 1.2}}, thing, 0.04),
                       block(random, {{-1, 0.65, 0.3}, {1, 1.8, 1.6}}, other)});
    });
    EXPECT_GT(clicked(scene, 15, {0, 0, 1.2}), 0.97);
}

TEST(ObjectByClass, AVehicleIsCutFromTheHedgeThatTouchesIt) {
    const Scene scene(1, [](Random& random, int) {
        return joined({groundOf(random, 12), block(random, {{-2, -0.9, 0.3}, {2, 0.9, 1.5}}, thing, 0.04),
                       block(random, {{0, 0.9, 1}, {0.02, 2, 1.02}}, other, 0.04),
                       block(random, {{-10, 2, 0.3}, {10, 3, 1.8}}, other, 0.04)});
    });
    EXPECT_GT(clicked(scene, 20, {0, -0.9, 1}), 0.85);
}

TEST(ObjectSizes, TheLargerCandidateCrossesAWiderGap) {
    const Scene scene(1, [](Random& random, int) {
        return joined({groundOf(random, 10), block(random, {{0, 0, 0.3}, {3, 3, 2}}, thing),
                       block(random, {{3.4, 0, 0.3}, {6, 3, 2}}, thing)});
    });
    EXPECT_LT(clicked(scene, 99, {}), 0.6);
    EXPECT_GT(clicked(scene, 99, {}, R"(,"size":4)"), 0.97);
}

TEST(ObjectAtScale, IsABoxOnATableInACamerasFrame) {
    const auto seen = [](Random& random, int) {
        Records records = joined({groundOf(random, 15), block(random, {{-2, -2, 0}, {2, 2, 6}}, thing, 0.1),
                                  block(random, {{4, -2, 0}, {8, 2, 4}}, other, 0.1)});
        for (Record& record : records) {
            const Vec3 at = record.position * 0.025 + Vec3{0, 0.6, -0.6};
            record.position = Vec3{at.x, -at.y - at.z, at.y - at.z};
            record.position.y *= std::numbers::sqrt2 / 2;
            record.position.z *= std::numbers::sqrt2 / 2;
        }
        return records;
    };
    const Scene scene(1, seen, false);
    EXPECT_GT(clicked(scene, 99, {}), 0.9);
}

TEST(ObjectAtScale, IsAChairBesideATable) {
    const auto room = [](Random& random, int) {
        Records floor = groundOf(random, 15);
        for (Record& record : floor) record.position = record.position * 0.2;
        return joined({floor, block(random, {{0, 0, 0.05}, {0.45, 0.45, 0.9}}, thing, 0.02),
                       block(random, {{0.6, -0.5, 0.05}, {1.8, 1, 0.75}}, other, 0.02)});
    };
    EXPECT_GT(clicked(Scene(1, room, false), 99, {0, 0, 0.9}), 0.93);
}

TEST(ObjectAtScale, IsOneOfTheTreesWhoseCrownsTouchInASurvey) {
    const auto forest = [](Random& random, int) {
        Records records(12'000);
        for (Record& record : records) {
            const Vec3 at = random.within(30);
            const Vec3 trunk{6 * std::round(at.x / 6), 6 * std::round(at.y / 6), 0};
            const double top = 20 - 3 * std::hypot(at.x - trunk.x, at.y - trunk.y);
            record = {{at.x, at.y, top - random.between(0, 3)}, trunk == Vec3{} ? thing : other};
            if (random.chance(0.3)) record = {{at.x, at.y, 0}, road};
        }
        return records;
    };
    EXPECT_GT(clicked(Scene(1, forest, false), 99, {0, 0, 19}), 0.7);
}

TEST(Connected, TakesWhatItsGapReaches) {
    const Scene scene(1, [](Random& random, int) {
        return joined({block(random, {{0, 0, 0}, {1, 1, 1}}, thing, 0.03),
                       block(random, {{1.5, 0, 0}, {9, 1, 1}}, other)});
    });
    const auto connect = [&](double gap) {
        scene.run(fmt::format(R"({{"op":"connected","click":{},"gap":{},"mode":"overwrite","class":10}})",
                              toJson(scene.pointOf(thing, 0)), gap));
    };
    connect(0.3);
    EXPECT_EQ(scene.iou(10, thing), 1);
    connect(0.7);
    EXPECT_EQ(scene.countOf(0, other), 0);
}

/// Rings round a sensor over a road 8 m wide, whose kerbs of 5 cm are dropped for 1.5 m. Beams are up to 2 cm
/// out.
Records ringsOverARoad(Random& random, int) {
    Records records;
    for (int ring = 0; ring < 71; ++ring) {
        const double range = 2 * std::pow(1.03, ring);
        const double error = random.between(-0.02, 0.02);
        for (int firing = 0; firing < 1500; ++firing) {
            const double angle = 2 * std::numbers::pi * firing / 1500;
            const Vec3 at{range * std::cos(angle), range * std::sin(angle),
                          -1.7 + error + random.between(-0.002, 0.002)};
            const double beyond = std::abs(at.y) - 4;
            const double rise = std::abs(at.x - 8) < 0.75 ? std::clamp(0.02 * beyond, 0.0, 0.05)
                                : beyond > 0              ? 0.05
                                                          : 0;
            records.push_back({at + Vec3{0, 0, rise}, beyond > 0 ? pavement : road});
        }
    }
    return records;
}

TEST(ScanLines, ShowTheSameStepsWhetherRecordedByBeamOrByFiring) {
    constexpr std::uint32_t beams = 16;
    constexpr std::uint32_t firings = 400;
    const auto pointAt = [](std::uint32_t beam, std::uint32_t firing) {
        const double range = 5 + beam;
        return Vec3{range * std::cos(0.003 * firing), range * std::sin(0.003 * firing),
                    0.0002 * firing + (firing >= 200 ? 0.03 : 0)};
    };
    for (const bool byBeam : {true, false}) {
        std::vector<Vec3> positions;
        std::vector<std::uint32_t> records;
        for (std::uint32_t record = 0; record < beams * firings; ++record) {
            positions.push_back(byBeam ? pointAt(record / firings, record % firings)
                                       : pointAt(record % beams, record / beams));
            records.push_back(record);
        }
        const std::vector<LineTexture> textures = textureAlongLines(positions, records, {0, 0, 2}, 0.25);
        ASSERT_EQ(textures.size(), positions.size());
        const auto stepAt = [&](std::uint32_t firing) {
            return textures[byBeam ? 3 * firings + firing : firing * beams + 3].step;
        };
        EXPECT_NEAR(stepAt(199), 0.03, 0.002);
        EXPECT_NEAR(stepAt(100), 0, 0.001);
    }
}

TEST(Surface, OnARoadStopsAtAKerbLowerThanItsTolerance) {
    const Scene scene(1, ringsOverARoad);
    scene.run(fmt::format(R"({{"op":"surface","click":{},"mode":"overwrite","class":40}})",
                          toJson(scene.pointOf(road, 0, {4, 0, -1.7}))));
    EXPECT_GT(scene.iou(road, road), 0.85);
}

}  // namespace
}  // namespace stipple::test
