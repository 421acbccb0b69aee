#include <nlohmann/json.hpp>

#include "core/cameras/camera_rig.h"
#include "core/cameras/image_file.h"
#include "core/cameras/image_message.h"
#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/raster/image_points.h"
#include "core/raster/picture.h"
#include "core/rays/camera_rays.h"
#include "tests/core/bags/drive.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

struct Model {
    const char* name;
    double focal;
    std::vector<double> k;

    /// As OpenCV's manual has it, for a 256 x 200 image; to the right, down and forward. Centres are at
    /// halves.
    Pixel project(const Vec3& p) const {
        double x = p.x / p.z, y = p.y / p.z;
        if (k.size() == 4) {
            const double across = std::hypot(p.x, p.y), t = std::atan2(across, p.z);
            const double bent = t + k[0] * std::pow(t, 3) + k[1] * std::pow(t, 5) + k[2] * std::pow(t, 7) +
                                k[3] * std::pow(t, 9);
            std::tie(x, y) = std::pair(bent * p.x / across, bent * p.y / across);
        } else {
            const double r2 = x * x + y * y, r4 = r2 * r2, r6 = r4 * r2;
            const double radial =
                (1 + k[0] * r2 + k[1] * r4 + k[4] * r6) / (1 + k[5] * r2 + k[6] * r4 + k[7] * r6);
            std::tie(x, y) = std::pair(x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x),
                                       y * radial + k[2] * (r2 + 2 * y * y) + 2 * k[3] * x * y);
        }
        return {focal * x + 130.5, 1.02 * focal * y + 98.5};
    }
};

void PrintTo(const Model& model, std::ostream* out) {
    *out << model.name;
}

/// Points all round a camera at the origin that looks along z, whose image has each pixel's place as its
/// colour.
class ThroughALens : public testing::TestWithParam<Model> {
protected:
    ThroughALens() {
        const Model& model = GetParam();
        std::string rows;
        for (int down = -6; down <= 6; ++down) {
            for (int right = -9; right <= 9; ++right) {
                const double pitch = 0.19 * down + 0.01, yaw = 0.19 * right + 0.01;
                const Vec3 point =
                    Vec3{std::sin(yaw) * std::cos(pitch), std::sin(pitch), std::cos(yaw) * std::cos(pitch)} *
                    10;
                const Pixel pixel = model.project(point);
                // Far from the axis a polynomial may come back into the image.
                const bool seen = (model.k.size() == 4 || point.z > 6) && pixel.x >= 0 && pixel.x < 256 &&
                                  pixel.y >= 0 && pixel.y < 200;
                if (seen) visible[count] = pixel;
                rows += fmt::format("{} {} {} {}\n", point.x, point.y, point.z, ++count);
                points.push_back(point);
            }
        }
        writeFile(folder / "set/lidar/0.pcd",
                  fmt::format("FIELDS x y z label\nSIZE 8 8 8 4\nTYPE F F F U\nWIDTH {0}\nHEIGHT 1\nPOINTS "
                              "{0}\nDATA ascii\n{1}",
                              count, rows));
        writeFile(folder / "set/calib/camera/front.json",
                  nlohmann::json{{"intrinsic", {model.focal, 0, 130, 0, 1.02 * model.focal, 98, 0, 0, 1}},
                                 {"extrinsic", Pose{}.rows},
                                 {"distortion_model", model.name},
                                 {"distortion", model.k}}
                      .dump());
        Picture image{256, 200};
        for (int pixel = 0; pixel < 256 * 200; ++pixel) image.pixels.push_back(pixel);
        create_directories(folder / "set/camera/front");
        writePng(image, folder / "set/camera/front/0.png");
        Importer importer(folder / "set", folder / "project", {}, progress);
        importer.run(progress);
        project = importer.project();
        shot = CameraRig(project->info()).shot(0, "");
    }

    TempFolder folder;
    Progress progress;
    std::vector<Vec3> points;
    std::uint32_t count = 0;
    /// By index, which is one less than the class.
    std::map<std::uint32_t, Pixel> visible;
    std::shared_ptr<Project> project;
    Shot shot;
};

TEST_P(ThroughALens, MapsColoursAndRaysKeepToTheRecordedPixels) {
    ASSERT_GT(visible.size(), 25);
    const std::vector<SeenPoint> seen = seenPoints(*project, {shot.camera}, shot.lens, progress);
    EXPECT_EQ(seen.size(), visible.size());
    for (const SeenPoint& point : seen) {
        const Pixel wanted = visible.at(classOf(point.label) - 1);
        EXPECT_LT(std::hypot(point.pixel.x - wanted.x, point.pixel.y - wanted.y), 0.01);
    }
    exportProject(*project, folder / "out.ply", {.merge = true, .imageColours = true}, progress);
    const std::vector<Record> coloured = recordsIn(*openBag(folder / "out.ply"), 0);
    const CameraRays rays({shot.lens}, {});
    for (const auto& [index, pixel] : visible) {
        const int place = static_cast<int>(pixel.y) * 256 + static_cast<int>(pixel.x);
        EXPECT_EQ(coloured[index].colour, place);
        EXPECT_LT((shot.lens.directionOf(pixel) * 10 - points[index]).norm(), 1e-6);
        EXPECT_NEAR(GetParam().project(rays(place).direction).x, place % 256 + 0.5, 1e-5);
    }
}

TEST_P(ThroughALens, TheWindowsPictureMeetsThePointsAndScriptsUseTheRecordedOne) {
    const Picture flat = shot.picture();
    ASSERT_EQ(std::pair(flat.width, flat.height), std::pair(shot.camera.width, shot.camera.height));
    const Projection projection = projectionOf(shot.camera);
    std::string script = R"({"op":"camera","scan":0})";
    std::size_t inBox = 0, edge = 0;
    for (const auto& [index, pixel] : visible) {
        if (points[index].z < 4.5) continue;
        const Pixel shown = projection.pixelOf(points[index]);
        ASSERT_TRUE(projection.onScreen(shown));
        if (std::min({pixel.x, pixel.y, 256 - pixel.x, 200 - pixel.y}) < 3) continue;
        const Rgb colour = flat.pixels[static_cast<int>(shown.y) * flat.width + static_cast<int>(shown.x)];
        EXPECT_NEAR((colour & 0xff) + 1, pixel.x, 1.5);
        EXPECT_NEAR((colour >> 8 & 0xff) + 1, pixel.y, 1.5);
        const double inside = std::min({pixel.x - 70, 190 - pixel.x, pixel.y - 55, 140 - pixel.y});
        inBox += inside > 1 ? 1 : 0;
        edge += std::abs(inside) <= 1 ? 1 : 0;
        if (index % 5 != 0) continue;
        EXPECT_THAT(
            applyScript(
                *project,
                script + '\n' +
                    nlohmann::json{{"op", "pick"}, {"pixel", {pixel.x, pixel.y}}, {"radius", 1}}.dump()),
            HasSubstr(fmt::format(R"("index":{},)", index)));
    }
    script += "\n" + nlohmann::json{{"op", "render"}, {"file", folder / "a.png"}}.dump();
    const std::string replies =
        applyScript(*project, script +
                                  "\n"
                                  R"({"op":"select","shape":{"rectangle":[70,55,190,140]}})");
    const std::size_t selected = std::stoi(replies.substr(replies.find("selected") + 10));
    EXPECT_THAT(selected, AllOf(testing::Ge(inBox), testing::Le(inBox + edge)));
    EXPECT_EQ(readImageSize(folder / "a.png"), std::pair(256, 200));
}

INSTANTIATE_TEST_SUITE_P(
    Each, ThroughALens,
    testing::Values(Model{"plumb_bob", 230, {-0.28, 0.07, 0.002, -0.003, -0.01, 0, 0, 0}},
                    Model{"rational_polynomial", 160, {0.5, -0.1, 0.001, 0.001, 0.01, 0.3, 0.02, 0.01}},
                    Model{"equidistant", 75, {-0.02, 0.004, -0.001, 0.0001}}));

TEST(Lens, OfAnUnknownModelIsRefusedAndOneOfAFrameIsRead) {
    EXPECT_THAT(errorOf([] { distortionNamed("double_sphere", {}); }),
                HasSubstr("\"double_sphere\" is unknown"));
    const TempFolder folder;
    writeFile(
        folder / "a.json",
        R"({"camera_model":"OPENCV_FISHEYE","k1":0.1,"frames":[{"intrinsics":[[50,0,80],[0,50,30],[0,0,1]],)"
        R"("camtoworld":[[1,0,0,0],[0,1,0,0],[0,0,1,0],[0,0,0,1]]}]})");
    EXPECT_NEAR(readFrames(folder / "a.json").at(0).pixelOf({std::tan(1), 0, 1}).value().x, 80 + 50 * 1.1,
                1e-9);
}

TEST(BagImage, IsDecodedFromEachEncoding) {
    const TempFolder folder;
    writePng({2, 2, {1, 2, 3, 0x0a141e}}, folder / "a.png");
    // Each is 2 x 2, with the colour of its last pixel.
    const std::tuple<std::string, std::string, Rgb> images[] = {
        {"rgb8", ".........\x0a\x14\x1e", 0x0a141e},
        {"bgra8", "............\x1e\x14\x0a.", 0x0a141e},
        {"mono8", "....\x21.", 0x212121},
        {"mono16", "......\x01\x80", 0x808080},
        {"bayer_grbg8", "\x14\x0a\x1e\x14", 0x0a141e},
        {"yuv422", "....\x5a\x10\xf0\x51", 0xfe0000},
        {"bgr8; png compressed", readFile(folder / "a.png"), 0x0a141e}};
    for (const auto& [encoding, bytes, colour] : images) {
        SCOPED_TRACE(encoding);
        const bool compressed = encoding.ends_with("compressed");
        BagWriter bag(BagKind::Mcap);
        MessageWriter message = bag.message().header(0, "eye");
        compressed ? message.text(encoding)
                   : message.put(2U).put(2U).text(encoding).put(false).put<std::uint32_t>(bytes.size() / 2);
        bag.add("/image", "sensor_msgs/Image", message.blob(bytes));
        Progress progress;
        const auto file = openBagFile(bag.write(folder / "image"), progress);
        Picture picture;
        file->survey(
            [&](const Topic& topic, const MessagePlace& place, double) {
                picture = readImage(ImageMessage{{file, place, topic.wire}, compressed});
            },
            progress);
        EXPECT_EQ(picture.pixels.at(3), 0xff000000 | colour);
    }
}

TEST(BagImage, WithNoCameraInfoSaysSo) {
    const TempFolder folder;
    BagWriter bag(BagKind::Ros1);
    bag.addCloud(0, CloudToWrite::of(sweepAt(0)));
    for (const std::string encoding : {"16UC1", "mono16"})
        bag.add("/" + encoding, "sensor_msgs/Image",
                bag.message().header(0, "eye").put(2U).put(2U).text(encoding).put(false).put(4U).blob(
                    "12345678"));
    const CameraRig rig(projectInfoFor(*openBag(bag.write(folder / "run"))));
    EXPECT_THAT(rig.names(), testing::ElementsAre("mono16"));
    EXPECT_THAT(errorOf([&] { rig.shot(0, ""); }), HasSubstr("/mono16: it has no CameraInfo"));
}

}  // namespace
}  // namespace stipple::test
