#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/rays/mesh_file.h"
#include "core/rays/mesh_region.h"
#include "tests/support/clouds.h"
#include "tests/support/meshes.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

constexpr Vec3 survey{512'345.678, 5'412'345.321, 310.5};

/// Möller and Trumbore's test, which is sound away from edges.
Crossings testOfEveryTriangle(const Mesh& mesh, const Ray& ray, double maxDistance) {
    Crossings found;
    for (const auto& [a, b, c] : mesh.triangles) {
        const Vec3 first = mesh.vertices[b] - mesh.vertices[a], second = mesh.vertices[c] - mesh.vertices[a];
        const Vec3 offset = ray.origin - mesh.vertices[a];
        const double scale = 1 / first.dot(cross(ray.direction, second));
        const double u = offset.dot(cross(ray.direction, second)) * scale;
        const double v = ray.direction.dot(cross(offset, first)) * scale;
        const double distance = second.dot(cross(offset, first)) * scale;
        if (!(u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 && distance <= maxDistance)) continue;
        ++found.count;
        found.distance = std::min(found.distance, distance);
    }
    return found;
}

MeshRegion insideOf(const Mesh& mesh) {
    return {std::make_shared<const MeshTracer>(mesh), "zone"};
}

TEST(MeshRays, MatchATestOfEveryTriangle) {
    for (int seed = 0; seed < 12; ++seed) {
        Random random(seed);
        const Vec3 centre = seed % 2 == 0 ? Vec3() : survey;
        Mesh soup;
        for (std::uint32_t corner = 0; corner < 600; ++corner) {
            soup.vertices.push_back(corner % 3 == 0 ? centre + random.within(5)
                                                    : soup.vertices.back() + random.within(3));
            if (corner % 3 == 0) soup.triangles.push_back({corner, corner + 1, corner + 2});
        }
        const MeshTracer tracer(soup);
        for (int number = 0; number < 400; ++number) {
            const Vec3 origin = centre + random.within(number % 4 == 0 ? 3000 : 6);
            const Ray ray{origin, normalised(centre + random.within(5) - origin)};
            const double maxDistance = number % 2 == 0 ? infinity : random.between(0, 9);
            const Crossings expected = testOfEveryTriangle(soup, ray, maxDistance);
            const Crossings found = tracer.crossings(ray, maxDistance);
            ASSERT_EQ(found.count, expected.count) << seed << ", " << number;
            if (expected.count == 0) continue;
            ASSERT_NEAR(found.distance, expected.distance, 1e-7);
            ASSERT_EQ(tracer.nearest(ray).distance, found.distance);
        }
    }
}

TEST(MeshRays, CrossOnceThroughAnEdgeOrAVertex) {
    const MeshTracer cube(boxMesh({{-1, -1, -1}, {1, 1, 1}}));
    for (int way = 0; way < 27; ++way) {
        const auto [rest, x] = std::div(way, 3);
        const auto [z, y] = std::div(rest, 3);
        const Vec3 toward{x - 1.0, y - 1.0, z - 1.0};
        if (toward == Vec3()) continue;
        EXPECT_EQ(cube.crossings({{}, normalised(toward)}).count, 1) << way;
        EXPECT_EQ(cube.crossings({toward * -3, normalised(toward)}).count, 2) << way;
    }
}

TEST(MeshInside, IsThatOfAnalyticSolids) {
    for (const Vec3& centre : {Vec3(), survey}) {
        const MeshRegion torus = insideOf(torusMesh(centre, 3, 1, 64));
        const auto cube = [&](double half) {
            return boxMesh({centre - Vec3{half, half, half}, centre + Vec3{half, half, half}});
        };
        const MeshRegion nested = insideOf(joined(joined(cube(3.25), cube(2.25)), cube(1.25)));
        Random random(2);
        for (int number = 0; number < 20'000; ++number) {
            Vec3 p = random.within(4.2);
            // On a lattice, rays run through the cubes' diagonals and the torus's rings.
            for (int axis = 0; axis < 3 && number % 2 == 0; ++axis) p[axis] = std::round(p[axis] * 2) / 2;
            const double fromRing = std::hypot(std::hypot(p.x, p.y) - 3, p.z);
            if (std::abs(fromRing - 1) > 0.01) {
                ASSERT_EQ(torus.contains(centre + p), fromRing < 1) << number;
            }
            const double out = std::max({std::abs(p.x), std::abs(p.y), std::abs(p.z)});
            ASSERT_EQ(nested.contains(centre + p), out < 1.25 || (out > 2.25 && out < 3.25)) << number;
        }
    }
}

class MeshFiles : public testing::Test {
protected:
    Path write(const std::string& name, const std::string& content) {
        writeFile(folder / name, content);
        return folder / name;
    }
    std::string refusal(const std::string& name, const std::string& content) {
        return errorOf([&] { readMesh(write(name, content), Progress()); });
    }

    TempFolder folder;
};

TEST_F(MeshFiles, TheShapeLabelsWhatIsInsideAndInPlayInEachFormat) {
    Random random(4);
    const MemorySource source = randomDrive(random, survey, 3, 2500);
    const Mesh torus = torusMesh(survey, 12, 7, 12);
    AllLabels expected = labelsOf(source);
    for (const int scan : {0, 1}) {
        for (std::size_t index = 0; index < expected[scan].size(); ++index) {
            const Vec3& local = source.records(scan)[index].position;
            const Ray ray{source.info().scans[scan].pose * local, normalised({1, 2, 3})};
            if (isPoint(local, true) && testOfEveryTriangle(torus, ray, infinity).count % 2 == 1)
                expected[scan][index] = 99;
        }
    }
    ASSERT_GT(std::ranges::count(expected[0], 99), 100);
    const TestProject project(source, tinyBudgets);
    for (const std::string extension : {"obj", "stl", "ply"}) {
        const Path file = write("zone." + extension, meshText(torus, extension));
        applyScript(
            *project,
            R"({"op":"window","scans":[0,1]})"
            "\n" +
                json{{"op", "label"}, {"shape", {{"mesh", file}}}, {"mode", "overwrite"}, {"class", 99}}
                    .dump());
        EXPECT_TRUE(labelsOf(*project) == expected) << extension;
        applyScript(*project, R"({"op":"undo"})");
    }
}

TEST_F(MeshFiles, ConcaveFacesAndQuadsAreCutRight) {
    std::string prism;
    for (const int z : {0, 1}) {
        for (const char* corner : {"2 1", "1 1", "1 2", "0 2", "0 0", "2 0"})
            prism += fmt::format("v {} {}\r\n", corner, z);
    }
    prism += "f 1 2 3 4 5 6\r\nf 7 8 9 10 11 12\r\n";
    for (int side = 1; side <= 6; ++side)
        prism += fmt::format("f {} {} {} {}\r\n", side, side % 6 + 1, side % 6 + 7, side + 6);
    MemorySource source;
    source.addScan(clump({}, 1, 0));
    json line = json::parse(R"({"op":"intersect","origins":[[10.5,1.2,5],[11.2,1.2,5],[11.5,0.2,0.25]],
        "directions":[[0,0,-1],[0,0,-1],[0,0,1]],"transform":[[1,0,0,10],[0,1,0,0],[0,0,1,0],[0,0,0,1]]})");
    line["mesh"] = write("L.OBJ", prism);
    const TestProject project(source);
    const json reply = json::parse(applyScript(*project, line.dump()));
    EXPECT_EQ(reply["hits"], json::parse("[2,0,1]"));
    EXPECT_EQ(reply["nearest"], json::parse("[4,null,0.75]"));
    line["max_distance"] = 4.5;
    EXPECT_EQ(json::parse(applyScript(*project, line.dump()))["hits"], json::parse("[1,0,1]"));
}

TEST_F(MeshFiles, AnObjWithNormalsAndTexturesKeepsEveryDigit) {
    const Mesh mesh = readMesh(
        write("a.obj",
              "mtllib a.mtl\no part\nv 5000000.001 0 0 1 1 1\nv 5000000.002 1 0\n\nv 5000000.003 0 1\n"
              "vt 0 0\nvt 1 1\nvn 1 0 0\nusemtl steel\ns off\nf 3/1/1 2/2/1 -3/1/1 # the top\n"),
        Progress());
    EXPECT_THAT(mesh.vertices, testing::ElementsAre(Vec3{5000000.001, 0, 0}, Vec3{5000000.002, 1, 0},
                                                    Vec3{5000000.003, 0, 1}));
}

TEST_F(MeshFiles, AnObjKeepsFacesWithAndWithoutNormals) {
    const Path file = write(
        "a.obj",
        "\xEF\xBB\xBFv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nvn 0 0 1\nusemtl\nf 1//1 2//1 3//1\nf 1 2 \\\n4\n");
    EXPECT_EQ(readMesh(file, Progress()).triangles.size(), 2);
    EXPECT_THAT(refusal("b.obj", "v 0 0 0\n\nf 1 x 2\n"), testing::ContainsRegex("at (line |L.)3$"));
}

TEST_F(MeshFiles, AnOpenOrDamagedMeshGetsAMessage) {
    Mesh open = boxMesh({{0, 0, 0}, {1, 1, 1}});
    open.triangles.resize(10);
    EXPECT_THAT(errorOf([&] { insideOf(readMesh(write("a.stl", meshText(open, "stl")), Progress())); }),
                HasSubstr("4 boundary edges"));
    EXPECT_THAT(refusal("b.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 9\n"), HasSubstr("b.obj: "));
    EXPECT_THAT(refusal("c.obj", "v 0 0 0\n"), HasSubstr("no faces"));
    const std::string ply = meshText(open, "ply");
    for (const int lost : {3, 8, 40})
        EXPECT_THAT(refusal("d.ply", ply.substr(0, ply.size() - lost)),
                    HasSubstr("face element is not whole"));
    EXPECT_THAT(refusal("e.step", ""), HasSubstr(".obj, .stl or .ply"));
    EXPECT_THAT(refusal("f.stl", std::string(83, '\0') + "\x7f"), HasSubstr("f.stl: "));
    EXPECT_THAT(errorOf([&] { readMesh(folder / "g.obj", Progress()); }), HasSubstr("No such file"));
}

TEST(MeshPlacement, TurnsAndScalesAboutTheMiddle) {
    const Mesh mesh = boxMesh({{10, 0, 0}, {14, 2, 2}});
    const Box placed = MeshTracer(mesh, Placement{{0, 0, 5}, {0, 0, 90}, 2}.poseFor(mesh)).bounds();
    EXPECT_LT((placed.min - Vec3{10, -3, 4}).norm() + (placed.max - Vec3{14, 5, 8}).norm(), 1e-12);
}

}  // namespace
}  // namespace stipple::test
