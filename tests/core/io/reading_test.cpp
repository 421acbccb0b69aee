// What a source says about itself.

#include <fmt/format.h>

#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

class SourceFacts : public ::testing::Test {
protected:
    std::unique_ptr<Source> sourceOf(const Path& name, std::string_view content,
                                     const SourceOptions& options = {}) {
        writeFile(folder / name, content);
        return open(folder / name, options);
    }

    static LasFile::Record geoKeys(const std::vector<std::pair<std::uint16_t, std::uint16_t>>& keys) {
        std::string content = bytesOf<std::uint16_t>({1, 1, 0, static_cast<std::uint16_t>(keys.size())});
        for (const auto& [key, value] : keys) content += bytesOf<std::uint16_t>({key, 0, 1, value});
        return {"LASF_Projection", 34735, content};
    }

    TempFolder folder;
};

TEST_F(SourceFacts, TheReadingSurvivesStorageAndOutlastsAGuess) {
    const SourceOptions reading =
        sourceOf("a.xyz", "1.5 2 3 10 20 30\n", {.metresPerUnit = 0.01, .up = Vec3{0, -1, 0}})
            ->info()
            .reading;
    EXPECT_EQ(sourceOptionsFromJson(toJson(reading)), reading);
    EXPECT_EQ(reading.columns, "x,y,z,red,green,blue");
    EXPECT_TRUE(sourceOf("a.xyz", "1.5 2 3 0 0 1\n", reading)->info().hasColour);
    EXPECT_EQ(sourceOptionsFromJson("{}").edition, Edition::First);
}

TEST_F(SourceFacts, UnitsComeFromTheCoordinateSystem) {
    const auto frameOf = [&](const LasFile& file) { return sourceOf("a.las", file.bytes())->info().frame; };
    EXPECT_EQ(frameOf({}), WorldFrame{});
    EXPECT_EQ(frameOf({.vlrs = {geoKeys({{3076, 9002}})}}), (WorldFrame{0.3048, 0.3048}));
    EXPECT_EQ(frameOf({.vlrs = {geoKeys({{3076, 9001}, {4099, 9003}})}}), (WorldFrame{1, 1200.0 / 3937}));
    EXPECT_EQ(
        frameOf({.evlrs = {LasFile::wkt(R"w(COMPD_CS["a (ft)",PROJCS["p",GEOGCS["g",UNIT["degree",0.017]],)w"
                                        R"(UNIT["metre",1]],VERT_CS["v",UNIT["foot",0.3048]]])")}}),
        (WorldFrame{1, 0.3048}));
    EXPECT_EQ(frameOf({.vlrs = {LasFile::wkt(
                           R"(PROJCRS["p",CONVERSION["c",PARAMETER["e",5,LENGTHUNIT["metre",1]]],)"
                           R"( AXIS["x",east,LENGTHUNIT["foot",0.3048]]])")}}),
              (WorldFrame{0.3048, 0.3048}));
}

TEST_F(SourceFacts, OnlyADepthImageHasYDown) {
    const auto upOf = [&](bool pinhole) {
        std::string text = "FIELDS x y z\nWIDTH 12\nHEIGHT 12\nPOINTS 144\nDATA ascii\n";
        for (int row = -6; row < 6; ++row) {
            for (int column = -6; column < 6; ++column) {
                const double z = 2 + 0.05 * column, spread = pinhole ? z / 20 : 1;
                text += fmt::format("{} {} {}\n", column * spread, row * spread, z);
            }
        }
        return sourceOf("a.pcd", text)->info().frame.up;
    };
    EXPECT_EQ(upOf(true), (Vec3{0, -1, 0}));
    EXPECT_EQ(upOf(false), (Vec3{0, 0, 1}));
}

TEST_F(SourceFacts, FilesInOneSystemOrSideBySideAreTiles) {
    const auto write = [&](const char* name, double x, std::uint16_t system) {
        LasFile file{.points = {{x, 0, 0}, {x + 10, 10, 1}}};
        if (system != 0) file.vlrs.push_back(geoKeys({{3072, system}}));
        writeFile(folder / name, file.bytes());
    };
    const auto kindOf = [&](double x, std::uint16_t first, std::uint16_t second) {
        write("a.las", 0, first);
        write("b.las", x, second);
        return open(folder.path())->info().kind;
    };
    EXPECT_EQ(kindOf(1, 2154, 2154), SourceKind::Tiles);
    EXPECT_FALSE(open(folder.path(), sourceOptionsFromJson("{}"))->info().posed);
    EXPECT_EQ(kindOf(10, 0, 0), SourceKind::Tiles);
    EXPECT_EQ(kindOf(1, 0, 0), SourceKind::Drive);
    EXPECT_EQ(kindOf(10, 2154, 2992), SourceKind::Drive);
    EXPECT_THAT(warningsOf(folder.path()), HasSubstr("two coordinate systems"));
    EXPECT_EQ(open(folder.path(), {.sameFrame = true})->info().kind, SourceKind::Tiles);
}

TEST_F(SourceFacts, FieldsAreReadAtFullPrecisionThroughASubset) {
    writeFile(folder / "a.csv", "x,y,z,label\n1,2,3,10\n");
    writeFile(folder / "b.csv", "x,y,z,Remission,GPS time,name\n1,2,3,0.5,1700000000.123456,oak\n");
    const auto source = open(folder.path());
    EXPECT_THAT(source->info().fields, ElementsAre("intensity", "GPS_time"));
    EXPECT_TRUE(std::isnan(source->fieldAt(0, "GPS_time", 0)));
    EXPECT_TRUE(source->labelled(0));

    SourceInfo info = source->info();
    info.scans.erase(info.scans.begin());
    const auto second = subsetOf(*source, std::array<std::size_t, 1>{1}, info);
    EXPECT_THAT(fieldOf(*second, "GPS_time"), ElementsAre(1700000000.123456));
    EXPECT_FALSE(second->labelled(0));
    EXPECT_EQ(sourceOf("c.las", LasFile().bytes())->fieldAt(0, "gps_time", 1), 0.5);
}

TEST_F(SourceFacts, PrecisionFollowsTheStorage) {
    const Vec3 far{1000, 0, 0};
    EXPECT_EQ(sourceOf("a.las", LasFile().bytes())->precision(0).at(far), 0.01);
    EXPECT_NEAR(sourceOf("a.bin", bytesOf<float>({1, 2, 3, 0}))->precision(0).at(far), 1.2e-4, 1e-5);
    EXPECT_DOUBLE_EQ(sourceOf("a.xyz", "0.125 40.331 7.5\n")->precision(0).at(far), 1e-3);
    EXPECT_DOUBLE_EQ(sourceOf("a.xyz", "0.123456 40.3317 7.5\n")->precision(0).at(far), 1e-2);
}

TEST_F(SourceFacts, FallbackClassesApplyOnlyToAGuess) {
    const SourceOptions ours{.fallbackSchema = Schema{.name = "ours", .unlabelledIds = {9}}};
    const auto bare = sourceOf("a.xyz", "1 2 3\n", ours);
    EXPECT_FALSE(bare->info().ownClasses);
    EXPECT_EQ(labelsOf(*bare), (Labels{{9}}));
    writeFile(folder / "a.classes.json", R"({"name":"theirs","classes":[]})");
    EXPECT_EQ(open(folder / "a.xyz", ours)->info().schema.name, "theirs");
    EXPECT_TRUE(open(folder / "a.xyz", ours)->info().ownClasses);
}

TEST_F(SourceFacts, LasNoDataIsNoInstanceAndDegreesAreFoundInExtendedRecords) {
    const LasFile trees{.vlrs = {LasFile::extraField("instance", 65535)}, .extraBytes = "\xFF\xFF"};
    EXPECT_EQ(labelsOf(*sourceOf("a.las", trees.bytes())), (Labels{{2, 2}}));

    std::string degrees = LasFile{.evlrs = {LasFile::wkt(R"(GEOGCS["WGS 84"])")}}.bytes();
    degrees.replace(131, 8, bytesOf<double>({1e-7}));
    writeFile(folder / "b.las", degrees);
    EXPECT_THAT(refusal(folder / "b.las"), HasSubstr("degrees"));
    EXPECT_EQ(refusal(folder / "b.las", sourceOptionsFromJson("{}")), "no error");
}

}  // namespace
}  // namespace stipple::test
