#include "tests/faults/trials.h"

#include <gmock/gmock.h>

#include "core/edit/editor.h"
#include "core/exporting/export_project.h"
#include "core/io/schema_file.h"
#include "core/model/object_table.h"
#include "core/project/importer.h"
#include "core/project/reindex.h"
#include "core/project/repair.h"
#include "core/project/verify.h"
#include "tests/support/released.h"
#include "tests/support/scripts.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> linesOf(const std::string& trial, const Path& sources) {
    if (trial == "edit") return {labelSquare(196, 73), labelSquare(400, 74), labelSquare(203, 75)};
    if (trial == "undo") return {R"({"op":"goto","edit":0})", R"({"op":"redo"})", R"({"op":"undo"})"};
    if (trial == "migrate") return {R"({"op":"undo"})", R"({"op":"redo"})"};
    if (trial == "entries")
        return {R"({"op":"delete-class","class":10,"to":40})",
                R"({"op":"remark","text":"a","scan":1,"position":[1,2,3]})",
                R"({"op":"declare-attribute","name":"parked","type":"yes-no"})",
                R"({"op":"box","class":900,"scan":1,"centre":[1,2,3],"size":[4,2,1]})",
                R"({"op":"attribute","class":900,"instance":1,"name":"parked","value":true})"};
    if (trial == "merge")
        return {fmt::format(R"({{"op":"merge","mode":"overwrite","other":"{}/drive"}})",
                            sources.generic_string())};
    return {R"({"op":"snapshot","name":"Friday"})"};
}

void importAndEdit(const Path& sources, const Path& folder, const std::function<void()>& acknowledge) {
    Progress progress;
    Importer importer(sources / "drive", folder, {}, progress, tinyBudgets);
    int edits = 0;
    importer.run(progress, [&] {
        if (edits == 2) return;
        applyScript(*importer.project(), labelSquare(200 + 3 * edits, 71 + edits));
        ++edits;
        acknowledge();
    });
    acknowledge();
}

void exportTo(const Path& folder, const Path& out) {
    Progress progress;
    exportProject(Project(folder, Access::ReadOnly, tinyBudgets), out, {}, progress);
}

std::map<std::string, std::string> labelFilesIn(const Path& out) {
    std::map<std::string, std::string> files;
    if (!exists(out)) return files;
    for (const Path& file : fs::directory_iterator(out / "labels")) {
        // On Windows an export's stage lies inside, and a kill leaves it there.
        if (onPosix() || !is_directory(file)) files[file.filename().string()] = readFile(file);
    }
    return files;
}

}  // namespace

const std::vector<std::string>& trialNames() {
    static const std::vector<std::string> names{"import",  "edit",    "undo",     "merge",
                                                "reindex", "export",  "snapshot", "repair",
                                                "migrate", "entries", "revert"};
    return names;
}

void runTrial(const std::string& name, const Path& sources, const Path& root,
              const std::function<void()>& acknowledge, const SavePatience& patience) {
    const Path folder = root / "project";
    Progress progress;
    if (name == "import") {
        importAndEdit(sources, folder, acknowledge);
    } else if (name == "reindex") {
        reindex(
            folder, [&](SourceOptions& options) { options.poses = sources / "moved/poses.txt"; }, progress,
            tinyBudgets);
        acknowledge();
    } else if (name == "repair") {
        repairProject(folder, progress, tinyBudgets);
        acknowledge();
    } else if (name == "revert") {
        repairFromSnapshot(folder, findSnapshot(folder, "Friday"), progress, tinyBudgets);
        acknowledge();
    } else if (name == "export") {
        for (const char* out : {"replaced", "new"}) {
            exportTo(folder, root / out);
            acknowledge();
        }
    } else {
        Project project(folder, Access::ReadWrite, tinyBudgets);
        project.setSavePatience(patience);
        for (const std::string& line : linesOf(name, sources)) {
            applyScript(project, line);
            acknowledge();
        }
    }
}

Trial::Trial(std::string name) : name_(std::move(name)) {
    Random random(8);
    MemorySource drive = randomDrive(random, {}, 5, 1100);
    drive.writeSequence(folder_ / "drive");
    drive.info().scans[2].pose.rows[3] += 7;
    drive.writeSequence(folder_ / "moved");

    const Path first = folder_ / "start";
    fs::create_directory(first);
    Progress progress;
    if (name_ == "migrate") {
        copyFormat1Project(first);
        fs::rename(first / "drive.stipple", first / "project");
    } else if (name_ != "import") {
        importAndEdit(sources(), first / "project", [] {});
    }
    if (name_ == "revert") {
        runTrial("snapshot", sources(), first, [] {});
        runTrial("edit", sources(), first, [] {});
        runTrial("reindex", sources(), first, [] {});
    }
    if (name_ == "repair") fs::resize_file(first / "project/geometry-1/00001.bin", 100);
    if (name_ == "export") {
        fs::create_directory(first / "replaced");
        fs::copy(folder_ / "drive/labels", first / "replaced/labels");
    }

    const Path reference = folder_ / "reference";
    start(reference);
    const auto noteStep = [&] {
        steps_.push_back(Step::of(Project(reference / "project", Access::ReadOnly)));
    };
    if (name_ == "import") {
        steps_.push_back({.classes = findPreset("semantickitti")->classes.size()});
    } else {
        noteStep();
    }
    if (name_ == "revert") noteLabels(reference / "project");
    start(reference);
    runTrial(name_, sources(), reference, noteStep);
    if (name_ != "revert") noteLabels(reference / "project");
    if (name_ != "migrate") {
        EXPECT_EQ(labelsAt_.front(), labelsOf(drive));
    }
    EXPECT_EQ(std::ranges::adjacent_find(labelsAt_) != labelsAt_.end(), name_ == "entries");
    const std::map<std::string, std::uint64_t> edits{
        {"edit", 5}, {"merge", 3}, {"entries", 7}, {"revert", 5}};
    if (name_ != "migrate") {
        EXPECT_EQ(labelsAt_.size() - 1, edits.contains(name_) ? edits.at(name_) : 2)
            << "an edit changed nothing";
    }
}

Trial::Step Trial::Step::of(const Project& project) {
    const ObjectRecord boxed = project.snapshot().objects->describe(makeLabel(900, 1));
    return {project.history().done, project.schema()->classes.size(), project.remarks()->size(),
            boxed.keyBoxes.size(), boxed.attributes.size()};
}

void Trial::noteLabels(const Path& folder) {
    Progress progress;
    Project project(folder, Access::ReadWrite, tinyBudgets);
    for (std::uint64_t done = 0; done <= project.history().total; ++done) {
        Editor(project).goTo(done, progress);
        labelsAt_.push_back(labelsOf(project));
    }
}

void Trial::start(const Path& root) const {
    fs::remove_all(root);
    fs::copy(folder_ / "start", root, fs::copy_options::recursive);
}

void Trial::checkExport(const Path& root, std::size_t acknowledged) const {
    const auto whole = labelFilesIn(folder_ / "reference/new");
    const auto replaced = labelFilesIn(root / "replaced");
    const auto added = labelFilesIn(root / "new");
    const auto old = acknowledged < 1 ? labelFilesIn(folder_ / "drive") : whole;
    // Windows replaces a folder's files one by one.
    EXPECT_TRUE(replaced == whole || replaced == old || (!onPosix() && replaced.size() == whole.size()));
    for (const auto& [name, content] : replaced)
        EXPECT_TRUE(content == whole.at(name) || content == old.at(name)) << name;
    EXPECT_TRUE(added == whole || (acknowledged < 2 && !exists(root / "new")));
}

void Trial::check(const Path& root, std::size_t acknowledged) const {
    const Path folder = root / "project";
    const bool finished = acknowledged == steps();
    Progress progress;
    if (name_ == "import" && !finished && (!exists(folder) || !Project(folder, Access::ReadOnly).complete()))
        Importer(folder_ / "drive", folder, {}, progress, tinyBudgets).run(progress);
    if (name_ == "repair" && !finished) repairProject(folder, progress, tinyBudgets);
    if (name_ == "export") checkExport(root, acknowledged);
    if (name_ == "snapshot" && finished) {
        EXPECT_EQ(findSnapshot(folder, "Friday").number, 1);
    }
    EXPECT_THAT(verifyProject(folder, progress), testing::IsEmpty());

    Project project(folder, Access::ReadWrite, tinyBudgets);
    if (name_ == "reindex" && finished) {
        EXPECT_EQ(project.info().options.poses, folder_ / "moved/poses.txt");
    }
    if (name_ == "migrate") {
        EXPECT_EQ(findSnapshot(folder, "Friday").number, 1);
    }
    const Step step = Step::of(project);
    ASSERT_TRUE(step == steps_[acknowledged] || (!finished && step == steps_[acknowledged + 1]));
    EXPECT_TRUE(labelsOf(project) == labelsAt_[step.editsDone]);
    Editor(project).goTo(0, progress);
    EXPECT_TRUE(labelsOf(project) == labelsAt_[0]);
}

}  // namespace stipple::test
