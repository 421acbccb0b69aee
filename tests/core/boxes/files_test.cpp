#include <gmock/gmock.h>

#include "core/boxes/box_files.h"
#include "core/boxes/box_points.h"
#include "core/boxes/object_boxes.h"
#include "core/io/boxes/box_set.h"
#include "core/project/importer.h"
#include "tests/core/boxes/street.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class BoxFiles : public testing::TestWithParam<std::string> {};

TEST_P(BoxFiles, RoundTripToAMillimetre) {
    Random random(3);
    const TempFolder folder;
    BoxedScans scans{folder / "drive"};
    create_directories(scans.source);
    for (int scan = 0; scan < 3; ++scan)
        scans.scans.push_back(
            {.name = fmt::format("{:06}.bin", scan + 7),
             .pose = Cuboid::of(random.within(1e6), {}, {random.between(-3, 3), 0.1}).pose});
    const double tilt = GetParam().starts_with("kitti") ? 0 : 0.3;
    std::vector<BoxTrack> tracks(5, {.className = "Car"});
    for (BoxTrack& track : tracks) {
        track.id = random.below(1'000'000);
        for (std::uint32_t scan = 0; scan < 3; ++scan)
            track.boxes[scan] = Cuboid::of(
                random.within(80), Vec3{3, 3, 3} + random.within(2),
                {random.between(-3.14, 3.14), random.between(-tilt, tilt), random.between(-tilt, tilt)});
    }
    tracks[0].attributes["wet"][0] = 3.0;
    EXPECT_THAT(writeBoxes(tracks, scans, GetParam(), folder / "out"), testing::Contains(HasSubstr("wet")));

    const BoxSet read = readBoxes(folder / "out", scans);
    const bool hasTracks = GetParam() != "kitti-object";
    ASSERT_EQ(read.tracks.size(), hasTracks ? 5 : 15);
    for (std::uint32_t place = 0; place < 15; ++place) {
        const BoxTrack& track = read.tracks[hasTracks ? place % 5 : place];
        EXPECT_EQ(track.className, "Car");
        for (int corner = 0; corner < 8; ++corner)
            EXPECT_LT(
                (track.boxes.at(place / 5).corner(corner) - tracks[place % 5].boxes[place / 5].corner(corner))
                    .norm(),
                1e-3);
    }
}

INSTANTIATE_TEST_SUITE_P(Formats, BoxFiles,
                         testing::Values("kitti-object", "kitti-tracking", "nuscenes", "sustechpoints"));

class SourceBoxes : public testing::Test {
protected:
    SourceBoxes() {
        street::make().writeSequence(folder / "drive");
        writeFile(folder / "drive/calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
    }

    std::shared_ptr<Project> import(const Path& source) {
        Importer importer(source, folder / std::to_string(++projects), {}, progress);
        importer.run(progress);
        return importer.project();
    }

    const TempFolder folder;
    Progress progress;
    int projects = 0;
};

TEST_F(SourceBoxes, OpenWithTheSourceAndAreNotWrittenOver) {
    writeFile(folder / "drive/label_02.txt", "2 7 Van 0 1 0 0 0 9 9 2 1.5 5 -3 1 10 0\r\n\r\n");
    const auto project = import(folder / "drive");
    const nlohmann::json van = street::objectsOf(*project).back();
    EXPECT_EQ(van["attributes"]["occluded"], 1);
    const Cuboid box = inverseOf(project->info().scans[2].pose) * street::boxFrom(van["boxes"].at(0));
    EXPECT_NEAR((box.centre() - Vec3{10, 3, 0}).norm(), 0, 1e-6);
    EXPECT_NEAR((axisOf(box.pose, 0) - Vec3{0, -1, 0}).norm(), 0, 1e-6);
    EXPECT_EQ(box.size, (Vec3{5, 1.5, 2}));
    EXPECT_THAT(errorOf([&] { exportBoxes(*project, folder / "drive", "kitti-tracking", false, progress); }),
                HasSubstr("--force"));
}

TEST_F(SourceBoxes, AFaultyFileIsNamedWithItsLineAndTheCloudStillOpens) {
    writeFile(folder / "drive/label_02.txt",
              "2 7 Van 0 1 0 0 0 9 9 2 1.5 5 -3 1 10 0\n3 7 Van 0 1 0 0 0 9 9 2 -1 5 -3 1 10 0\n");
    const auto project = import(folder / "drive");
    EXPECT_EQ(street::objectsOf(*project).size(), 2);
    const std::string script =
        nlohmann::json{{"op", "import-boxes"}, {"file", (folder / "drive/label_02.txt").string()}}.dump();
    EXPECT_THAT(errorOf([&] { applyScript(*project, script); }), HasSubstr("line 2: a box needs"));
}

TEST_F(SourceBoxes, NamesStayTextInTheCsv) {
    const auto project = import(folder / "drive");
    applyScript(*project, R"({"op":"class","class":10,"name":"=a,\"b\""}
                             {"op":"fit-boxes"})");
    exportBoxes(*project, folder / "out", "csv", false, progress);
    const std::string text = readFile(folder / "out/boxes.csv");
    EXPECT_EQ(std::ranges::count(text, '\n'), 1 + 2 * street::scans);
    EXPECT_THAT(text, HasSubstr(R"(,10,"'=a,""b""",1,0,)"));
}

/// With an axis wrong, as many points would lie just outside the boxes as inside.
TEST_F(SourceBoxes, RealOnesEncloseTheirPoints) {
    for (const char* name :
         {"boxes/kitti-object", "boxes/kitti-tracking", "boxes/supervisely/LYFT", "sustechpoints"}) {
        const auto source = realData(name);
        if (!source) GTEST_SKIP() << "no real data";
        const auto project = import(*source);
        const auto objects = allObjects(project->snapshot());
        double inside = 0, beside = 0;
        for (const auto& track : project->derived<ObjectBoxes>().of(objects, progress)) {
            const auto& [scan, shown] = *track->begin();
            const Box room = grown(shown.box.inside(), 0.1);
            for (const NearPoint& point : pointsRound(*project, shown.box, scan, 0.6, progress)) {
                if (point.position.z > room.min.z + 0.5) ++(room.contains(point.position) ? inside : beside);
            }
        }
        EXPECT_GT(inside, 50) << name;
        EXPECT_LT(beside, 0.25 * inside) << name;
    }
}

}  // namespace
}  // namespace stipple::test
