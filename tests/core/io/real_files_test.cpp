// Files from each format's own projects, against what PCL and PDAL find in them.

#include <nlohmann/json.hpp>

#include "core/io/formats/formats.h"
#include "core/io/formats/pdal.h"
#include "core/io/paths.h"
#include "core/io/schema_file.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

using Json = nlohmann::json;

void expectContent(const Source& source, const Json& expected) {
    Box bounds;
    std::map<std::string, int> classes;
    const std::vector<Record> records = recordsOf(source);
    for (const Record& record : records) {
        if (record.position.finite()) bounds.extend(record.position);
        ++classes[std::to_string(classOf(record.label))];
    }
    EXPECT_EQ(records.size(), expected["points"].get<std::size_t>());
    if (expected.contains("classes")) {
        EXPECT_EQ(classes, expected["classes"].get<decltype(classes)>());
    }
    for (int axis = 0; axis < 3 && expected.contains("min"); ++axis) {
        const double tolerance = 1e-7 * std::max(1.0, std::abs(bounds.max[axis]));
        EXPECT_NEAR(bounds.min[axis], expected["min"][axis].get<double>(), tolerance);
        EXPECT_NEAR(bounds.max[axis], expected["max"][axis].get<double>(), tolerance);
    }
}

void expectRoundTrips(const Path& file, const Source& source) {
    const TempFolder folder;
    const bool readOnly = file.extension() == ".e57" || file.extension() == ".ptx";
    const Path out = folder / (readOnly ? "out.ply" : file.filename());
    Labels labels = labelsOf(source);
    exportTo(out, source, labels);
    if (!readOnly && file.stem().extension() != ".copc") {
        EXPECT_TRUE(readFile(out) == readFile(file));
    }
    labels[0].back() = makeLabel(259, 7);
    for (const Path& edited : {out, folder / "other.pcd"}) {
        exportTo(edited, source, labels);
        EXPECT_TRUE(labelsOf(*open(edited)) == labels) << edited;
    }
    if (!readOnly) {
        EXPECT_EQ(open(out)->info().scans[0].fingerprint, source.info().scans[0].fingerprint);
    }
}

void expectListedFiles(const Path& list, bool throughPdal) {
    const Json files = Json::parse(readFile(list));
    for (const auto& [name, expected] : files.items()) {
        SCOPED_TRACE(name);
        const Path file = list.parent_path() / name;
        const std::string format = formatOf(file);
        if (throughPdal != (format == "laz" || isReadOnlyFormat(format))) continue;
        const std::string message = refusal(file);
        if (expected.contains("open_or_explain") && message == "no error") continue;
        if (!expected.contains("points")) {
            EXPECT_THAT(message, AllOf(HasSubstr(Path(name).make_preferred().string()),
                                       HasSubstr(expected.value("refuse", ""))));
            continue;
        }
        EXPECT_EQ(errorOf([&] {
                      const auto source = open(file);
                      expectContent(*source, expected);
                      expectRoundTrips(file, *source);
                  }),
                  "no error");
    }
}

TEST(RealFiles, OpenAsExpectedAndSurviveAnEdit) {
    const auto list = realData("formats/expected.json");
    if (!list) GTEST_SKIP() << "no real data";
    expectListedFiles(*list, false);
}

TEST(RealFiles, OpenThroughPdalAndSurviveAnEdit) {
    const auto list = realData("formats/expected.json");
    if (!list) GTEST_SKIP() << "no real data";
    if (!findPdal()) GTEST_SKIP() << "no pdal";
    expectListedFiles(*list, true);
}

TEST(RealFiles, DataSetsAreRecognised) {
    const auto root = realData("");
    if (!root) GTEST_SKIP() << "no real data";
    EXPECT_EQ(open(*root / "rellis3d")->info().schema.name, "RELLIS-3D");
    EXPECT_EQ(open(*root / "nuscenes")->info().scans[0].records, 34688);
    EXPECT_EQ(open(*root / "nuscenes")->info().schema.name, "nuScenes lidarseg");
    EXPECT_EQ(recordsOf(*open(*root / "sustechpoints")).size(), 66781);
    const auto still =
        open(*root / "pcd-sequence", {.poses = *root / "pcd-sequence/top_center_lidar-utm.txt"});
    EXPECT_NEAR(still->info().scans[4].pose.origin().x, 11724271.1028836, 1e-6);
    EXPECT_THAT(still->info().warnings, IsEmpty());
    for (const Path& file : listFolder(*root / "classes")) {
        const ClassInfo ten = loadSchema(file).describe(10);
        EXPECT_TRUE(ten.name == "asphalt" || (ten.name == "car" && ten.colour == 0x6496F5)) << file;
    }
}

}  // namespace
}  // namespace stipple::test
