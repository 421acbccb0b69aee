#include <zstd.h>

#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/project/verify.h"
#include "core/store/database.h"
#include "tests/fuzz/targets.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

const std::string camera =
    R"({"op":"camera","eye":[0,-9,30],"target":[0,0,0],"up":[0,1,0],"size":[64,48],"fov":60})"
    "\n";
const std::string labelHalf =
    R"({"op":"label","shape":{"rectangle":[0,0,34,48]},"mode":"overwrite","class":11})"
    "\n";

std::shared_ptr<Project> makeProject(const Path& folder) {
    Random random(1);
    MemorySource drive = randomDrive(random, {}, 2, 70);
    drive.addScan(sheet({5, 5, 3}, {5.5, 5.5, 3}, 0));
    drive.writeSequence(folder / "drive");
    Progress progress;
    Importer importer(folder / "drive", folder / "project", {}, progress, tinyBudgets);
    importer.run(progress);
    applyScript(*importer.project(), camera + labelHalf);
    return importer.project();
}

FuzzCases scriptCases(const Path& folder) {
    const auto feed = [folder, project = makeProject(folder)](std::string_view script) {
        // Operations write where they are told to, so only names in the working folder are let through.
        if (script.find_first_of("/\\") != std::string_view::npos ||
            script.find("..") != std::string_view::npos)
            return;
        const Path work = folder / "work";
        fs::remove_all(work);
        fs::remove_all(folder / "project/snapshots");
        fs::create_directories(work);
        fs::copy(folder / "drive/labels", work / "other");
        const std::shared_ptr<void> leave(nullptr,
                                          [was = fs::current_path()](void*) { fs::current_path(was); });
        fs::current_path(work);
        applyScript(*project, R"({"op":"goto","edit":0})");
        applyScript(*project, std::string(script));
    };
    FuzzCases cases;
    for (
        const char* lines : {
            R"({"op":"window","scans":[0,1],"stride":1}
{"op":"clip","min":[-30,-30,-5],"max":[30,30,9]}
{"op":"filter","slab":[-9,9],"range":[0,90],"section":{"from":[0,0],"to":[9,1],"width":40}}
{"op":"pick","pixel":[32,24],"radius":9})",
            R"({"op":"state","class":10,"instance":1,"state":"fade"}
{"op":"display","labels":true,"missed":true,"instances":false,"base":"height"}
{"op":"render","file":"a.png"})",
            R"({"op":"lock","class":40,"locked":true}
{"op":"label","shape":{"lasso":[[1,1],[60,3],[30,47]]},"mode":"update","class":10,"instance":"new","visible":true}
{"op":"label","shape":{"brush":[[3,3],[40,30]],"radius":7},"mode":"delete","from":{"class":10}}
{"op":"undo"}
{"op":"redo"})",
            R"({"op":"select","shape":{"polygon":[[1,1],[60,3],[30,47]]}}
{"op":"select","shape":{"point":[32,24],"radius":20},"combine":"subtract"}
{"op":"label","shape":"selection","mode":"no-overwrite","class":50})",
            R"({"op":"snapshot","name":"a"}
{"op":"relabel","from":[{"class":10,"instance":1}],"to":{"class":18},"scans":[0,0]}
{"op":"merge","other":"other","mode":"overwrite","scans":[0,1]}
{"op":"restore","snapshot":"a"})",
            R"({"op":"ground","mode":"overwrite","class":40}
{"op":"object","clicks":[{"scan":0,"index":3}],"exclude":[{"scan":1,"index":9}],"mode":"overwrite","class":10}
{"op":"surface","click":{"scan":2,"index":55},"tolerance":0.1,"mode":"overwrite","class":50})",
            R"({"op":"rays","origins":[[0,0,9],[1,2,3]],"directions":[[0,0,-1],[0.6,0.8,0]],"voxel":9,"fill_misses":true,"draw":true}
{"op":"render","file":"a.png"}
{"op":"scene","voxel":2,"meshes":[]}
{"op":"render","file":"a.png"}
{"op":"scene","lit":true}
{"op":"render","file":"a.png"})",
            R"({"op":"filter","ground":false,"above_ground":[0,9]}
{"op":"propagate","scans":[0],"mode":"overwrite"}
{"op":"fill"}
{"op":"instances","class":10,"gap":0.5})",
        }) {
        cases.push_back({camera + lines, feed});
    }
    return cases;
}

void useProject(const Path& folder) {
    const Path project = folder / "project";
    Progress progress;
    verifyProject(project, progress);
    errorOf([&] {
        exportProject(Project(project, Access::ReadOnly, tinyBudgets, Needs::LabelsOnly), folder / "out", {},
                      progress);
    });
    Project opened(project, Access::ReadWrite, tinyBudgets);
    applyScript(opened, camera + R"({"op":"pick","pixel":[32,24],"radius":9})" + "\n" + R"({"op":"undo"})" +
                            "\n" + labelHalf +
                            fmt::format(R"({{"op":"render","file":"{}/a.png"}})", folder.string()));
}

/// What lies behind a checksum, which changing the file's bytes would never reach.
FuzzCase blobCase(const Path& folder, const char* select, const char* update) {
    const Path store = Project::storeFile(folder / "project");
    std::string raw(1 << 16, '\0');
    {
        Database database(store, Database::Mode::ReadFrozen);
        Database::Rows row = database.query(select);
        row.next();
        raw.resize(ZSTD_decompress(raw.data(), raw.size(), row.blob(0).data(), row.blob(0).size()));
    }
    return {raw, [=, sound = readFile(store)](std::string_view content) {
                std::vector<std::byte> blob(ZSTD_compressBound(content.size()));
                blob.resize(ZSTD_compress(blob.data(), blob.size(), content.data(), content.size(), 1));
                const std::shared_ptr<void> restore(nullptr, [&](void*) { writeFile(store, sound); });
                Database(store, Database::Mode::Write).run(update, std::span<const std::byte>(blob));
                useProject(folder);
            }};
}

FuzzCases projectCases(const Path& folder) {
    makeProject(folder);
    return {
        fileCase(Project::storeFile(folder / "project"),
                 [folder] {
                     const std::shared_ptr<void> dropLog(
                         nullptr, [&](void*) { fs::remove(folder / "project/labels.db-wal"); });
                     useProject(folder);
                 }),
        blobCase(folder, "SELECT tree FROM segments", "UPDATE segments SET tree = ?"),
        blobCase(folder, "SELECT labels FROM node_labels",
                 "UPDATE node_labels SET labels = ? WHERE node = 0"),
        blobCase(folder, "SELECT indices FROM node_indices",
                 "UPDATE node_indices SET indices = ? WHERE node = 0"),
        blobCase(folder, "SELECT tally FROM node_tallies",
                 "UPDATE node_tallies SET tally = ? WHERE node = 0"),
        blobCase(folder, "SELECT tally FROM scan_tallies",
                 "UPDATE scan_tallies SET tally = ? WHERE scan = 0"),
        blobCase(folder, "SELECT change FROM changes",
                 "UPDATE changes SET change = ? WHERE edit_and_node = 1 << 32"),
    };
}

}  // namespace

FuzzTargets projectFuzzTargets() {
    return {{"script", scriptCases}, {"project", projectCases}};
}

}  // namespace stipple::test
