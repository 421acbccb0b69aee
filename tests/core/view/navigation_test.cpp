#include "core/view/navigation.h"

#include <gtest/gtest.h>

#include <random>

#include "core/view/filter_geometry.h"
#include "core/view/scan_cursor.h"
#include "core/view/trajectory.h"

namespace stipple {
namespace {

/// Random cameras of both projections, far from the world's origin.
class Navigation : public testing::TestWithParam<int> {
protected:
    double between(double low, double high) { return std::uniform_real_distribution(low, high)(random); }
    Vec3 near(const Vec3& centre, double reach) {
        return centre + Vec3{between(-reach, reach), between(-reach, reach), between(-reach, reach)};
    }
    static Pixel pixelOf(const Camera& seen, const Vec3& point) { return projectionOf(seen).pixelOf(point); }

    std::mt19937 random{static_cast<unsigned>(GetParam())};
    const Vec3 site{1.17e7, 3e6, 40};
    const Camera camera{.eye = near(site + Vec3{60, 0, 30}, 20),
                        .target = site,
                        .up = {0, 0, 1},
                        .width = 900,
                        .height = 600,
                        .orthographic = GetParam() % 2 == 1,
                        .viewHeight = 50};
    const Vec3 anchor = near(site, 10);
};

TEST_P(Navigation, AnotherUpAxisAndHeightUnitGiveTheSamePictures) {
    // The same world with -y up and heights in feet.
    const auto there = [](const Vec3& point) { return Vec3{point.x, -point.z / 0.3048, point.y}; };
    Camera other = camera;
    for (Vec3* each : {&other.eye, &other.target, &other.up}) *each = there(*each);
    other.vertical = {0, -1, 0};
    other.heightScale = 0.3048;
    const Box box = grown({site, site}, 7);
    const Box otherBox = boundsOf(std::array{there(box.min), there(box.max)});
    const Vec3 probe = near(site, 5);
    for (const auto& [usual, turned] :
         {std::pair{camera, other},
          {orbit(camera, anchor, 0.4, 0.3), orbit(other, there(anchor), 0.4, 0.3)},
          {pan(camera, anchor, {30, -20}), pan(other, there(anchor), {30, -20})},
          {zoom(camera, anchor, 2), zoom(other, there(anchor), 2)},
          {lookFrom(camera, StandardView::Top), lookFrom(other, StandardView::Top)},
          {walk(camera, 1, 2, 3), walk(other, 1, 2, 3)},
          {fit(camera, std::array{box}), fit(other, std::array{otherBox})}}) {
        EXPECT_LT(distanceBetween(pixelOf(usual, probe), pixelOf(turned, there(probe))), 0.01);
    }
}

TEST_P(Navigation, RidingKeepsWhatMovesWithTheSensorOnItsPixel) {
    const auto poseAt = [](const Vec3& origin, double yaw) {
        return Pose{{std::cos(yaw), -std::sin(yaw), 0, origin.x, std::sin(yaw), std::cos(yaw), 0, origin.y, 0,
                     0, 1, origin.z}};
    };
    const Pose from = poseAt(anchor, between(-3, 3));
    const Pose to = poseAt(near(site, 40), between(-3, 3));
    const Vec3 bonnet{2, 1, -0.5};
    EXPECT_LT(distanceBetween(pixelOf(camera, from * bonnet), pixelOf(ride(camera, from, to), to * bonnet)),
              0.01);
}

TEST_P(Navigation, AWidenedViewHoldsTheOutlineOverTheSamePlaces) {
    std::vector<Pixel> outline{{-9000, 100}, {400, -7000}, pixelOf(camera, anchor)};
    const Projection wide = projectionOf(widenedFor(camera, outline));
    for (const Pixel& corner : outline) EXPECT_TRUE(wide.onScreen(corner));
    EXPECT_LT(distanceBetween(wide.pixelOf(anchor), outline.back()), 0.01);
}

TEST_P(Navigation, OrbitKeepsThePivotOnItsPixelAndNeverTurnsOver) {
    Camera moved = camera;
    for (int step = 0; step < 50; ++step) {
        moved = orbit(moved, anchor, between(-1, 1), between(-1, 1.3));
        ASSERT_LT(distanceBetween(pixelOf(moved, anchor), pixelOf(camera, anchor)), 0.01);
        ASSERT_GT(moved.up.z, -1e-6);
    }
    EXPECT_GT((moved.eye - camera.eye).norm(), 1);
}

TEST_P(Navigation, PanCarriesTheAnchorWithTheCursor) {
    const Pixel before = pixelOf(camera, anchor);
    EXPECT_LT(
        distanceBetween(pixelOf(pan(camera, anchor, {70, -25}), anchor), {before.x + 70, before.y - 25}),
        0.01);
}

TEST_P(Navigation, ZoomMagnifiesAboutTheAnchor) {
    const Pixel centre = pixelOf(camera, anchor);
    const Projection projection = projectionOf(camera);
    const Vec3 beside = projection.unproject({centre.x + 10, centre.y}, projection.depth.at(anchor));
    const Camera closer = zoom(camera, anchor, 3);
    EXPECT_LT(distanceBetween(pixelOf(closer, anchor), centre), 0.01);
    EXPECT_LT(distanceBetween(pixelOf(closer, beside), {centre.x + 30, centre.y}), 0.01);
}

TEST_P(Navigation, EndlessZoomLeavesAUsableCamera) {
    for (const double factor : {2.0, 0.5}) {
        Camera moved = camera;
        for (int step = 0; step < 200; ++step)
            moved = zoom(moved, pointOnLevel(moved, {300, 200}, moved.target.z), factor);
        EXPECT_NO_THROW(projectionOf(moved));
    }
}

TEST_P(Navigation, FitShowsEveryCornerAndFillsOneDirection) {
    std::array<Box, 2> boxes;
    for (Box& box : boxes) {
        box.extend(near(site, 200));
        box.extend(near(site, 200));
    }
    const Projection projection = projectionOf(fit(camera, boxes));
    Box covered;
    for (const Box& box : boxes) {
        for (int corner = 0; corner < 8; ++corner) {
            const Pixel pixel = projection.pixelOf(box.corner(corner));
            EXPECT_TRUE(projection.onScreen(pixel) && projection.depth.at(box.corner(corner)) > 0);
            covered.extend(Vec3{pixel.x / camera.width, pixel.y / camera.height, 0});
        }
    }
    EXPECT_GT(covered.longestSide(), 0.9);
}

TEST_P(Navigation, ChangingProjectionKeepsTheSizeAtTheTarget) {
    const Projection projection = projectionOf(camera);
    const Vec3 point = projection.unproject({100, 50}, projection.depth.at(site));
    EXPECT_LT(distanceBetween(pixelOf(withProjection(camera, !camera.orthographic), point), {100, 50}), 0.01);
}

TEST_P(Navigation, AnOrthographicEyeStandsBehindTheCloud) {
    const Box cloud{site - Vec3{500, 500, 50}, site + Vec3{500, 500, 50}};
    const Camera moved = standBack(camera, cloud);
    EXPECT_EQ(projectionOf(moved).depth.minOver(cloud) > 0, camera.orthographic);
    EXPECT_LT(distanceBetween(pixelOf(moved, anchor), pixelOf(camera, anchor)), 0.01);
}

TEST_P(Navigation, ADraggedFaceFollowsTheCursorAndNeverCrossesItsOpposite) {
    const Box box{site - Vec3{4, 4, 4}, site + Vec3{4, 4, 4}};
    const Projection projection = projectionOf(camera);
    const BoxFace north{1, true};
    EXPECT_EQ(handleAt(box, projection, pixelOf(camera, site + Vec3{0, 4, 0}), 2)->axis, 1);
    EXPECT_NEAR(dragFace(box, north, projection, pixelOf(camera, site + Vec3{0, 9, 0})), site.y + 9, 1e-3);
    EXPECT_EQ(dragFace(box, north, projection, pixelOf(camera, site - Vec3{0, 9, 0})), box.min.y);
}

INSTANTIATE_TEST_SUITE_P(Seeds, Navigation, testing::Range(0, 4));

TEST(Fit, TakesASinglePointAndNothing) {
    const std::array point{Box{{5, 5, 5}, {5, 5, 5}}};
    const Camera camera{.width = 100, .height = 100};
    EXPECT_LT(distanceBetween(projectionOf(fit(camera, point)).pixelOf({5, 5, 5}), {50, 50}), 1e-6);
    EXPECT_EQ(fit(camera, std::array{Box{}}), camera);
}

TEST(Trajectory, IsHitAlongItsPathAndClippedAtTheEye) {
    std::vector<Scan> scans(20);
    for (std::size_t scan = 0; scan < scans.size(); ++scan) scans[scan].pose.rows[3] = scan;
    const Projection top = projectionOf({.eye = {10, 0, 9},
                                         .target = {10, 0, 0},
                                         .width = 400,
                                         .height = 200,
                                         .orthographic = true,
                                         .viewHeight = 20});
    EXPECT_EQ(scanOnTrajectory(scans, top, {233, 103}, 5), 13U);
    EXPECT_EQ(scanOnTrajectory(scans, top, {237, 98}, 5), 14U);
    EXPECT_EQ(scanOnTrajectory(scans, top, {233, 110}, 5), std::nullopt);
    EXPECT_EQ(projectTrajectory(scans, top, 35).size(), 5U);

    const Projection onBoard = projectionOf(
        {.eye = {9.5, 0, 1}, .target = {20, 0, 0}, .up = {0, 0, 1}, .width = 400, .height = 200});
    const auto lines = projectTrajectory(scans, onBoard, 0);
    ASSERT_FALSE(lines.empty());
    EXPECT_NEAR(lines.front().from.y, 200, 1e-6);
}

TEST(ScanCursor, StepsAWindowToTheEndsAndKeepsItAcrossScopes) {
    ScanCursor cursor(100);
    EXPECT_EQ(cursor.window(), (ScanWindow{0, 99}));
    cursor.step(1);
    EXPECT_EQ(cursor.window(), (ScanWindow{1, 1}));
    cursor.cycleScope();
    EXPECT_EQ(cursor.window(), (ScanWindow{0, 9}));
    cursor.step(1);
    EXPECT_EQ(cursor.window(), (ScanWindow{1, 10}));
    cursor.step(500);
    EXPECT_EQ(cursor.window(), (ScanWindow{90, 99}));
    cursor.setRange(20, 23);
    for (int turn = 0; turn < 3; ++turn) cursor.cycleScope();
    EXPECT_EQ(cursor.window(), (ScanWindow{20, 23}));
}

}  // namespace
}  // namespace stipple
