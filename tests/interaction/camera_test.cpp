#include <QFileDialog>
#include <QLineEdit>

#include "core/raster/picture.h"
#include "tests/interaction/window_test.h"
#include "tests/support/meshes.h"
#include "ui/session/pointer.h"
#include "ui/session/scenery.h"
#include "ui/view/image_view.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

class Rigged : public WindowTest {
protected:
    /// Scans 0 and 2 have images, from high above the sensor and looking down.
    void openYardWithImages() {
        create_directories(source / "camera/top");
        for (const char* name : {"000000.png", "000002.png"})
            writePng({400, 200, std::vector<std::uint32_t>(80'000, 0x208040)}, source / "camera/top" / name);
        writeFile(
            source / "calib/camera/top.json",
            R"({"intrinsic":[400,0,200,0,400,100,0,0,1],"extrinsic":[1,0,0,-7,0,-1,0,11,0,0,-1,50,0,0,0,1]})");
        openYard();
    }

    ui::ImageView& image() { return dynamic_cast<ui::ImageView&>(find("image")); }

    QPoint inImage(const Vec3& point) {
        const Pixel pixel = projectionOf(image().camera()).pixelOf(point);
        return at(image(), {}) + image().offset() + QPointF(pixel.x, pixel.y).toPoint();
    }

    void choose(const QString& query, const Path& path) {
        command(query);
        awaitDialog();
        type(path.c_str());
        press("Return");
        awaitWindow();
    }
};

TEST_F(Rigged, AShapeInTheZoomedImageLabelsAndCanBeUndone) {
    openYardWithImages();
    moveTo(inImage(yard::car.centre()));
    send("click 4 click 4 click 4");
    press("r");
    drag({inImage(yard::car.min - Vec3{0.6, 0.6, 0}), inImage(yard::car.max + Vec3{0.6, 0.6, 0})});
    EXPECT_EQ(exported(), "car 10");
    press("ctrl+z");
    EXPECT_EQ(exported(), "");
}

TEST_F(Rigged, TheCursorFindsItsPointAndTheViewRidesWithTheCamera) {
    openYardWithImages();
    moveTo(inImage(yard::roof.centre()));
    settle();
    ASSERT_TRUE(session().pointer().hovered());
    EXPECT_NEAR(session().pointer().hovered()->position.z, yard::roof.min.z, 1e-3);

    const Camera before = session().camera();
    press("F6");
    EXPECT_LT((session().camera().eye - Vec3{7, 4, 51}).norm(), 1e-9);
    press("s d");
    EXPECT_THAT(session().cameras().absence().toStdString(), HasSubstr("Scan 1 has no image"));
    press("d");
    EXPECT_LT((session().camera().eye - Vec3{11, 4, 51}).norm(), 1e-9);
    press("F6");
    EXPECT_EQ(session().camera(), before);
    press("F9");
    EXPECT_FALSE(image().isVisible());
}

TEST_F(Rigged, BrowsingTheImagesLeavesTheScansInPlay) {
    openYardWithImages();
    press("ctrl+period");
    EXPECT_EQ(session().cameras().image()->shot.scan, 2U);
    EXPECT_EQ(state().scans.scope(), ScanScope::Drive);
    press("s o");
    EXPECT_EQ(textOf("imageName"), "Image 2, points of scan 0");
    click(inImage(yard::roof.centre()));
    EXPECT_EQ(exported(), "roof mixed 0 0 0 0 0");
}

TEST_F(Rigged, MapsRaysAndVoxelsAreExported) {
    openYardWithImages();
    const Path out = folder / "out";
    create_directory(out);
    command("Colour the points from");
    for (const char* query : {"Export class, instance", "Export the rays", "Export the voxels"})
        choose(query, out);
    for (const char* name : {"top/depth/000002.png", "near.npy", "centres.npy"})
        EXPECT_TRUE(exists(out / name)) << name;
    const Props props = session().view().props;
    ASSERT_TRUE(props.rays && props.voxels);
    EXPECT_GT(std::ranges::count(props.voxels->voxels(), 0x208040, &Voxel::colour), 1000);
    command("Rays panel");
    enter("voxel size", "1");
    EXPECT_LT(session().view().props.voxels->voxels().size(), props.voxels->voxels().size());
    press("ctrl+shift+v");
    EXPECT_EQ(session().view().props.voxels, nullptr);
}

TEST_F(Rigged, APlacedMeshLabelsWhatIsInsideIt) {
    openYard();
    EXPECT_FALSE(image().isVisible());
    writeFile(folder / "zone.obj", meshText(boxMesh({{-0.3, 4.7, 0.2}, {4.3, 7.3, 2}})));
    choose("Load a mesh", folder / "zone.obj");
    command("Rays panel");
    find("mesh x").setFocus();
    press("ctrl+a 1 0 Return");
    command("Label the points inside");
    EXPECT_EQ(exported(), "van 10");
}

}  // namespace
}  // namespace stipple::test
