#include <gmock/gmock.h>

#include <sstream>

#include "core/assist/object.h"
#include "core/assist/tidy.h"
#include "core/project/importer.h"
#include "core/script/script.h"
#include "core/spatial/neighbours.h"
#include "tests/core/assist/scene.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr Label car = makeLabel(10, 1);
constexpr Vec3 noData{-3.4e38, -3.4e38, -3.4e38};

TEST(WhileImporting, AssistsWorkOnThePartOfAScanThatIsInOrSayWhyNot) {
    Random random(1);
    Records records = joined({groundOf(random, 8), carAt(random, {}, car)});
    for (std::size_t place = 0; place < records.size(); place += 40) records[place].label = 0;
    MemorySource source;
    source.addScan(records);
    source.addScan(records);
    const TempFolder folder;
    source.writeSequence(folder / "drive");
    Progress progress;
    Importer importer(folder / "drive", folder / "project", {}, progress,
                      {.segmentPoints = 6000, .leafPoints = 500});

    int looks = 0;
    importer.run(progress, [&] {
        Project& project = *importer.project();
        if (project.forest()->indexedScans > 0) return;
        Progress own;
        const Samples cars =
            gather(project, queryLabels(project, {}, [](Label label) { return label == car; }), own);
        const auto high =
            std::ranges::find_if(cars, [](const Sample& sample) { return sample.position.z > 0.5; });
        if (high == cars.end()) return;
        ++looks;
        const Hit click{{}, high->position, car, high->node, high->slot};
        EXPECT_GT(findObject(project, {}, {{click}}, own).points.size(), cars.size() / 2);
        EXPECT_FALSE(fillSpecks(project, {}, own).byLabel().empty());
        for (const char* line :
             {R"({"op":"propagate","scans":[0],"mode":"overwrite"})",
              R"({"op":"surface","click":{"scan":1,"index":0},"mode":"overwrite","class":40})"}) {
            std::istringstream in(line);
            std::ostringstream out;
            runScript(project, in, out, own);
            EXPECT_THAT(out.str(), HasSubstr("has not been imported in full yet"));
        }
    });
    EXPECT_GT(looks, 0);
}

TEST(StrayPoints, LeaveTheNeighboursOfTheOthersAsTheyAre) {
    Random random(2);
    std::vector<Vec3> points{noData, {1e30, -1e12, 1e9}};
    for (int point = 0; point < 500; ++point)
        points.push_back(Vec3{770'000, 6'277'000, 0} + random.within(5));
    const Neighbours neighbours(points);
    Neighbours::Found found;
    for (int point = 0; point < std::ssize(points); ++point) {
        neighbours.nearest(points[point], 2, found);
        ASSERT_EQ(found.places.at(0), point);
        if (point < 2) continue;
        const auto apart = [&](const Vec3& other) {
            return other == points[point] ? infinity : (other - points[point]).norm();
        };
        EXPECT_EQ(found.places.at(1), std::ranges::min_element(points, {}, apart) - points.begin());
    }
}

TEST(StrayPoints, ANoDataPointStopsNoAssist) {
    const Scene scene(2, [](Random& random, int) {
        return joined({groundOf(random, 5), {{noData, road}, {{1, 1, noData.z}, road}}});
    });
    Random random(3);
    scene.reveal(0, [&](const Record& record) { return record.position == noData || random.chance(0.9); });
    for (const char* line :
         {R"({"op":"fill"})", R"({"op":"propagate","scans":[0],"mode":"overwrite"})",
          R"({"op":"instances","class":40})", R"({"op":"ground","mode":"overwrite","class":48})"})
        EXPECT_THAT(scene.run(line), Not(HasSubstr(R"("error")"))) << line;
    EXPECT_GT(scene.iou(48, road), 0.99);
}

TEST(SparseGround, TakesRoomByItsPointsAndNotByItsArea) {
    Random random(4);
    std::vector<LocalPoint> points(12);
    for (LocalPoint& point : points)
        point = {static_cast<float>(random.between(0, 160)), static_cast<float>(random.between(0, 160)), 7};
    const GroundPatch patch(points, 100, 30);
    EXPECT_LT(patch.bytes(), 1000 * points.size());
    for (const LocalPoint& point : points) EXPECT_TRUE(patch.heightOf(point).ground);
}

}  // namespace
}  // namespace stipple::test
