// An export loses nothing in silence, and never writes over what is not its own.

#include "core/io/formats/las/las_header.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "tests/core/io/io_support.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using ::testing::Not;

class ExportRules : public ::testing::Test {
protected:
    std::unique_ptr<Source> sourceOf(const Path& name, std::string_view content,
                                     const SourceOptions& options = {}) {
        writeFile(folder / name, content);
        return open(folder / name, options);
    }

    /// Three scans of one point, 100 m apart.
    std::unique_ptr<Source> drive() {
        for (const std::string name : {"000000", "000001", "000002"}) {
            writeFile(folder / ("s/velodyne/" + name + ".bin"), bytesOf<float>({1, 2, 3, 200}));
            writeFile(folder / ("s/labels/" + name + ".label"), bytesOf<Label>({40}));
        }
        writeFile(folder / "s/poses.txt",
                  "1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 100 0 1 0 0 0 0 1 0\n1 0 0 200 0 1 0 0 0 0 1 0\n");
        return open(folder / "s");
    }

    TempFolder folder;
    const std::string lambert =
        R"(PROJCS["RGF93",GEOGCS["g",UNIT["degree",0.017]],UNIT["metre",1],AUTHORITY["EPSG","2154"]])";
};

TEST_F(ExportRules, AnIgnoredLabelFieldGainsOneColumnHoweverOftenItIsExported) {
    const std::string table = "x,y,z,label\n1,2,3,26\n";
    const SourceOptions kept = sourceOf("a.csv", table, {.labelField = "none"})->info().reading;
    for (const SourceOptions& reading : {kept, sourceOptionsFromJson(R"({"label_field":"none"})")}) {
        writeFile(folder / "a.csv", table);
        for (const Label label : {10, 30, 50}) {
            EXPECT_THAT(joined(exportTo(folder / "a.csv", *open(folder / "a.csv", reading), {{label}})),
                        HasSubstr("--label-field new_label"));
        }
        EXPECT_EQ(readFile(folder / "a.csv"), "x,y,z,label,new_label\n1,2,3,26,50\n");
    }
}

TEST_F(ExportRules, ARangeKeepsThePosesOfAnEarlierExport) {
    const auto source = drive();
    const Labels labels = labelsOf(*source);
    exportTo(folder / "ply", *source, labels, {.format = "ply"});
    exportTo(folder / "ply", *source, labels, {.format = "ply", .scans = {{1, 2}}});
    EXPECT_EQ(open(folder / "ply")->info().scans.at(2).pose.origin().x, 200);

    const auto copy = open(folder / "ply");
    EXPECT_THAT(joined(exportTo(folder / "kitti", *copy, labels, {.format = "semantickitti"})),
                HasSubstr("0 to 1"));
    EXPECT_THAT(errorOf([&] {
                    exportTo(folder / "kitti", *copy, labels, {.format = "semantickitti", .scans = {{1, 2}}});
                }),
                HasSubstr("holds other scans, such as 000002.bin"));
    EXPECT_EQ(open(folder / "kitti")->info().scans.at(2).pose.origin().x, 200);
}

TEST_F(ExportRules, PackedTextHoldsEveryInstance) {
    const auto source = sourceOf("a.csv", "x,y,z,label\n1,2,3,19660810\n");
    exportTo(folder / "o.csv", *source, {{makeLabel(11, 60000)}});
    EXPECT_EQ(labelsOf(*open(folder / "o.csv")), (Labels{{makeLabel(11, 60000)}}));
}

TEST_F(ExportRules, AnUneditedRoomTakesItsLabelsAlong) {
    const std::string room = "1.5 2.5 3.5 10 20 30\n4.5 5.5 6.5 40 50 60\n";
    writeFile(folder / "room/Annotations/chair_3.txt", room.substr(0, 21));
    const auto source = sourceOf("room/room.txt", room);
    exportTo(folder / "out/room.txt", *source, labelsOf(*source));
    EXPECT_EQ(readFile(folder / "out/room.txt"), room);
    EXPECT_EQ(labelsOf(*open(folder / "out/room.txt")), (Labels{{makeLabel(8, 3), 65535}}));
    EXPECT_EQ(open(folder / "out/room.txt")->info().schema.describe(8).name, "chair");
}

TEST_F(ExportRules, PlainInstancesAreNotTakenForKitti360s) {
    const auto source = sourceOf("a.csv", "x,y,z,semantic,instance\n1,2,3,0,0\n");
    EXPECT_THAT(exportTo(folder / "o.csv", *source, {{makeLabel(1, 1005)}}), IsEmpty());
    EXPECT_EQ(labelsOf(*open(folder / "o.csv")), (Labels{{makeLabel(1, 1005)}}));

    const Labels lookalike{{makeLabel(26, 26005)}};
    EXPECT_THAT(joined(exportTo(folder / "a.csv", *source, lookalike)), HasSubstr("--instance-form plain"));
    EXPECT_EQ(labelsOf(*open(folder / "a.csv", source->info().reading)), lookalike);
}

TEST_F(ExportRules, ClassNamesBesideAnExportAreNeverStale) {
    const auto source = drive();
    const Labels labels = labelsOf(*source);
    exportTo(folder / "plain", *source, labels);
    EXPECT_THAT(listFolder(folder / "plain"), ElementsAre(folder / "plain/labels"));

    writeFile(folder / "m.yaml", "learning_map: {0: 0, 40: 1}\n");
    exportTo(folder / "s", *source, labels, {.classMap = folder / "m.yaml"});
    EXPECT_EQ(open(folder / "s")->info().schema.describe(1).name, "road");
    exportTo(folder / "s", *source, labels);
    EXPECT_EQ(open(folder / "s")->info().schema, source->info().schema);
}

TEST_F(ExportRules, AddedClassesGoBesideAndJoinAColleagues) {
    const auto exportWith = [&](ClassId id, const char* name) {
        Schema schema = *findPreset("semantickitti");
        schema.classes.push_back({id, name});
        exportTo(folder / "a.csv", *sourceOf("a.csv", "x,y,z\n1,2,3\n", {.schema = schema}), {{id}});
    };
    exportWith(12, "carton");
    exportWith(14, "bottle");
    const Schema schema = open(folder / "a.csv")->info().schema;
    EXPECT_EQ(schema.describe(12).name, "carton");
    EXPECT_EQ(schema.describe(14).name, "bottle");
}

TEST_F(ExportRules, AConversionBesideTheSourceLeavesItsLabelsAndNames) {
    const std::string labels = bytesOf<Label>({10, 40});
    writeFile(folder / "c.label", labels);
    const auto source = sourceOf("c.xyz", "1 2 3\n4 5 6\n");
    EXPECT_THAT(errorOf([&] { exportTo(folder / "c.bin", *source, {{10, 40}}, {.onlyClasses = {10}}); }),
                HasSubstr("c.label"));
    EXPECT_EQ(readFile(folder / "c.label"), labels);
    EXPECT_FALSE(exists(folder / "c.bin"));

    writeFile(folder / "m.yaml", "{10: 40, 40: 10}");
    exportTo(folder / "c.ply", *source, {{10, 40}}, {.classMap = folder / "m.yaml"});
    EXPECT_EQ(open(folder / "c.xyz")->info().schema.describe(10).name, "car");
    EXPECT_EQ(open(folder / "c.ply")->info().schema.describe(10).name, "road");
}

TEST_F(ExportRules, GoesThroughALinkAndTellsOfReplacedLabels) {
    if (!onPosix()) GTEST_SKIP() << "no links";
    const auto source = drive();
    fs::create_directories(folder / "out/labels");
    fs::create_symlink("../../s/labels/000001.label", folder / "out/labels/000001.label");
    struct Cars final : LabelFeed {
        void read(PointId, std::span<Label> labels) override { std::ranges::fill(labels, 10); }
    } cars;
    Progress progress;
    std::vector<std::uint32_t> heard;
    const auto run = [&](bool stop) {
        exportLabels(*source, cars, source->info().schema, folder / "out", {}, progress, {},
                     [&](std::span<const std::uint32_t> scans) {
                         heard.assign(scans.begin(), scans.end());
                         if (stop) fail("stop");
                     });
    };
    EXPECT_EQ(errorOf([&] { run(true); }), "stop");
    EXPECT_THAT(heard, ElementsAre(1));
    EXPECT_EQ(labelsOf(*source), (Labels{{40}, {40}, {40}}));
    run(false);
    EXPECT_TRUE(is_symlink(folder / "out/labels/000001.label"));
    EXPECT_EQ(labelsOf(*source), (Labels{{40}, {10}, {40}}));
}

TEST_F(ExportRules, LasBoundsHoldTheRoundedPoints) {
    const auto source = sourceOf("a.xyz", "0.00004 -7.123456 1.99996\n500.00006 3.333333 9.55555\n");
    exportTo(folder / "o.las", *source, labelsOf(*source));
    EXPECT_EQ(LasHeader(File(folder / "o.las", File::Mode::Read)).bounds(),
              boundsOf(positionsOf(*open(folder / "o.las"))));
}

TEST_F(ExportRules, FarPointsAreDoublesWithANoteOrFloatsFromAnOrigin) {
    const auto source = sourceOf("a.xyz", "500000.125 5000000.125 10\n500002.125 5000002.125 11\n");
    EXPECT_THAT(joined(exportTo(folder / "a.pcd", *source, {{1, 2}})), HasSubstr("--local-origin"));
    EXPECT_THAT(joined(exportTo(folder / "b.ply", *source, {{1, 2}}, {.localOrigin = true})),
                HasSubstr("(500001, 5000001, 9)"));
    EXPECT_THAT(readFile(folder / "b.ply"),
                AllOf(HasSubstr("property float x"), HasSubstr("property int label")));
    EXPECT_EQ(positionsOf(*open(folder / "b.ply"))[0], (Vec3{-0.875, -0.875, 1}));
}

TEST_F(ExportRules, LasKeepsWhatItsExtendedRecordsAndTimeOffsetSay) {
    const auto source =
        sourceOf("a.las", LasFile{.evlrs = {LasFile::wkt(lambert), LasFile::extraField("amplitude")},
                                  .extraBytes = bytesOf<std::uint16_t>({777}),
                                  .timeOffset = 1400}
                              .bytes());
    exportTo(folder / "some.las", *source, {{2, 6}}, {.onlyClasses = {6}});
    EXPECT_THAT(readFile(folder / "some.las"), HasSubstr(lambert));
    EXPECT_THAT(fieldOf(*open(folder / "some.las"), "gps_time"), ElementsAre(4e8 + 0.5));

    const Labels labels{{2, makeLabel(6, 9)}};
    exportTo(folder / "b.las", *source, labels);
    EXPECT_EQ(labelsOf(*open(folder / "b.las")), labels);
    EXPECT_THAT(fieldOf(*open(folder / "b.las"), "amplitude"), ElementsAre(777, 777));
    const LasHeader header(File(folder / "b.las", File::Mode::Read));
    EXPECT_EQ(std::ranges::count_if(header.descriptions(), &Vlr::describesExtraBytes), 1);
}

TEST_F(ExportRules, AFieldThatLasHasAnotherUseForIsKeptBesideIt) {
    const auto source =
        sourceOf("a.csv", "x,y,z,label,classification,user_data,return_number\n1,1,1,40,2,300,3\n");
    EXPECT_THAT(joined(exportTo(folder / "a.las", *source, {{40}})), HasSubstr("source_classification"));
    const auto las = open(folder / "a.las");
    EXPECT_THAT(fieldOf(*las, "source_classification"), ElementsAre(2));
    EXPECT_THAT(fieldOf(*las, "source_user_data"), ElementsAre(300));
    EXPECT_THAT(fieldOf(*las, "return_number"), ElementsAre(3));
}

TEST_F(ExportRules, TilesKeepOneLayout) {
    const std::string tile = LasFile{.vlrs = {LasFile::wkt(lambert)}}.bytes();
    for (const char* name : {"t/a.las", "t/b.las"}) writeFile(folder / name, tile);
    const auto source = open(folder / "t");
    const Labels labels{{2, 2}, {2, makeLabel(2, 1)}};
    exportTo(folder / "all", *source, labels);
    EXPECT_EQ(file_size(folder / "all/a.las"), file_size(folder / "all/b.las"));
    EXPECT_EQ(labelsOf(*open(folder / "all")), labels);

    EXPECT_THAT(joined(exportTo(folder / "classes", *source, labels, {.classesOnly = true})),
                Not(HasSubstr("Added")));
    EXPECT_TRUE(readFile(folder / "classes/b.las") == tile);
}

}  // namespace
}  // namespace stipple::test
