#include <gmock/gmock.h>

#include "core/columns/columns.h"
#include "core/raster/cpu_raster.h"
#include "core/raster/picture.h"
#include "core/raster/planner.h"
#include "core/select/point_query.h"
#include "tests/support/brute_force.h"

namespace stipple::test {
namespace {

constexpr Rgb carColour = 0x2060e0;
constexpr Rgb roadColour = 0xc040c0;

/// Two level sheets of one colour: a car on the left, and an unlabelled one a metre higher on the right.
class Looks : public testing::Test {
protected:
    static MemorySource sheets() {
        std::vector<Record> records =
            joined({sheet({-4, -2, 0}, {-1, 2, 0}, 10), sheet({1, -2, 1}, {4, 2, 1}, 0)});
        for (Record& record : records) record.colour = 0x101418;
        MemorySource source;
        source.info().hasColour = true;
        source.addScan(records);
        return source;
    }

    /// In the middle of the car, and of the other sheet.
    static std::pair<Rgb, Rgb> coloursIn(std::span<const std::uint32_t> pixels) {
        return {pixels[150 * 400 + 175] & 0xffffff, pixels[150 * 400 + 225] & 0xffffff};
    }
    std::pair<Rgb, Rgb> colours() const { return coloursIn(renderInFull(*project, view).pixels); }

    void suggest(ClassId id) const {
        project->derived<Columns>().define(column::suggestion, [id](NodeAccess& node) {
            return ColumnValues(std::vector<std::uint16_t>(node.node().points, id));
        });
    }

    void load(const DrawPlan& plan) const {
        const auto forest = project->forest();
        for (const NodeId id : plan.missing) {
            NodeAccess node(*project, *forest, id, true);
            node.geometry();
            node.labels();
            for (const auto& column : plan.columns) column->of(node);
        }
    }

    TestProject project{sheets(), {.leafPoints = 700}};
    View view{.camera = fromAbove(), .display = {.base = {column::rgb}, .eyeDome = false}};
};

TEST_F(Looks, ATintMixesTheClassIntoAnyBaseOnEachVectorTarget) {
    view.display.tint = 0.25;
    onEachVectorTarget([&] {
        view.display.base = {column::rgb};
        EXPECT_EQ(colours(), std::pair(Rgb{0x14274a}, Rgb{0x101418}));
        view.display.base = {column::height, Ramp::Grey, Interval{-2, -1}};
        EXPECT_EQ(colours(), std::pair(Rgb{0xc7d7f7}, Rgb{0xffffff}));
    });
    view.display.tint = 1;
    EXPECT_EQ(colours().first, carColour);
}

TEST_F(Looks, AFittedRampSpansOnlyWhatIsInPlay) {
    view.display.labels = false;
    view.display.base = {.column = column::range, .ramp = Ramp::Grey};
    const auto rangeNow = [&] {
        Planner planner(*project);
        load(planner.plan(view, 1'000'000));
        return planner.plan(view, 1'000'000).legend.scale->range;
    };
    EXPECT_GT(rangeNow().high, 4);
    view.play.fields[column::range] = {2, 3};
    EXPECT_THAT(rangeNow(),
                testing::FieldsAre(testing::DoubleNear(2.03, 0.03), testing::DoubleNear(2.97, 0.03)));
}

TEST_F(Looks, SuggestionsTintOnlyUnlabelledPointsAndStayUntilTheNextAreIn) {
    view.display.suggestionTint = 1;
    Planner planner(*project);
    const auto drawn = [&] {
        std::vector<std::uint32_t> pixels(std::size_t{400} * 300);
        const DrawPlan plan = planner.plan(view, 1'000'000);
        CpuRaster().render(plan, pixels, Progress());
        load(plan);
        return coloursIn(pixels);
    };
    suggest(40);
    drawn();
    EXPECT_EQ(drawn(), std::pair(carColour, roadColour));
    suggest(0);
    EXPECT_EQ(drawn(), std::pair(carColour, roadColour));
    EXPECT_EQ(drawn(), std::pair(carColour, Rgb{0x101418}));
}

TEST_F(Looks, DarkPointsStandOutFromTheBackgroundOnlyWhenAsked) {
    EXPECT_EQ(colours().second, 0x101418);
    view.display.liftDark = true;
    EXPECT_GT(colours().second & 255, (backgroundColour & 255) + 30);
    view.display.background = 0xffffff;
    EXPECT_EQ(renderInFull(*project, view).pixels[0], 0xffffffff);
}

TEST_F(Looks, EachKindOfMarkHasColoursOfItsOwn) {
    Progress progress;
    const auto all = std::make_shared<const Selection>(select(*project, queryInPlay(*project, {}), progress));
    view.camera.viewHeight = 1;
    view.camera.eye.x = view.camera.target.x = 2.5;
    std::set<std::uint32_t> seen;
    for (const PointState state :
         {PointState::Highlight, PointState::Disagreement, PointState::Finding, PointState::Remark}) {
        view.marks = {{all, state}};
        for (const std::uint32_t pixel : renderInFull(*project, view).pixels) seen.insert(pixel);
    }
    EXPECT_EQ(seen.size(), 1 + 1 + 3 * 2);
}

TEST_F(Looks, ASolidSurfaceHasNoHolesCloseUpOnEachVectorTarget) {
    // The points are 15 pixels apart.
    view.camera.viewHeight = 1;
    view.camera.eye.x = view.camera.target.x = 2.5;
    const auto holes = [&] {
        return std::ranges::count(renderInFull(*project, view).pixels, 0xff000000 | backgroundColour);
    };
    EXPECT_GT(holes(), 400 * 300 / 2);
    view.display.solid = true;
    onEachVectorTarget([&] { EXPECT_LT(holes(), 400 * 300 / 100); });
}

}  // namespace
}  // namespace stipple::test
