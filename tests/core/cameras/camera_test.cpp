#include <gmock/gmock.h>
#include <png.h>
#include <nlohmann/json.hpp>

#include "core/cameras/calibration.h"
#include "core/cameras/image_file.h"
#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/raster/image_maps.h"
#include "core/raster/image_points.h"
#include "core/raster/picture.h"
#include "core/rays/camera_rays.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

void expectAt(const Camera& camera, const Vec3& point, const Pixel& pixel) {
    EXPECT_NEAR(projectionOf(camera).pixelOf(point).x, pixel.x, 1e-5);
    EXPECT_NEAR(projectionOf(camera).pixelOf(point).y, pixel.y, 1e-5);
}

/// 200 x 100: red on the left, and blue on the right.
void writeImage(const Path& file) {
    Picture picture{200, 100};
    for (int pixel = 0; pixel < 200 * 100; ++pixel)
        picture.pixels.push_back(pixel % 200 < 100 ? 0xff0000 : 0xff);
    create_directories(file.parent_path());
    writePng(picture, file);
}

std::shared_ptr<Project> imported(const Path& source, const Path& project) {
    Progress progress;
    Importer importer(source, project, {}, progress);
    importer.run(progress);
    return importer.project();
}

TEST(Calibration, ACameraProjectsAsItsMatrixDoes) {
    Random random(1);
    for (int round = 0; round < 50; ++round) {
        Pose matrix{{700, 0, 600, 0, 0, 700, 180, 0, 0, 0, 1, 0}};
        for (std::size_t cell = 0; cell < 12; ++cell)
            matrix.rows[cell] += random.between(-1, 1) * (cell < 8 ? 90 : 0.2);
        const Vec3 point = random.within(3) + Vec3{0, 0, 9};
        const Vec3 scaled = matrix * point;
        const Pixel pixel{scaled.x / scaled.z + 0.5, scaled.y / scaled.z + 0.5};
        const Camera camera = cameraFromMatrix(matrix, 1241, 376);
        expectAt(camera, point, pixel);
        expectAt(cropped(camera, {30, 40}, 2.5, 300, 200), point,
                 {(pixel.x - 30) * 2.5, (pixel.y - 40) * 2.5});
    }
    EXPECT_THAT(errorOf([] { cameraFromMatrix({{}}, 10, 10); }), HasSubstr("no camera's"));
}

TEST(Calibration, ReadsFramesAndNamesAFaultyOne) {
    const TempFolder folder;
    const std::string frame =
        R"({"intrinsics":[[50,0,40],[0,60,30],[0,0,1]],"camtoworld":[[0,0,1,5],[-1,0,0,0],[0,-1,0,2],[0,0,0,1]]})";
    writeFile(folder / "a.json", R"({"width":90,"frames":[)" + frame + "]}");
    const Camera camera = readFrames(folder / "a.json").at(0).ideal();
    EXPECT_EQ(std::pair(camera.width, camera.height), std::pair(90, 60));
    expectAt(camera, {15, -2, 1}, {50, 36});
    writeFile(folder / "a.json", R"({"frames":[)" + frame + R"(,{"intrinsics":[1,2]}]})");
    EXPECT_THAT(errorOf([&] { readFrames(folder / "a.json"); }), HasSubstr("a.json: frame 1: "));
}

/// Two scans a metre apart of a car in front of a wall, both left of the road. Only the second has an image.
class Street : public testing::Test {
protected:
    Street() {
        MemorySource source;
        for (const double x : {0, 1}) {
            std::vector<Record> records;
            for (const Record& flat : sheet({1, -1, 0}, {3, 1, 0}, 0))
                records.push_back({{11 - x, flat.position.x, flat.position.y}, makeLabel(10, 3)});
            carPoints = records.size();
            records.insert(records.end(),
                           {{{21 - x, 4.05, 0.05}, 50}, {{21 - x, -4.18, -0.14}, 70}, {{-9, 0, 0}, 80}});
            source.addScan(records);
        }
        source.writeSequence(drive);
        writeFile(drive / "poses.txt", "1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0 0 1 0 0 0 0 1 1\n");
        writeFile(drive / "calib.txt", "P2: 100 0 100 0 0 100 50 0 0 0 1 0\nTr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
        writeImage(drive / "image_2/000001.png");
        project = imported(drive, folder / "project");
    }

    std::uint16_t mapAt(const std::string& kind, int x, int y) {
        png_image image{.version = PNG_IMAGE_VERSION};
        png_image_begin_read_from_file(&image,
                                       (folder / "maps/image_2" / kind / "000001.png").string().c_str());
        EXPECT_EQ(image.format, PNG_FORMAT_LINEAR_Y);
        std::vector<std::uint16_t> values(std::size_t{image.width} * image.height);
        png_image_finish_read(&image, nullptr, values.data(), 0, nullptr);
        return values.at(y * 200 + x);
    }

    TempFolder folder;
    const Path drive = folder / "drive";
    std::size_t carPoints = 0;
    std::shared_ptr<Project> project;
    Progress progress;
};

TEST_F(Street, MapsHoldWhatTheCameraSees) {
    const CameraRig rig(project->info());
    EXPECT_THAT(errorOf([&] { rig.shot(0, ""); }), HasSubstr("scan 0 has no image"));
    EXPECT_THAT(errorOf([&] { rig.shot(1, "rear"); }), HasSubstr("it has image_2"));
    for (const SeenPoint& point : seenPoints(*project, {rig.shot(1, "").camera}, progress))
        EXPECT_THAT(classOf(point.label), testing::AnyOf(10, 70));
    EXPECT_EQ(exportMaps(*project, rig, folder / "maps", {}, progress), 1);
    EXPECT_EQ(mapAt("class", 80, 50), 10);
    EXPECT_EQ(mapAt("instance", 80, 50), 3);
    EXPECT_EQ(mapAt("depth", 80, 50), 10 * 256);
    EXPECT_EQ(mapAt("class", 121, 51), 70);
    EXPECT_EQ(mapAt("depth", 121, 51), 20 * 256);
    EXPECT_EQ(mapAt("depth", 150, 50), 0);
}

TEST_F(Street, AShapeInTheImageTakesWhatProjectsInsideIt) {
    const std::string replies = applyScript(*project, R"({"op":"camera","scan":1}
{"op":"label","shape":{"rectangle":[60,30,100,70]},"mode":"overwrite","class":9})");
    EXPECT_THAT(replies, HasSubstr(fmt::format(R"("changed":{})", 2 * (carPoints + 1))));
}

TEST_F(Street, PointsTakeTheColoursOfTheImageThatSeesThem) {
    exportProject(*project, folder / "out.csv", {.merge = true, .imageColours = true}, progress);
    std::map<ClassId, std::set<Rgb>> colours;
    openSource(folder / "out.csv", {}, progress)->read(0, [&](std::span<const Record> records) {
        for (const Record& record : records) colours[classOf(record.label)].insert(record.colour);
    });
    const Rgb unseen = 0x3a3d44;
    EXPECT_EQ(colours, (decltype(colours){{10, {0xff0000}}, {50, {unseen}}, {70, {0xff}}, {80, {unseen}}}));

    applyScript(*project, R"({"op":"camera","scan":1}
{"op":"display","labels":false}
{"op":"scene","image_colours":true}
)" + nlohmann::json{{"op", "render"}, {"file", folder / "a.png"}}.dump());
    EXPECT_EQ(readImage(folder / "a.png").pixels[50 * 200 + 80], 0xffff0000);
}

TEST_F(Street, AFaultyImageOrCalibrationIsNamed) {
    writeFile(drive / "image_2/000000.png", "none");
    EXPECT_THAT(errorOf([&] { CameraRig(project->info()).shot(0, ""); }),
                HasSubstr("000000.png: cannot read"));
    writeFile(drive / "calib.txt", "Tr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n");
    EXPECT_THAT(errorOf([&] { CameraRig(project->info()).shot(1, ""); }), HasSubstr("calib.txt: no P2 line"));
}

TEST_F(Street, PixelCentresAreAtWholeNumbersAsInOpenCv) {
    // The matrix puts the point of class 70 at (120.9, 50.7), which is in the pixel of centre (121, 51).
    Picture image{200, 100, std::vector<std::uint32_t>(std::size_t{200} * 100)};
    image.pixels[51 * 200 + 121] = 0x00ff00;
    writePng(image, drive / "image_2/000001.png");
    const CameraRig rig(project->info());
    exportMaps(*project, rig, folder / "maps", {.overlays = true}, progress);
    EXPECT_EQ(mapAt("class", 121, 51), 70);
    EXPECT_EQ(mapAt("class", 120, 50), 0);
    const Picture overlay = readImage(folder / "maps/image_2/overlay/000001.png");
    EXPECT_NE(overlay.pixels[51 * 200 + 121], 0xff00ff00);
    EXPECT_EQ(overlay.pixels[49 * 200 + 119] | overlay.pixels[52 * 200 + 122], 0xff000000);

    exportProject(*project, folder / "out.csv", {.merge = true, .imageColours = true}, progress);
    std::set<Rgb> colours;
    openSource(folder / "out.csv", {}, progress)->read(0, [&](std::span<const Record> records) {
        for (const Record& record : records) {
            if (classOf(record.label) == 70) colours.insert(record.colour);
        }
    });
    EXPECT_THAT(colours, testing::ElementsAre(0x00ff00));

    const std::array cameras{rig.shot(1, "").camera};
    const Ray throughPrincipalPoint = CameraRays(cameras, {})(50 * 200 + 100);
    EXPECT_LT((throughPrincipalPoint.direction - Vec3{1, 0, 0}).norm(), 1e-9);
}

TEST(Cameras, OfSustechPointsAreFoundWithTheFrontOneFirst) {
    const TempFolder folder;
    writeFile(folder / "set/lidar/7.pcd",
              "FIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 1\nHEIGHT 1\nPOINTS 1\nDATA ascii\n1 2 3\n");
    for (const std::string name : {"back", "front"}) {
        writeImage(folder / "set/camera" / name / "7.png");
        writeFile(
            folder / "set/calib/camera" / (name + ".json"),
            R"({"intrinsic":[100,0,100,0,100,50,0,0,1],"extrinsic":[0,-1,0,1,0,0,-1,0,1,0,0,0,0,0,0,1]})");
    }
    const CameraRig rig(imported(folder / "set", folder / "project")->info());
    EXPECT_THAT(rig.names(), testing::ElementsAre("front", "back"));
    expectAt(rig.shot(0, "back").camera, {10, 2, 1}, {90.5, 40.5});
}

TEST(Cameras, OfNuScenesStandWhereTheCarWasWhenTheyFired) {
    const TempFolder folder;
    const Path tables = folder / "set/v1.0-mini";
    writeFile(folder / "set/samples/LIDAR_TOP/a.pcd.bin",
              std::string("\0\0\x80\x3f", 4) + std::string(16, '\0'));
    writeImage(folder / "set/samples/CAM_FRONT/b.png");
    writeFile(tables / "scene.json", R"([{"token":"1","name":"scene-1"}])");
    writeFile(tables / "sample.json", R"([{"token":"s","scene_token":"1"}])");
    const auto row = [](const char* token, const char* file) {
        return fmt::format(
            R"({{"token":"{0}","sample_token":"s","ego_pose_token":"{0}","calibrated_sensor_token":"{0}",)"
            R"("timestamp":5,"is_key_frame":true,"filename":"samples/{1}"}})",
            token, file);
    };
    writeFile(tables / "sample_data.json",
              "[" + row("a", "LIDAR_TOP/a.pcd.bin") + "," + row("b", "CAM_FRONT/b.png") + "]");
    writeFile(tables / "ego_pose.json", R"([{"token":"a","translation":[100,0,0],"rotation":[1,0,0,0]},
        {"token":"b","translation":[101,0,0],"rotation":[1,0,0,0]}])");
    writeFile(tables / "calibrated_sensor.json",
              R"([{"token":"a","translation":[0,0,2],"rotation":[0.6,0,0,0.8],"camera_intrinsic":[]},
        {"token":"b","translation":[2,0,1],"rotation":[0.5,-0.5,0.5,-0.5],"camera_intrinsic":[[100,0,100],[0,100,50],[0,0,1]]}])");
    const CameraRig rig(imported(folder / "set", folder / "project")->info());
    expectAt(rig.shot(0, "CAM_FRONT").camera, {113, 2, 0}, {80.5, 60.5});
}

}  // namespace
}  // namespace stipple::test
