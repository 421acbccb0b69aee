#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "core/boxes/box_files.h"
#include "core/io/paths.h"
#include "core/io/sequence/nuscenes_tables.h"
#include "core/project/importer.h"
#include "core/review/label_set.h"
#include "tests/core/io/io_support.h"

namespace stipple::test {
namespace {

using Json = nlohmann::json;

constexpr Label car = 17, road = 24;

/// Two scenes, of the scans a and b and of the scan c. Each has four points with one ring.
class NuScenesSet : public ::testing::Test {
protected:
    void writeSet(const Path& tablesAt = "v1.0-mini") {
        tables = root / tablesAt;
        Json data;
        for (const std::string token : {"a", "b", "c"}) {
            writeFile(root / "lidar" / (token + ".bin"),
                      bytesOf<float>({1, 2, 3, 9, 0, 4, 5, 6, 9, 0, 7, 8, 9, 9, 0, 1, 1, 1, 9, 0}));
            data.push_back({{"token", token},
                            {"sample_token", token == "c" ? "s2" : "s1"},
                            {"ego_pose_token", "e"},
                            {"calibrated_sensor_token", "e"},
                            {"timestamp", token[0]},
                            {"is_key_frame", true},
                            {"filename", "lidar/" + token + ".bin"}});
        }
        writeFile(tables / "sample_data.json", data.dump(0));
        writeFile(tables / "scene.json", R"([{"token":"1","name":"one"},{"token":"2","name":"two"}])");
        writeFile(tables / "sample.json",
                  R"([{"token":"s1","scene_token":"1"},{"token":"s2","scene_token":"2"}])");
        for (const char* name : {"ego_pose.json", "calibrated_sensor.json"})
            writeFile(tables / name, R"([{"token":"e","translation":[1,0,0],"rotation":[1,0,0,0]}])");
        writeFile(tables / "category.json", R"([{"token":"k","name":"vehicle.car","description":""}])");
    }

    std::unique_ptr<Source> scene(const char* name) const { return open(root, {.scene = name}); }

    /// What the devkit asserts as it loads.
    void expectLoadable(std::size_t files) const {
        for (const std::string kind : {"lidarseg", "panoptic"}) {
            const Json rows = Json::parse(readFile(tables / (kind + ".json")));
            EXPECT_EQ(rows.size(), files);
            EXPECT_EQ(std::ranges::count(listFolder(root / kind / "v1.0-mini"),
                                         kind == "lidarseg" ? ".bin" : ".npz", extensionOf),
                      files);
            for (const Json& row : rows) {
                EXPECT_EQ(row["token"], row["sample_data_token"]);
                EXPECT_TRUE(exists(root / row["filename"].get<std::string>()));
            }
        }
        const Json categories = Json::parse(readFile(tables / "category.json"));
        EXPECT_EQ(categories.size(), 32);
        EXPECT_EQ(categories[0],
                  Json::parse(R"({"token":"k","name":"vehicle.car","description":"","index":17})"));
        for (const Json& row : categories) EXPECT_TRUE(row.contains("index"));
    }

    TempFolder folder;
    Path root = folder / "set", tables;
    const Labels labels{{makeLabel(car, 5), makeLabel(car, 999), road, 0},
                        {road, road, road, makeLabel(car, 5)}};
};

TEST_F(NuScenesSet, ExportsOfItsScenesAddUpToWhatTheDevkitLoads) {
    writeSet();
    exportTo(root, *scene("one"), labels);
    expectLoadable(2);
    exportTo(folder / "out", *scene("two"), {{road, 0, 0, 0}});
    for (const Path& file : std::filesystem::recursive_directory_iterator(folder / "out")) {
        if (is_regular_file(file)) writeFile(root / file.lexically_relative(folder / "out"), readFile(file));
    }
    expectLoadable(3);
    EXPECT_EQ(labelsOf(*scene("one")), labels);
}

TEST_F(NuScenesSet, ItsLabelsComeBackByTheirTokensAndItsTablesAreNotWrittenOver) {
    writeSet();
    exportTo(folder / "out", *scene("one"), labels);
    Progress progress;
    Importer importer(root, folder / "project", {.scene = "one"}, progress);
    importer.run(progress);
    const LabelSet ours(*importer.project());
    for (const char* place : {"out", "out/lidarseg/v1.0-mini"}) {
        std::vector<Label> read(labels[0].size());
        LabelSet(folder / place, ours, progress).read({0, 0}, read);
        EXPECT_EQ(read, labels[0]) << place;
    }
    EXPECT_THAT(errorOf([&] { exportBoxes(*importer.project(), tables, "nuscenes", false, progress); }),
                HasSubstr("own tables"));
}

TEST_F(NuScenesSet, PanopticLabelsGiveTheInstancesWithOrWithoutLidarseg) {
    writeSet();
    exportTo(root, *scene("one"), labels);
    for (const char* name : {"a", "b"})
        remove(root / fmt::format("lidarseg/v1.0-mini/{}_lidarseg.bin.instances", name));
    EXPECT_EQ(labelsOf(*scene("one")), labels);
    EXPECT_EQ(labelsOf(*open(root, {.recordWidth = 5, .scene = "one", .edition = Edition::First}))[0][0],
              car);

    // Where the two differ, lidarseg has the class, and an export of no edit keeps both.
    writeFile(root / "lidarseg/v1.0-mini/a_lidarseg.bin", "\x18\x11\x18\x18");
    EXPECT_THAT(labelsOf(*scene("one"))[0], ElementsAre(road, makeLabel(car, 999), road, road));
    exportTo(folder / "out", *scene("one"), labelsOf(*scene("one")));
    for (const char* name : {"lidarseg/v1.0-mini/a_lidarseg.bin", "panoptic/v1.0-mini/a_panoptic.npz",
                             "v1.0-mini/lidarseg.json"})
        EXPECT_EQ(readFile(folder / "out" / name), readFile(root / name));

    remove_all(root / "lidarseg");
    EXPECT_EQ(labelsOf(*scene("one")), labels);
    Labels beyond = labels;
    beyond[0][0] = makeLabel(car, 1000);
    EXPECT_THAT(joined(exportTo(root, *scene("one"), beyond)), HasSubstr("up to 999"));
    EXPECT_EQ(labelsOf(*scene("one")), beyond);
}

TEST_F(NuScenesSet, OtherDataSetsHaveOtherFoldersAndCategories) {
    for (const char* place : {"annotation", "v1.01-train/v1.01-train"}) {
        remove_all(root);
        writeSet(place);
        EXPECT_EQ(positionsOf(*scene("two"))[1], (Vec3{4, 5, 6}));
        EXPECT_EQ(scene("two")->info().schema.name, "nuScenes lidarseg");
    }
    writeFile(tables / "category.json", R"([{"name":"bus"},{"name":"car"}])");
    EXPECT_EQ(scene("one")->info().schema.describe(2).name, "car");
    writeFile(tables / "category.json", R"([{"name":"road","index":0},{"name":"car","index":4}])");
    EXPECT_EQ(scene("one")->info().schema.describe(4).name, "car");
    EXPECT_FALSE(scene("one")->info().schema.isUnlabelled(0));

    remove(root / "lidar/a.bin");
    EXPECT_THAT(warningsOf(root, {.scene = "one"}), HasSubstr("1 scans"));
    remove(root / "lidar/b.bin");
    rename(root / "lidar/c.bin", root / "lidar/other.bin");
    EXPECT_THAT(warningsOf(root), HasSubstr("name none of the scans"));
    EXPECT_EQ(positionsOf(*open(root))[1], (Vec3{4, 5, 6}));
}

TEST(NuScenesTable, IsCutIntoRowsWhateverTheirStringsHold) {
    const TempFolder folder;
    std::mt19937 random(2);
    Json rows, read;
    for (int i = 0; i < 3000; ++i) {
        std::string text(random() % 900, ' ');
        for (char& c : text) c = "{}[]\"\\, a"[random() % 9];
        rows.push_back({{"text", text}, {"inner", {{"n", i}}}});
    }
    writeFile(folder / "t.json", rows.dump(1));
    forEachRow(folder / "t.json", [&](const Json& row) { read.push_back(row); });
    EXPECT_TRUE(read == rows);
    writeFile(folder / "t.json", rows.dump().substr(0, 5000));
    EXPECT_THAT(errorOf([&] { forEachRow(folder / "t.json", [](const Json&) {}); }), HasSubstr("truncated"));
}

}  // namespace
}  // namespace stipple::test
