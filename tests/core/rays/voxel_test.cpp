#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include <bit>
#include <cstring>
#include <set>

#include "core/project/importer.h"
#include "core/rays/array_files.h"
#include "core/rays/completion.h"
#include "core/rays/ray_batch.h"
#include "core/rays/voxelise.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

RayBounds slabTestOfEveryVoxel(const VoxelGrid& grid, const Ray& ray) {
    RayBounds all;
    for (const Voxel& voxel : grid.voxels()) {
        const Box box = grid.boxOf(voxel);
        double entry = 0;
        double exit = infinity;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = box.min[axis] - ray.origin[axis], high = box.max[axis] - ray.origin[axis];
            if (ray.direction[axis] == 0) {
                if (low > 0 || high < 0) exit = -1;
                continue;
            }
            entry = std::max(entry, std::min(low / ray.direction[axis], high / ray.direction[axis]));
            exit = std::min(exit, std::max(low / ray.direction[axis], high / ray.direction[axis]));
        }
        if (entry < exit) all = {std::min(all.near, entry), std::max(all.far, exit)};
    }
    return all;
}

TEST(VoxelRays, MatchASlabTestOfEveryVoxel) {
    for (int seed = 0; seed < 30; ++seed) {
        Random random(seed);
        std::set<VoxelCell> cells;
        for (std::size_t count = 1 + random.below(600); cells.size() < count;) {
            const Vec3 place = random.within(9);
            cells.insert({static_cast<int>(place.x), static_cast<int>(place.y), static_cast<int>(place.z)});
        }
        std::vector<Voxel> voxels(cells.size());
        std::ranges::transform(cells, voxels.begin(), [](const VoxelCell& cell) { return Voxel{cell}; });
        const VoxelGrid grid(0.25, seed % 2 == 0 ? Vec3() : Vec3{2e6, -2e7, 400}, voxels);

        std::vector<Ray> rays;
        for (int ray = 0; ray < 300; ++ray) {
            Vec3 origin = random.within(3);
            Vec3 direction = random.within(1);
            // Along axes and planes, and on faces and edges.
            for (int axis = 0; axis < 3 && ray % 2 == 0; ++axis) {
                if (axis == ray % 3 || random.chance(0.4)) continue;
                direction[axis] = 0;
                if (random.chance(0.7)) origin[axis] = std::round(origin[axis] * 4) / 4;
            }
            rays.push_back({grid.origin() + origin, normalised(direction)});
        }
        const Camera camera{.eye = grid.origin() + random.within(5),
                            .target = grid.origin(),
                            .width = 60,
                            .height = 9,
                            .orthographic = seed % 3 == 0,
                            .fieldOfView = 8};
        const CameraRays sight(std::span(&camera, 1), {});
        for (std::size_t ray = 0; ray < sight.size(); ++ray) rays.push_back(sight(ray));

        Progress progress;
        const auto found =
            castRays(grid, {rays.size(), [&](std::size_t ray) { return rays[ray]; }}, progress);
        for (std::size_t ray = 0; ray < rays.size(); ++ray) {
            const RayBounds expected = slabTestOfEveryVoxel(grid, rays[ray]);
            ASSERT_EQ(found[ray].hit(), expected.hit()) << seed << ", " << ray;
            if (!expected.hit()) continue;
            ASSERT_NEAR(found[ray].near, expected.near, 1e-6) << seed << ", " << ray;
            ASSERT_NEAR(found[ray].far, expected.far, 1e-6) << seed << ", " << ray;
        }
    }
}

TEST(Voxelise, FindsTheCubesOfThePointsInPlay) {
    Random random(5);
    const MemorySource source = randomDrive(random, {4e5, 5e6, 80}, 4, 1500);
    const TestProject project(source, tinyBudgets);
    constexpr double size = 0.7;
    const auto cubeOf = [](const Vec3& p) {
        return std::array{std::floor(p.x / size), std::floor(p.y / size), std::floor(p.z / size)};
    };
    std::set<std::array<double, 3>> expected, found;
    for (const int scan : {1, 2}) {
        for (const Record& record : source.records(scan)) {
            if (isPoint(record.position, true) && classOf(record.label) != 40)
                expected.insert(cubeOf(source.info().scans[scan].pose * record.position));
        }
    }
    Play play{.window = {1, 2}};
    play.states.set({40}, PointState::Discard);
    Progress progress;
    const VoxelGrid grid = voxelise(*project, play, {.size = size}, progress);
    for (const Voxel& voxel : grid.voxels()) found.insert(cubeOf(grid.boxOf(voxel).centre()));
    EXPECT_EQ(grid.voxels().size(), expected.size());
    EXPECT_TRUE(found == expected);
}

TEST(Voxelise, TakesTheMeanColourAndTheMajorityLabel) {
    MemorySource source;
    source.info().hasColour = true;
    source.addScan({{{-0.1, 0.1, 0.1}, 10, 0, 0, 0x000030},
                    {{-0.2, 0.2, 0.2}, 50, 1, 0, 0x300060},
                    {{-0.3, 0.3, 0.3}, 50, 2, 0, 0x600000}});
    Progress progress;
    const VoxelGrid grid = voxelise(*TestProject(source), {}, {.size = 1}, progress);
    ASSERT_EQ(grid.voxels().size(), 1);
    EXPECT_EQ(grid.boxOf(grid.voxels()[0]), (Box{{-1, 0, 0}, {0, 1, 1}}));
    EXPECT_EQ(grid.voxels()[0].label, 50);
    EXPECT_EQ(grid.voxels()[0].colour, 0x300030);
}

class TwoVoxels : public testing::Test {
protected:
    static MemorySource pair() {
        MemorySource source;
        source.addScan(joined({clump({2.5, 0.5, 0.5}, 3, 10), clump({6.5, 0.5, 0.5}, 3, 40)}));
        return source;
    }
    json cast(const std::string& fields, const std::string& before = "") {
        const std::string replies =
            applyScript(*project, before + R"({"op":"rays","voxel":1,)" + fields + "}");
        return json::parse(replies.substr(replies.rfind('{')));
    }

    TestProject project{pair()};
};

TEST_F(TwoVoxels, TheOperationGivesNearAndFarOrNull) {
    const std::string rays = R"("origins":[[0,0.5,0.5],[2.5,0.5,0.5],[8,0.5,0.5],[0,1,0.5],[4,0.5,0.5]],)"
                             R"("directions":[[1,0,0],[1,0,0],[1,0,0],[1,0,0],[-1,0,0]])";
    EXPECT_EQ(cast(rays)["near"], json::parse("[2,0,null,2,1]"));
    EXPECT_EQ(cast(rays)["far"], json::parse("[7,4.5,null,7,2]"));
    EXPECT_EQ(cast(rays, R"({"op":"state","class":10,"state":"discard"})"
                         "\n")["near"],
              json::parse("[6,3.5,null,6,null]"));
    const json filled = cast(rays + R"(,"fill_misses":true)");
    EXPECT_EQ(filled["near"][2], -0.1);
    EXPECT_EQ(filled["far"][2], 7.1);
    EXPECT_EQ(filled["hit"][2], false);
}

TEST_F(TwoVoxels, TheOperationNamesWhatIsWrong) {
    const std::string origin = R"("origins":[[9,9,9]],"directions":)";
    EXPECT_THAT(errorOf([&] { cast(origin + R"([[1,0,0]],"fill_misses":true)"); }),
                HasSubstr("every ray misses"));
    EXPECT_THAT(errorOf([&] { cast(origin + "[[0,0,0]]"); }), HasSubstr("unit length"));
    EXPECT_THAT(errorOf([&] { cast(origin + "[[1,0]]"); }), HasSubstr("directions[0]"));
    EXPECT_THAT(errorOf([&] { cast(origin + "[]"); }), HasSubstr("1 `origins` but 0"));
}

TEST(CameraRays, GoThroughPixelCentresAndRepeatForASeed) {
    const Camera camera{.eye = {1, 2, 3},
                        .target = {9, 1, 2},
                        .up = {0, 0, 1},
                        .width = 41,
                        .height = 20,
                        .optics = {{3, -2}, 1.1, 0.01}};
    const std::array cameras{camera, camera};
    const CameraRays grid(cameras, {.amount = 4});
    ASSERT_EQ(grid.size(), 2 * 10 * 5);
    const Pixel pixel = projectionOf(camera).pixelOf(grid(11).at(7));
    EXPECT_NEAR(pixel.x, 6, 1e-9);
    EXPECT_NEAR(pixel.y, 6, 1e-9);

    const auto seventh = [&](std::uint64_t seed) {
        return CameraRays(cameras, {RaySampling::Kind::Random, 9, seed})(7).direction;
    };
    EXPECT_EQ(seventh(1), seventh(1));
    EXPECT_NE(seventh(1), seventh(2));
    const CameraRays batch(cameras, {RaySampling::Kind::Batch, 1000});
    std::size_t fromSecond = 0;
    for (std::size_t ray = 0; ray < batch.size(); ++ray) fromSecond += batch.source(ray).camera;
    EXPECT_NEAR(fromSecond, 500, 60);
    EXPECT_THAT(errorOf([&] { CameraRays(cameras, {RaySampling::Kind::Random, mostRays}); }),
                HasSubstr("limit"));

    const TempFolder folder;
    writeRays(grid, std::vector<RayBounds>(grid.size(), {1.5, 2}), false, folder.path());
    const std::string near = readFile(folder / "near.npy");
    ASSERT_EQ(near.size(), 128 + 8 * grid.size());
    EXPECT_THAT(near, HasSubstr("{'descr': '<f8', 'fortran_order': False, 'shape': (100,), }"));
    EXPECT_EQ(near.substr(127, 9), std::string("\n\0\0\0\0\0\0\xf8\x3f", 9));
}

TEST(Completion, GathersLaterScansAndMarksWhatAWallHides) {
    const auto place = [](const Vec3& point) {
        const Vec3 cell = (point - Vec3{0, -25.6, -2}) * 5;
        return (static_cast<int>(cell.x) * 256 + static_cast<int>(cell.y)) * 32 + static_cast<int>(cell.z);
    };
    std::vector<Record> wall;
    for (const Record& record : sheet({-0.99, -0.99, 0}, {0.99, 0.99, 0}, 50))
        wall.push_back({{10.1, record.position.x, record.position.y}, 50});
    MemorySource source;
    source.addScan(wall);
    source.addScan(clump({0.1, -9.9, 0.1}, 5, 10, 0.05), {{1, 0, 0, 12, 0, 1, 0, 10, 0, 0, 1, 0}});
    const CompletionGrids grids = completeScan(*TestProject(source), 0, 5, Progress());

    const int onWall = place({10.1, 0.1, 0.1}), car = place({12.1, 0.1, 0.1});
    EXPECT_EQ(std::ranges::count(grids.occupied, 1), 100);
    EXPECT_EQ(grids.classes[onWall], 50);
    EXPECT_EQ(grids.classes[car], 10);
    EXPECT_EQ(grids.occupied[car], 0);
    const int before = place({5.1, 0.1, 0.1}), behind = place({15.1, 0.1, 0.1}),
              behindBoth = place({12.1, -0.3, 0.1});
    EXPECT_EQ(grids.occluded[before] + grids.invalid[before] + grids.invalid[behind] + grids.invalid[car], 0);
    EXPECT_EQ(grids.occluded[behind] + grids.occluded[behindBoth] + grids.invalid[behindBoth], 3);
}

TEST(Completion, MatchesThePublishedGrids) {
    const auto sequence = realData("semantickitti/sequences/04");
    if (!sequence) GTEST_SKIP();
    const TempFolder folder;
    Progress progress;
    Importer importer(*sequence, folder / "project", {}, progress);
    importer.run(progress);
    exportCompletion(*importer.project(), folder / "out", {.scans = {0, 0}}, progress);
    for (const std::string name : {"voxels/000000.bin", "voxels/000000.occluded", "voxels/000000.invalid"}) {
        const std::string ours = readFile(folder / "out" / name);
        // These files are from before the data set's correction of August 2020, and lie one voxel too high.
        std::string theirs = readFile(*sequence / name);
        for (std::size_t byte = 0; byte < theirs.size(); ++byte)
            theirs[byte] = static_cast<char>(theirs[byte] << 1 | (theirs[byte + 1] >> 7 & 1));
        ASSERT_EQ(ours.size(), theirs.size());
        double both = 0, either = 0;
        for (std::size_t byte = 0; byte < ours.size(); ++byte) {
            both += std::popcount<std::uint8_t>(ours[byte] & theirs[byte]);
            either += std::popcount<std::uint8_t>(ours[byte] | theirs[byte]);
        }
        fmt::print("{}: IoU {:.4f}, agreement {:.4f}\n", name, both / either,
                   1 - (either - both) / (8.0 * ours.size()));
        if (name.ends_with(".bin")) {
            EXPECT_GE(both / either, 0.92);
        }
    }
}

}  // namespace
}  // namespace stipple::test
