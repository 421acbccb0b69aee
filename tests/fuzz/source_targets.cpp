#include <stdexcept>

#include "core/io/arrays/zip.h"
#include "core/io/export.h"
#include "core/io/formats/formats.h"
#include "core/io/schema_file.h"
#include "core/io/sequence/source_files.h"
#include "core/project/importer.h"
#include "tests/fuzz/targets.h"
#include "tests/support/clouds.h"
#include "tests/support/made_files.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using namespace std::string_literals;

/// Too large a class for some formats, and an instance, so that exports must add fields.
constexpr Label newLabel = makeLabel(40, 3);

class OneLabel final : public LabelFeed {
public:
    void read(PointId, std::span<Label> labels) override { std::ranges::fill(labels, newLabel); }
};

/// Reads a source and exports it in its own format. Some are also indexed, which takes longer.
void useSource(const Path& path, const Path& scratch) {
    fs::remove_all(scratch);
    fs::create_directories(scratch);
    Progress progress;
    const std::unique_ptr<Source> source = openSource(path, {}, progress);
    if (path.extension() == ".ply") errorOf([&] { requireWholePly(path); });
    if (is_directory(path)) findNuScenesImages(path, {});
    std::size_t mixed = 0;
    for (std::size_t scan = 0; scan < source->info().scans.size(); ++scan) {
        std::size_t records = 0;
        source->read(scan, [&](std::span<const Record> part) {
            records += part.size();
            for (const Record& record : part) mixed += std::hash<double>()(record.position.x);
        });
        if (records != source->info().scans[scan].records) throw std::logic_error("records were miscounted");
    }
    if (mixed % 8 == 0) Importer(path, scratch / "project", {}, progress, tinyBudgets).run(progress);
    OneLabel labels;
    const Path out = scratch / (isReadOnlyFormat(formatOf(path)) ? "cloud.ply" : path.filename());
    exportLabels(*source, labels, source->info().schema, out, {}, progress);
}

using Files = std::vector<std::pair<std::string, std::string>>;

/// Each file is a source by itself.
FuzzCases cloudCases(const Path& folder, const Files& files) {
    FuzzCases cases;
    for (const auto& [name, content] : files) {
        writeFile(folder / name, content);
        cases.push_back(
            fileCase(folder / name, [=, file = folder / name] { useSource(file, folder / "out"); }));
    }
    return cases;
}

/// Together the files, and those that are there already, make up `source`.
void addPartCases(FuzzCases& cases, const Path& folder, const Path& source, const Files& files) {
    for (const auto& [name, content] : files) {
        writeFile(folder / name, content);
        cases.push_back(fileCase(folder / name, [=] { useSource(folder / source, folder / "out"); }));
    }
}

const std::string table =
    "x,y,z,intensity,red,green,blue,label,instance,ring\n"
    "1.5,2,3,0.25,255,0,9,10,1,7\n-4,5e1,6,0.5,1,2,3,40,0,8\n";

std::string tableAs(const Path& folder, const std::string& format) {
    writeFile(folder / "seed/table.csv", table);
    Progress progress;
    const auto source = openSource(folder / "seed/table.csv", {}, progress);
    OneLabel labels;
    const Path out = folder / ("seed/cloud." + format);
    exportLabels(*source, labels, source->info().schema, out, {}, progress);
    return readFile(out);
}

FuzzCases pcdCases(const Path& folder) {
    const std::string header =
        "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z rgb\nSIZE 4 4 4 4\nTYPE F F F U\n"
        "COUNT 1 1 1 1\nWIDTH 1\nHEIGHT 2\nVIEWPOINT 0 0 0 1 0 0 0\nPOINTS 2\nDATA ";
    // The two sizes, then LZF: four literal bytes, and 28 more that repeat them.
    const std::string packed = "\x08\0\0\0\x20\0\0\0\x03\0\0\x80\x3f\xe0\x13\x03"s;
    return cloudCases(folder, {{"binary.pcd", tableAs(folder, "pcd")},
                               {"ascii.pcd", header + "ascii\n1 2 3 255\nnan nan nan 0\n"},
                               {"packed.pcd", header + "binary_compressed\n" + packed}});
}

FuzzCases plyCases(const Path& folder) {
    const std::string elements =
        " 1.0\ncomment made up\nelement face 1\nproperty list uchar short vertex_indices\n"
        "element vertex 2\nproperty short x\nproperty short y\nproperty short z\n"
        "property uchar class\nend_header\n";
    return cloudCases(folder, {{"little.ply", tableAs(folder, "ply")},
                               {"ascii.ply", "ply\nformat ascii" + elements + "2 0 1\n1 2 3 4\n5 6 7 8\n"},
                               {"big.ply", "ply\nformat binary_big_endian" + elements +
                                               "\2\0\0\0\1\0\1\0\2\0\3\4\0\5\0\6\0\7\1"s}});
}

FuzzCases lasCases(const Path& folder) {
    const std::string newer = tableAs(folder, "las");
    // LAS 1.2 with one record of format 0: the first 227 bytes are common to all versions.
    std::string older = newer.substr(0, 227) + std::string(20, '\1');
    older[25] = 2;
    older.replace(94, 17, "\xe3\0\xe3\0\0\0\0\0\0\0\0\x14\0\1\0\0\0"s);
    return cloudCases(folder, {{"newer.las", newer}, {"older.las", older}});
}

FuzzCases textCases(const Path& folder) {
    return cloudCases(
        folder, {{"clean.csv", table},
                 {"untidy.txt", "\xEF\xBB\xBFSite 4\r\n\r\n\"X\";Y;Z;Class\r\nm;m;m;\r\n1,5;2;3;10\r\n"},
                 {"bare.xyz", "// note\n1.5 2.5 3.5 10 20 30\n4.5\t5.5\t6.5 40 50 60\n"},
                 {"counted.pts", "1\n1.5 2 3 -900 10 20 30\n1\n4.5 5 6 800 40 50 60\n"}});
}

FuzzCases arrayCases(const Path& folder) {
    const std::string points = npyFile("'>f2'", "(2, 3)", "<\0@\0B\0D\0E\0F\0"s, true),
                      labels = npyFile("'|i1'", "(2, 1)", "\xff\3");
    writeFile(folder / "seed/points", points);
    writeFile(folder / "seed/labels", labels);
    OutputFile zip(folder / "seed/both");
    writeZip(std::array{wholeFile(folder / "seed/points", "coord.npy"),
                        wholeFile(folder / "seed/labels", "label.npy")},
             zip);
    FuzzCases cases = cloudCases(
        folder, {{"named.npy", tableAs(folder, "npy")}, {"both.npz", readFile(folder / "seed/both")}});
    addPartCases(
        cases, folder, "scene",
        {{"scene/coord.npy", points}, {"scene/segment.npy", labels}, {"scene/instance.npy", labels}});
    return cases;
}

FuzzCases e57Cases(const Path& folder) {
    const E57Station cartesian{{{"cartesianX", {1, 2}},
                                {"cartesianY", {3, 4}, -9, 90, 0.5},
                                {"cartesianZ", {5, 5}, 5, 5},
                                {"colorRed", {0, 9}, 0, 255}}};
    const E57Station spherical{
        {{"sphericalRange", {2}}, {"sphericalAzimuth", {0}}, {"sphericalElevation", {1}}},
        "<pose><rotation><w>1</w><z>1</z></rotation><translation><x>9</x></translation></pose>"};
    FuzzCases cases = cloudCases(folder, {{"site.e57", e57File({cartesian, spherical}, 8)}});
    // Otherwise nearly all input would stop at a checksum.
    cases.push_back({cases[0].seed, [feed = cases[0].feed](std::string_view bytes) {
                         feed(withE57Checksums(std::string(bytes)));
                     }});
    return cases;
}

void writeDrive(const Path& folder) {
    Random random(1);
    randomDrive(random, {}, 2, 12).writeSequence(folder);
}

FuzzCases scanCases(const Path& folder) {
    writeDrive(folder / "drive");
    const auto asItIs = [&](const char* name) { return std::pair(name, readFile(folder / name)); };
    FuzzCases cases;
    addPartCases(cases, folder, "drive",
                 {asItIs("drive/velodyne/000001.bin"), asItIs("drive/labels/000001.label")});
    writeFile(folder / "station.txt", "1.5 2 3 -900 10 20 30\n4.5 5 6 800 40 50 60\n");
    addPartCases(cases, folder, "station.txt", {{"station.labels", "1\n8\n"}});
    writeFile(folder / "room/room.txt", "1.5 2.5 3.5 10 20 30\n4.5 5.5 6.5 40 50 60\n");
    addPartCases(cases, folder, "room/room.txt",
                 {{"room/Annotations/chair_1.txt", "1.5 2.5 3.5 10 20 30\n"}});
    return cases;
}

FuzzCases poseCases(const Path& folder) {
    const std::string rows = "1 0 0 0 0 1 0 0 0 0 1 0\n0 -1 0 3.5 1 0 0 0 0 0 1 0\n";
    FuzzCases cases;
    writeDrive(folder / "drive");
    addPartCases(cases, folder, "drive",
                 {{"drive/poses.txt", rows},
                  {"drive/calib.txt", "P2: 7 0 6 0 0 7 1 0 0 0 1 0\nTr: 0 -1 0 0 0 0 -1 0 1 0 0 0\n"},
                  {"drive/times.txt", "0.0e+00\n1.0e-01\n"}});
    for (const std::string poses :
         {"# t x y z qx qy qz qw\n0 0 0 0 0 0 0 1\n0.2 3 0 0 0 0 2 2\n",
          "000001.bin 0 -1 0 3 1 0 0 0 0 0 1 0\n000000 1 0 0 0 0 1 0 0 0 0 1 0\n",
          "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n\n1;0;0;2,5\n0;1;0;0\n0;0;1;0\n0;0;0;1\n"}) {
        cases.push_back({poses, cases.front().feed});
    }
    return cases;
}

FuzzCases nuScenesCases(const Path& folder) {
    writeFile(folder / "set/samples/LIDAR_TOP/a.pcd.bin", "\0\0\x80\x3f"s + std::string(16, '\0'));
    writeFile(folder / "set/samples/CAM_FRONT/b.jpg", "");
    FuzzCases cases;
    addPartCases(
        cases, folder, "set",
        {{"set/v1.0-mini/scene.json", R"([{"token":"1","name":"scene-1"}])"},
         {"set/v1.0-mini/sample.json", R"([{"token":"s","scene_token":"1"}])"},
         {"set/v1.0-mini/sample_data.json",
          R"([{"token":"a","sample_token":"s","ego_pose_token":"e","calibrated_sensor_token":"c","timestamp":5,)"
          R"("is_key_frame":true,"filename":"samples/LIDAR_TOP/a.pcd.bin"},)"
          R"({"token":"b","sample_token":"s","ego_pose_token":"e","calibrated_sensor_token":"c","timestamp":6,)"
          R"("is_key_frame":true,"filename":"samples/CAM_FRONT/b.jpg"}])"},
         {"set/v1.0-mini/ego_pose.json",
          R"([{"token":"e","translation":[100,0,0],"rotation":[0.6,0,0,0.8]}])"},
         {"set/v1.0-mini/calibrated_sensor.json",
          R"([{"token":"c","translation":[1,0,2],"rotation":[1,0,0,0],"camera_intrinsic":[[9,0,5],[0,9,5],[0,0,1]]}])"},
         {"set/v1.0-mini/lidarseg.json",
          R"([{"token":"l","sample_data_token":"a","filename":"lidarseg/v1.0-mini/a_lidarseg.bin"}])"},
         {"set/v1.0-mini/category.json",
          R"([{"token":"k","name":"car","index":17},{"token":"m","name":"bus"}])"},
         {"set/lidarseg/v1.0-mini/a_lidarseg.bin", "\x11"}});
    return cases;
}

FuzzCases classCases(const Path& folder) {
    const Files files{
        {"a.json", R"({"name":"Orchard","unlabelled":[0],"initial":2,"classes":[{"id":0,"name":"none"},)"
                   R"({"id":2,"name":"tree","colour":"#32b446","group":"plants","countable":true}]})"},
        {"a.yaml",
         "labels:\n  0: none\n  10: car\ncolor_map:\n  0: [0, 0, 0]\n  10: [245, 150, 100]\n"
         "learning_map: {0: 0, 10: 1}\nlearning_map_inv: {0: 0, 1: 10}\n"},
        {"a.xml",
         "<config><label><id>10</id><name>car</name><color>100 150 245</color>"
         "<category>vehicle</category><instanceable>true</instanceable></label></config>"}};
    FuzzCases cases;
    for (const auto& [name, content] : files) {
        writeFile(folder / name, content);
        cases.push_back(fileCase(folder / name, [file = folder / name] {
            const std::string stored = toJson(loadSchema(file));
            // A project that could not read its own classes again would never open.
            if (errorOf([&] { schemaFromJson(stored); }) != "no error") throw std::logic_error(stored);
        }));
    }
    cases.push_back(fileCase(folder / "a.yaml", [file = folder / "a.yaml"] { loadClassMap(file); }));
    return cases;
}

}  // namespace

FuzzCase fileCase(const Path& file, const std::function<void()>& use) {
    const std::string sound = readFile(file);
    return {sound, [=](std::string_view content) {
                const std::shared_ptr<void> restore(nullptr, [&](void*) { writeFile(file, sound); });
                writeFile(file, content);
                use();
            }};
}

FuzzTargets sourceFuzzTargets() {
    return {
        {"pcd", pcdCases},      {"ply", plyCases},    {"las", lasCases},           {"text", textCases},
        {"scans", scanCases},   {"poses", poseCases}, {"nuscenes", nuScenesCases}, {"classes", classCases},
        {"arrays", arrayCases}, {"e57", e57Cases}};
}

}  // namespace stipple::test
