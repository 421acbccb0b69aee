#include <gmock/gmock.h>

#include "core/colouring/likeness.h"
#include "core/columns/columns.h"
#include "core/raster/picture.h"
#include "core/review/filter_counts.h"
#include "core/select/point_query.h"
#include "core/store/store.h"
#include "tests/support/brute_force.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr std::size_t records = 6000;

/// One file that makes several segments, with fields that no float holds, a gap, and a clash of names.
class Fielded : public testing::Test {
protected:
    Path write() {
        Random random(5);
        std::string text = fmt::format("ply\nformat binary_little_endian 1.0\nelement vertex {}\n", records);
        for (const char* name : {"x", "y", "z", "stamp", "echo", "gappy", "height", "intensity"})
            text += fmt::format("property double {}\n", name);
        text += "end_header\n";
        for (std::size_t record = 0; record < records; ++record) {
            const Vec3 position = random.within(12);
            const std::array row{position.x,
                                 position.y,
                                 position.z,
                                 3.1e8 + 1e-6 * random.below(100'000),
                                 1.0 + random.below(4),
                                 random.chance(0.2) ? std::nan("") : random.between(-1, 1),
                                 1000 + position.x,
                                 30'000.0 + random.below(200)};
            text.append(reinterpret_cast<const char*>(row.data()), sizeof row);
            std::size_t place = 3;
            for (const char* name : {"stamp", "echo", "gappy", "height", "intensity"})
                values[name].push_back(row[place++]);
        }
        writeFile(folder / "cloud.ply", text);
        return folder / "cloud.ply";
    }

    std::set<std::uint32_t> inPlay(const Project& opened, const Play& play) {
        std::set<std::uint32_t> indices;
        const Selection selection = select(opened, queryInPlay(opened, play), progress);
        for (const NodeId node : selection.nodes()) {
            const std::vector<std::uint32_t> ofNode = opened.store().reader().indices(node);
            for (const std::uint32_t slot : selection.slotsIn(node)) indices.insert(ofNode[slot]);
        }
        return indices;
    }

    std::set<std::uint32_t> byBruteForce(const Play& play) const {
        std::set<std::uint32_t> indices;
        for (std::uint32_t index = 0; index < records; ++index) {
            const auto passes = [&](const auto& filter) {
                const double value = values.at(filter.first)[index];
                return value >= filter.second.low && value <= filter.second.high;
            };
            if (std::ranges::all_of(play.fields, passes)) indices.insert(index);
        }
        return indices;
    }

    std::vector<Path> columnFiles() const {
        std::vector<Path> files;
        for (const auto& entry : std::filesystem::recursive_directory_iterator(project->folder())) {
            if (entry.path().extension() == ".column") files.push_back(entry.path());
        }
        return files;
    }

    TempFolder folder;
    Progress progress;
    std::map<std::string, std::vector<double>> values;
    TestProject project{*openSource(write(), {}, progress), tinyBudgets};
    const Play lastEchoes{.fields = {{"echo", {4, 4}}}};
};

TEST_F(Fielded, FiltersEqualBruteForceOnTheSourcesValues) {
    ASSERT_GT(project->forest()->segments.size(), 1);
    Random random(6);
    for (int round = 0; round < 12; ++round) {
        Play play;
        for (const auto& [name, column] : values) {
            // The ends are values of points, or the nearest doubles that leave those points out.
            auto [low, high] = std::pair<double, double>(
                std::minmax({column[random.below(records)], column[random.below(records)]}));
            if (random.chance(0.5)) low = std::nextafter(low, infinity);
            if (low <= high && random.chance(0.4)) play.fields[name] = {low, high};
        }
        const std::set<std::uint32_t> expected = byBruteForce(play);
        ASSERT_EQ(inPlay(*project, play), expected) << round;
        EXPECT_EQ(countKeptOut(*project, play, Filter::Fields, progress), records - expected.size());
    }
}

TEST_F(Fielded, AColumnCostsNothingUntilUsedAndThenNeedsNoSource) {
    applyScript(*project, labelSquare(400, 10));
    EXPECT_THAT(columnFiles(), testing::IsEmpty());
    inPlay(*project, lastEchoes);
    EXPECT_EQ(columnFiles().size(), project->forest()->segments.size());
    std::filesystem::remove(folder / "cloud.ply");
    project.reopen();
    EXPECT_EQ(inPlay(*project, lastEchoes), byBruteForce(lastEchoes));
    EXPECT_THAT(errorOf([&] { inPlay(*project, {.fields = {{"stamp", {}}}}); }), HasSubstr("cloud.ply"));
}

TEST_F(Fielded, ADamagedColumnIsBuiltAgain) {
    Random random(7);
    inPlay(*project, lastEchoes);
    for (int round = 0; round < 6; ++round) {
        for (const Path& file : columnFiles()) {
            std::string bytes = readFile(file);
            if (round % 3 == 2) bytes.resize(random.below(bytes.size()));
            for (int hit = 0; hit < 40 && !bytes.empty(); ++hit) bytes[random.below(bytes.size())] ^= 0x55;
            writeFile(file, bytes);
        }
        project.reopen();
        ASSERT_EQ(inPlay(*project, lastEchoes), byBruteForce(lastEchoes)) << round;
    }
}

TEST_F(Fielded, AReadOnlyProjectGetsNoFiles) {
    const Project reader(project->folder(), Access::ReadOnly, tinyBudgets);
    EXPECT_EQ(inPlay(reader, lastEchoes), byBruteForce(lastEchoes));
    EXPECT_FALSE(exists(project->geometryFolder() / "columns"));
}

TEST_F(Fielded, ScriptsSetAndClearOneRangeAFieldAndNameWhatIsWrong) {
    const auto selected = [&](const std::string& lines) {
        return applyScript(
            *project,
            R"({"op":"camera","eye":[0,0,500],"target":[0,0,0],"up":[0,1,0],"size":[99,99],"height":99}
{"op":"filter","field":"echo","between":[1,1]}
{"op":"filter","field":"echo","between":[4,4]}
{"op":"filter","field":"gappy","between":[0,1]}
)" + lines + R"(
{"op":"select","shape":{"rectangle":[0,0,99,99]}})");
    };
    const auto count = [&](const Play& play) {
        return fmt::format(R"("selected":{}}})", byBruteForce(play).size());
    };
    EXPECT_THAT(selected(""), HasSubstr(count({.fields = {{"echo", {4, 4}}, {"gappy", {0, 1}}}})));
    EXPECT_THAT(selected(R"({"op":"filter","field":"gappy","between":null})"), HasSubstr(count(lastEchoes)));
    for (const auto& [line, cause] :
         {std::pair{R"({"op":"filter","field":"ekko","between":[0,1]})", "there are intensity, stamp, echo"},
          {R"({"op":"filter","field":"echo"})", "`between` is missing"},
          {R"({"op":"filter","field":"echo","between":[2,1]})", "in that order"},
          {R"({"op":"display","base":"ekko"})", "no field \"ekko\""},
          {R"({"op":"display","tint":1.5})", "from 0 to 1"}})
        EXPECT_THAT(errorOf([&] { applyScript(*project, line); }), HasSubstr(cause));
}

TEST_F(Fielded, AFieldComesBeforeStipplesColumnExceptInTheReleasedColourings) {
    const auto legendOf = [&](const char* name) {
        BaseColours colours(*project, {.column = name, .fitted = true}, {});
        colours.fitToPlay(*project, {}, progress);
        return colours.legend();
    };
    EXPECT_LT(legendOf("height").scale->range.high, 13);
    EXPECT_GT(legendOf("source:height").scale->range.low, 980);
    EXPECT_EQ(inPlay(*project, {.fields = {{"height", {900, 1100}}}}).size(), records);
    EXPECT_EQ(inPlay(*project, {.fields = {{"stipple:height", {-13, 13}}}}).size(), records);
    EXPECT_EQ(legendOf("echo").scale->values, (std::vector<double>{1, 2, 3, 4}));
    EXPECT_EQ(legendOf("stamp").scale->ramp, Ramp::Spectrum);
}

TEST_F(Fielded, APictureHasAColourForEachFewValueAndEachStepOfANarrowRange) {
    const auto colours = [&](const BaseColouring& base) {
        const Picture picture =
            renderInFull(*project, {.camera = fromAbove(), .display = {.base = base, .eyeDome = false}});
        return std::set(picture.pixels.begin(), picture.pixels.end()).size() - 1;
    };
    EXPECT_EQ(colours({"echo"}), 4);
    EXPECT_EQ(colours({"intensity", Ramp::Grey, Interval{30'000, 30'009}}), 10);
    EXPECT_GT(colours({"stamp"}), 200);
}

TEST_F(Fielded, SimilarPointsShareAValueUntilTheWheelWidensIt) {
    const Hit hit = pick(*project, fromAbove(), {}, {{200, 150}, 30}).value();
    BaseColours colours(*project, {"echo"}, {});
    colours.fitToPlay(*project, {}, progress);
    Likeness likeness = likenessAt(*project, hit, colours.legend(), nullptr, progress);
    const double echo = values["echo"][hit.id.index];
    Play play;
    likeness.filter(play);
    EXPECT_EQ(play.fields.at("echo"), (Interval{echo, echo}));
    likeness.widen(1);
    likeness.filter(play);
    EXPECT_EQ(play.fields.at("echo"), (Interval{echo - 1, echo + 1}));
    EXPECT_THAT(project->derived<Columns>().fieldsAt(hit.id, progress),
                testing::Contains(std::pair<std::string, double>("stamp", values["stamp"][hit.id.index])));
}

TEST(ColumnValues, TakeTheSmallestTypeThatLosesNothing) {
    for (const auto& [value, bytes] :
         {std::pair{255.0, 1}, {256, 2}, {-1, 4}, {4e9, 4}, {0.5, 4}, {0.1, 8}, {1e300, 8}, {infinity, 4}}) {
        const ColumnValues values = ColumnValues::exactly(std::array{value});
        EXPECT_EQ(values[0], value);
        EXPECT_EQ(values.bytes().size(), bytes) << value;
    }
}

}  // namespace
}  // namespace stipple::test
