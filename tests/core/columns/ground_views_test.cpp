#include <gmock/gmock.h>

#include "core/columns/columns.h"
#include "core/commands/command.h"
#include "core/select/point_query.h"
#include "tests/support/clouds.h"

namespace stipple::test {
namespace {

/// In metres: a dark, even road up to x = 0, a kerb of 12 cm, and a bright, rough verge, with a roof above.
std::vector<Record> street(double slope) {
    Random random(2);
    std::vector<Record> records;
    for (int point = 0; point < 100'000; ++point) {
        const double x = random.between(-8, 8), y = random.between(-8, 8);
        const double z = slope * y + (x > 0 ? 0.12 + random.between(-0.03, 0.03) : 0);
        records.push_back(
            {{x, y, z}, 40, 0, static_cast<float>((x > 0 ? 0.7 : 0.3) + random.between(-0.2, 0.2))});
    }
    return joined({records, sheet({-6, 5, 4}, {-5, 6, 4}, 50)});
}

TestProject projectOf(std::vector<Record> records, const WorldFrame& frame = {},
                      const Budgets& budgets = {}) {
    MemorySource source;
    source.info().sequence = false;
    source.info().frame = frame;
    source.addScan(std::move(records));
    return TestProject(source, budgets);
}

/// Of the values of the points in a box. NaN if one has none.
Interval extremes(const Project& project, const char* name, const Box& box) {
    const auto column = project.derived<Columns>().derived(name);
    const auto forest = project.forest();
    const PointQuery query = queryInPlay(project, {.clip = box});
    std::vector<double> all;
    for (const NodeId id : query.nodes) {
        NodeAccess node(project, *forest, id, true);
        for (const std::uint32_t slot : query.slotsIn(node)) all.push_back((*column->of(node))[slot]);
    }
    if (all.empty() || std::ranges::any_of(all, [](double value) { return std::isnan(value); }))
        return {std::nan(""), std::nan("")};
    return {std::ranges::min(all), std::ranges::max(all)};
}

Box strip(double from, double to) {
    return {{from, -3, -1}, {to, 3, 1}};
}

auto within(double low, double high) {
    return testing::FieldsAre(testing::Ge(low), testing::Le(high));
}

TEST(GroundViews, ShowAKerbAndAVergeOnASlopeAcrossTilesAndSegments) {
    // The origin is a corner of four images, and the budget cuts the street into chunks.
    const TestProject project = projectOf(street(0.05), {}, {.segmentPoints = 30'000});
    ASSERT_GT(project->forest()->segments.size(), 2);
    EXPECT_THAT(extremes(*project, column::smoothIntensity, strip(-4, -0.5)), within(0.24, 0.36));
    EXPECT_THAT(extremes(*project, column::smoothIntensity, strip(0.5, 4)), within(0.64, 0.76));
    // Half a metre from a step, a bell of 1.2 m has a third of its weight on the other side: 4 cm.
    EXPECT_THAT(extremes(*project, column::relief, strip(-0.55, -0.45)), within(-0.048, -0.034));
    EXPECT_THAT(extremes(*project, column::relief, strip(0.45, 0.55)), within(0.028, 0.054));
    EXPECT_THAT(extremes(*project, column::relief, strip(-5, -4)), within(-0.004, 0.004));
    // Even noise of 3 cm either way has a spread of 1.73 cm.
    EXPECT_THAT(extremes(*project, column::roughness, strip(1, 4)), within(0.013, 0.022));
    EXPECT_THAT(extremes(*project, column::roughness, strip(-4, -1)), within(0, 0.003));
    EXPECT_TRUE(std::isnan(extremes(*project, column::relief, {{-7, 4, 3}, {-4, 7, 5}}).low)) << "the roof";
}

TEST(GroundViews, HillshadeFollowsTheClassNamedGround) {
    std::vector<Record> records = sheet({-4, -4, 0}, {4, 4, 0}, 0);
    // A ramp at 45 degrees that faces west, far above what would be fitted.
    for (const Record& flat : sheet({-2, -2, 0}, {2, 2, 0}, 0))
        records.push_back({{flat.position.x, flat.position.y, 9 + flat.position.x}, 2});
    MemorySource source;
    source.info().schema.classes.push_back({.id = 2, .name = "Ground"});
    source.addScan(records);
    const TestProject project(source);
    const double light = (0.5 + std::sqrt(0.5)) * std::sqrt(0.5);
    EXPECT_THAT(extremes(*project, column::hillshade, {{-1, -1, 5}, {1, 1, 15}}),
                within(light - 0.01, light + 0.01));
    EXPECT_TRUE(std::isnan(extremes(*project, column::hillshade, strip(-1, 1)).low));
}

TEST(Terrain, FindsTheSameGroundInAnyUnitsAndWithAnyAxisUp) {
    const std::vector<Record> inMetres = street(0.05);
    const auto groundOf = [](const Project& project) {
        Progress progress;
        return static_cast<double>(
            select(project, queryInPlay(project, {.onlyGround = true}), progress).size());
    };
    const double expected = groundOf(*projectOf(inMetres));
    EXPECT_GT(expected, 99'000);
    EXPECT_LE(expected, 100'000);
    for (const WorldFrame& frame : {WorldFrame{0.3048, 0.3048}, {1, 0.3048}, {0.001, 0.001, {0, -1, 0}}}) {
        std::vector<Record> records = inMetres;
        for (Record& record : records) {
            const Vec3 flat = record.position * (1 / frame.metresPerUnit);
            const double height = record.position.z / frame.metresPerHeightUnit;
            record.position = frame.up.z != 0 ? Vec3{flat.x, flat.y, height} : Vec3{flat.x, -height, flat.y};
        }
        const TestProject project = projectOf(records, frame);
        EXPECT_NEAR(groundOf(*project), expected, 200) << frame.metresPerUnit;
        const Box everywhere = project->forest()->bounds();
        EXPECT_NEAR(extremes(*project, column::aboveGround, everywhere).high * frame.metresPerHeightUnit,
                    3.75, 0.1);
    }
}

TEST(Terrain, FollowsAChangeOfUnitsEvenInWhatItKeptOnDisk) {
    std::vector<Record> records = street(0);
    for (Record& record : records)
        record.position = {record.position.x, -record.position.z, record.position.y};
    TestProject project = projectOf(records);
    const Box roof{{-7, -5, 4}, {-4, -3, 7}};
    extremes(*project, column::aboveGround, roof);
    Progress progress;
    Editor editor(*project);
    run(editor, {}, command::SetFrame{{.up = {0, -1, 0}}}, progress);
    EXPECT_THAT(extremes(*project, column::aboveGround, roof), within(3.95, 4.05));
    project.reopen();
    EXPECT_THAT(extremes(*project, column::aboveGround, roof), within(3.95, 4.05));
}

}  // namespace
}  // namespace stipple::test
