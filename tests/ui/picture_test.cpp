#include <gtest/gtest.h>

#include <QOpenGLContext>
#include <QtOpenGLWidgets/QOpenGLWidget>

#include "core/columns/columns.h"
#include "core/edit/editor.h"
#include "core/edit/preview.h"
#include "core/project/importer.h"
#include "core/raster/ray_sketch.h"
#include "core/rays/camera_rays.h"
#include "core/rays/voxelise.h"
#include "tests/interaction/window_test.h"
#include "tests/support/meshes.h"
#include "tests/ui/gpu_faults.h"
#include "ui/view/gpu/node_buffers.h"
#include "ui/view/viewport.h"

namespace stipple::test {
namespace {

using ui::Backend;

constexpr ClassId carClass = 10;
constexpr ClassId truckClass = 18;
constexpr ClassId buildingClass = 50;

int difference(QRgb one, QRgb other) {
    return std::max({std::abs(qRed(one) - qRed(other)), std::abs(qGreen(one) - qGreen(other)),
                     std::abs(qBlue(one) - qBlue(other))});
}

/// The yard from above, with its road unlabelled, on both back ends.
class Yard : public testing::Test {
protected:
    Yard() {
        yard::write(folder / "yard", {.car = makeLabel(carClass, 1),
                                      .van = truckClass,
                                      .roof = buildingClass,
                                      .wall = makeLabel(carClass, 2)});
        Importer importer(folder / "yard", folder / "project", {}, progress);
        importer.run(progress);
        project = importer.project();
        view.display.eyeDome = false;
        view.display.pointSize = 5;
    }

    QImage draw(Backend backend) {
        auto& viewport = viewports[static_cast<int>(backend)];
        if (!viewport) {
            viewport = std::make_unique<ui::Viewport>(project, backend);
            viewport->setGeometry(500 * static_cast<int>(backend), 0, view.camera.width, view.camera.height);
            viewport->show();
        }
        viewport->draw(view);
        waitUntil([&] { return viewport->settled(); }, "the picture");
        return viewport->grab().toImage();
    }

    Outline outlineOf(const Box& box) const {
        const auto [low, high] = *projectionOf(view.camera).extentOf(box);
        return Outline::rectangle({low.x - 2, low.y - 2}, {high.x + 2, high.y + 2});
    }

    Mark mark(const Box& part, PointState state) {
        const Workspace workspace{.camera = view.camera, .play = {.clip = part}};
        return {std::make_shared<Selection>(selectShape(*project, workspace, outlineOf(part), progress)),
                state};
    }

    TempFolder folder;
    Progress progress;
    std::shared_ptr<Project> project;
    View view{.camera = {.eye = {7, 4, 40},
                         .target = {7, 4, 0},
                         .width = 480,
                         .height = 400,
                         .orthographic = true,
                         .viewHeight = 20}};
    std::array<std::unique_ptr<ui::Viewport>, 2> viewports;
};

class Pictures : public Yard, public testing::WithParamInterface<Backend> {
protected:
    Rgb colourAt(const Box& part) {
        const Pixel pixel = projectionOf(view.camera).pixelOf(part.centre());
        return draw(GetParam()).pixel(pixel.x, pixel.y) & 0xffffff;
    }

    Rgb classColour(ClassId id) const { return project->schema()->describe(id).colour; }

    Rgb baseColourAt(const Box& part) {
        const View before = std::exchange(view, {view.camera, {}, view.display});
        view.display.labels = false;
        const Rgb colour = colourAt(part);
        view = before;
        return colour;
    }

    /// The thickness of the wall, which from above is one row of points.
    int wallThickness() {
        const QImage picture = draw(GetParam());
        const Pixel pixel = projectionOf(view.camera).pixelOf(yard::wall.centre());
        int rows = 0;
        for (int y = pixel.y - 15; y < pixel.y + 15; ++y)
            rows += (picture.pixel(pixel.x, y) & 0xffffff) != backgroundColour;
        return rows;
    }

    void expectEachState(const std::function<void(ClassId, const Box&, PointState)>& set) {
        const int thickness = wallThickness();
        EXPECT_EQ(colourAt(yard::car), classColour(carClass));
        set(carClass, yard::car, PointState::Hide);
        EXPECT_EQ(colourAt(yard::car), baseColourAt(yard::car));
        EXPECT_NE(colourAt(yard::car), classColour(carClass));
        set(carClass, yard::car, PointState::Discard);
        EXPECT_EQ(colourAt(yard::car), backgroundColour);
        set(carClass, yard::wall, PointState::Highlight);
        EXPECT_EQ(colourAt(yard::wall), highlightColour);
        EXPECT_EQ(wallThickness(), thickness + 2);

        set(buildingClass, yard::roof, PointState::Fade);
        const QColor roof(classColour(buildingClass));
        const QColor van(classColour(truckClass));
        const auto blend = [](int over, int under) { return std::lround(0.6 * over + 0.4 * under); };
        EXPECT_LE(difference(colourAt(yard::roof),
                             qRgb(blend(roof.red(), van.red()), blend(roof.green(), van.green()),
                                  blend(roof.blue(), van.blue()))),
                  2);
    }
};

TEST_P(Pictures, ShowEachStateOfAClass) {
    expectEachState([this](ClassId id, const Box&, PointState state) { view.play.states.set({id}, state); });
}

TEST_P(Pictures, ShowEachStateOfSinglePoints) {
    expectEachState([this](ClassId, const Box& part, PointState state) { view.marks = {mark(part, state)}; });
}

TEST_P(Pictures, APointsStateBeatsItsObjectsWhichBeatsItsClasss) {
    view.play.states.set({carClass}, PointState::Discard);
    view.play.states.set({carClass, 1}, PointState::Hide);
    EXPECT_EQ(colourAt(yard::wall), backgroundColour);
    EXPECT_EQ(colourAt(yard::car), baseColourAt(yard::car));
    view.marks = {mark(yard::car, PointState::Highlight)};
    EXPECT_EQ(colourAt(yard::car), highlightColour);
}

TEST_P(Pictures, ShowMissedPointsLabelsOffTheClipAndAnEdit) {
    const int thickness = wallThickness();
    Editor(*project).label({.camera = view.camera}, outlineOf(yard::wall), {.mode = Mode::Delete}, progress);
    view.display.missed = true;
    view.play.states.set({0}, PointState::Fade);
    EXPECT_EQ(colourAt(yard::wall), missedColour);
    EXPECT_EQ(wallThickness(), thickness + 4);
    EXPECT_EQ(colourAt(yard::car), classColour(carClass));

    view.play.clip = Box{{5, -infinity, -infinity}, {infinity, infinity, 3}};
    EXPECT_EQ(colourAt(yard::car), backgroundColour);
    EXPECT_EQ(colourAt(yard::van), classColour(truckClass));
    view.display.labels = false;
    EXPECT_NE(colourAt(yard::van), classColour(truckClass));
    EXPECT_EQ(colourAt(yard::road), baseColourAt(yard::road));
}

INSTANTIATE_TEST_SUITE_P(Backends, Pictures, testing::Values(Backend::Cpu, Backend::Gpu),
                         [](const auto& each) { return each.param == Backend::Cpu ? "Cpu" : "Gpu"; });

class BothPictures : public Yard {
protected:
    using Steps = std::vector<std::pair<const char*, std::function<void()>>>;

    BothPictures() {
        view.camera = {
            .eye = {-4, -13, 13}, .target = {7, 4, 0}, .up = {0, 0, 1}, .width = 480, .height = 400};
        view.display = {};
    }

    /// Each step must change the picture, and leave the back ends apart in no more than this share of it.
    void expectAgreement(const Steps& steps, double share) {
        QImage before;
        for (const auto& [name, step] : steps) {
            step();
            const QImage cpu = draw(Backend::Cpu);
            const QImage gpu = draw(Backend::Gpu);
            int drawn = 0;
            int differing = 0;
            for (int y = 0; y < cpu.height(); ++y) {
                for (int x = 0; x < cpu.width(); ++x) {
                    drawn += (cpu.pixel(x, y) & 0xffffff) != backgroundColour;
                    differing += difference(cpu.pixel(x, y), gpu.pixel(x, y)) > 4;
                }
            }
            EXPECT_NE(cpu, std::exchange(before, cpu)) << name;
            EXPECT_LT(differing, drawn * share) << name;
        }
    }
};

TEST_F(BothPictures, AgreeInEveryStateAndSwitch) {
    const Steps steps{
        {"default", [] {}},
        {"height", [&] { view.display.base = {column::height}; }},
        {"scan", [&] { view.display.base = {column::scan}; }},
        {"above ground", [&] { view.display.base = {column::aboveGround}; }},
        {"lit", [&] { view.props.litPoints = true; }},
        {"window", [&] { view.play.window = {1, 5, 2}; }},
        {"fade", [&] { view.play.states.set({buildingClass}, PointState::Fade); }},
        {"highlight", [&] { view.play.states.set({carClass, 1}, PointState::Highlight); }},
        {"instances", [&] { view.display.byInstance = true; }},
        {"hide", [&] { view.play.states.set({carClass}, PointState::Hide); }},
        {"marks", [&] { view.marks = {mark(yard::van, PointState::Highlight)}; }},
        {"missed", [&] { view.display.missed = true; }},
        {"clip", [&] { view.play.clip = Box{{1, -3, -1}, {13, 20, 4.5}}; }},
        {"range", [&] { view.play.range = Interval{6, 21}; }},
        {"labels off", [&] { view.display.labels = false; }},
        {"inside", [&] { view.camera.eye = {2, 0, 1}; }},
        {"orthographic", [&] { view.camera.orthographic = true, view.camera.viewHeight = 12; }}};
    expectAgreement(steps, 0.01);
}

TEST_F(BothPictures, AgreeOnColumnsTintsMarksAndSolids) {
    const auto suggestTrucks = [&] {
        project->derived<Columns>().define(column::suggestion, [](NodeAccess& node) {
            return ColumnValues(std::vector<std::uint16_t>(node.node().points, truckClass));
        });
        view.display.suggestionTint = 0.5;
    };
    const Steps steps{{"column", [&] { view.display.base = {column::range}; }},
                      {"tint", [&] { view.display.tint = 0.4; }},
                      {"ramp", [&] { view.display.base.ramp = Ramp::Heat; }},
                      {"range", [&] { view.display.base.range = Interval{9, 14}; }},
                      {"distinct", [&] { view.display.base = {column::scan, Ramp::Distinct}; }},
                      {"fitted", [&] { view.display.base = {.column = column::height, .fitted = true}; }},
                      {"suggestions", suggestTrucks},
                      {"filter", [&] { view.play.fields[column::range] = {5, 22}; }},
                      {"disagreement", [&] { view.marks = {mark(yard::van, PointState::Disagreement)}; }},
                      {"finding", [&] { view.marks = {mark(yard::van, PointState::Finding)}; }},
                      {"remark", [&] { view.marks = {mark(yard::van, PointState::Remark)}; }},
                      {"close", [&] { view.camera.eye = {3, -3, 2}; }},
                      {"solid", [&] { view.display.solid = true; }},
                      {"background", [&] { view.display.background = 0xf0f0f0; }}};
    expectAgreement(steps, 0.01);
}

TEST_F(BothPictures, AgreeOnCubesMeshesAndRays) {
    const auto grid = std::make_shared<const VoxelGrid>(voxelise(*project, {}, {.size = 0.7}, progress));
    const Camera caster{.eye = {7, -9, 6}, .target = {7, 4, 1}, .up = {0, 0, 1}, .width = 4, .height = 3};
    const CameraRays rays(std::span(&caster, 1), {});
    const RayBatch batch{rays.size(), std::cref(rays)};
    const auto sketch =
        std::make_shared<const RaySketch>(sketchRays(batch, castRays(*grid, batch, progress), *grid));
    const Steps steps{
        {"mesh",
         [&] { view.props.meshes = {std::make_shared<const MeshTracer>(torusMesh({3, 3, 1}, 4, 1, 24))}; }},
        {"cubes", [&] { view.props.voxels = grid; }},
        {"highlight", [&] { view.play.states.set({carClass}, PointState::Highlight); }},
        {"rays", [&] { view.props.rays = sketch; }},
        {"orthographic", [&] { view.camera.orthographic = true, view.camera.viewHeight = 12; }},
        {"among them", [&] { view.camera.orthographic = false, view.camera.eye = {2, 1, 1.3}; }}};
    expectAgreement(steps, 0.03);
}

class GpuPictures : public Yard {
protected:
    /// The next picture needs a new shader and new buffers.
    void expectFallBack(const std::function<void()>& inject, const char* cause) {
        draw(Backend::Gpu);
        ui::Viewport& viewport = *viewports[static_cast<int>(Backend::Gpu)];
        ASSERT_EQ(viewport.backend(), Backend::Gpu);
        QStringList messages;
        QObject::connect(&viewport, &ui::Viewport::failed, [&](const QString& text) { messages << text; });
        inject();
        view.display.solid = true;
        view.display.base = {column::range};
        const QImage picture = draw(Backend::Gpu);
        EXPECT_EQ(viewport.backend(), Backend::Cpu);
        EXPECT_EQ(picture, draw(Backend::Cpu));
        ASSERT_EQ(messages.size(), 1);
        EXPECT_THAT(messages[0].toStdString(), testing::HasSubstr(cause));
        viewports = {};
        view.display.solid = false;
        view.display.base = {};
    }
};

TEST_F(GpuPictures, AnyFailureOfTheDriverIsSaidAndTheCpuDrawsOn) {
    for (const auto& each : {std::pair{GpuFault::Shader, "cannot compile a shader"},
                             {GpuFault::Memory, "ran out of memory"},
                             {GpuFault::Framebuffer, "cannot draw a picture of 480 x 400"},
                             {GpuFault::Reset, "was reset"},
                             {GpuFault::Error, "OpenGL error 0x0502"}}) {
        SCOPED_TRACE(each.second);
        expectFallBack([&] { injectGpuFault(each.first); }, each.second);
    }
}

TEST_F(GpuPictures, ALostContextIsSaidAndTheCpuDrawsOn) {
    const auto loseContext = [&] {
        auto* canvas = viewports[static_cast<int>(Backend::Gpu)]->findChild<QOpenGLWidget*>();
        Q_EMIT canvas->context()->aboutToBeDestroyed();
    };
    expectFallBack(loseContext, "no OpenGL context");
}

TEST(GpuUpload, CoversOnlyTheSlotsThatChanged) {
    const auto item = [](std::vector<Label> labels) {
        return DrawItem{.labels = std::make_shared<NodeLabels>(NodeLabels{.labels = std::move(labels)})};
    };
    const DrawItem before = item({1, 1, 1, 1, 1, 1});
    EXPECT_EQ(ui::dirtyRange(before, item({1, 1, 1, 1, 1, 1})).size(), 0U);
    DrawItem after = item({1, 2, 1, 1, 1, 1});
    after.states = std::make_shared<std::vector<PointState>>(
        std::vector<PointState>{{}, {}, {}, PointState::Fade, {}, {}});
    EXPECT_EQ(ui::dirtyRange(before, after).begin, 1U);
    EXPECT_EQ(ui::dirtyRange(before, after).end, 4U);
}

}  // namespace
}  // namespace stipple::test
