// Other people's labels reach the right points and classes, or are refused.
#include <gmock/gmock.h>

#include "core/commands/command.h"
#include "core/exporting/export_project.h"
#include "core/project/importer.h"
#include "core/review/compare.h"
#include "tests/support/clouds.h"
#include "tests/support/scripts.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Pairing : public testing::Test {
protected:
    static constexpr int points = 300;

    /// The same seed gives the same points.
    void writeCloud(const Path& file, int seed, const std::function<int(const Vec3&)>& classAt,
                    const std::string& header = "x,y,z,label", bool reversed = false) const {
        Random random(seed);
        std::vector<std::string> rows;
        for (int point = 0; point < points; ++point) {
            const Vec3 at = random.within(40);
            rows.push_back(fmt::format("{:.6f},{:.6f},{:.6f},{}\n", at.x, at.y, at.z, classAt(at)));
        }
        if (reversed) std::ranges::reverse(rows);
        std::string text = header + '\n';
        for (const std::string& row : rows) text += row;
        writeFile(temp / file, text);
    }

    static auto all(int classId) {
        return [classId](const Vec3&) { return classId; };
    }
    static int bySide(const Vec3& at) { return at.x > 0 ? 10 : 40; }

    void writeLabels(const Path& file, Label label) const {
        const std::vector<Label> labels(points, label);
        writeFile(temp / file, {reinterpret_cast<const char*>(labels.data()), 4 * labels.size()});
    }

    std::shared_ptr<Project> import(const Path& source, const Path& name, const SourceOptions& options = {}) {
        Importer importer(temp / source, temp / name, options, progress);
        importer.run(progress);
        return importer.project();
    }

    MergeReport merge(Project& project, const Path& other, const Path& classMap = {}) {
        Editor editor(project);
        return *run(editor, {}, command::Merge{temp / other, {.mode = Mode::Overwrite, .classMap = classMap}},
                    progress)
                    .merge;
    }

    TempFolder temp;
    Progress progress;
};

TEST_F(Pairing, AnotherOrderIsPairedByPositionEvenInACoarserFile) {
    writeCloud("ours.csv", 1, all(0));
    writeCloud("truth.csv", 1, bySide);
    writeCloud("reversed.csv", 1, bySide, "x,y,z,label", true);
    exportProject(*import("reversed.csv", "theirs"), temp / "coarse.las", {}, progress);
    const auto project = import("ours.csv", "ours");
    fs::remove(temp / "ours.csv");
    EXPECT_THAT(merge(*project, "coarse.las").warnings, Contains(HasSubstr("paired by position")));
    EXPECT_EQ(labelsOf(*project), labelsOf(*import("truth.csv", "truth")));
}

TEST_F(Pairing, OtherPointsOfTheSameNameAndNumberAreRefused) {
    writeCloud("a/cloud.csv", 1, all(0));
    writeCloud("b/cloud.csv", 2, all(10));
    const auto project = import("a/cloud.csv", "ours");
    import("b/cloud.csv", "theirs");
    for (const char* other : {"b/cloud.csv", "theirs"})
        EXPECT_THAT(errorOf([&] { merge(*project, other); }), HasSubstr("not the same points"));
    EXPECT_EQ(project->history().total, 0U);
}

TEST_F(Pairing, ScansGoByNameAndThoseThatEitherLacksAreLeftOut) {
    for (int scan = 0; scan < 4; ++scan) {
        writeCloud(fmt::format("ours/00{}.csv", scan), scan, all(50));
        writeCloud(fmt::format("theirs/00{}.csv", scan + 2), scan + 2, all(10 + scan));
    }
    const auto project = import("ours", "project");
    EXPECT_THAT(merge(*project, "theirs").warnings,
                ElementsAre(HasSubstr("lacks 2 of the 4"), HasSubstr("004.csv")));
    EXPECT_THAT(labelsOf(*project), ElementsAre(Each(50), Each(50), Each(10), Each(11)));

    writeLabels("model/001.label", 40);
    const Comparison scores = compare(temp / "ours", temp / "model", {}, progress);
    EXPECT_EQ(scores.meanIou, 0);
    EXPECT_EQ(scores.absentScans, 3U);
    merge(*project, "model");
    EXPECT_THAT(labelsOf(*project), ElementsAre(Each(50), Each(40), Each(10), Each(11)));
    EXPECT_EQ(compare(temp / "model", temp / "project", {}, progress).meanIou, 1);
    EXPECT_EQ(compare(temp / "model", temp / "model", {}, progress).points, points);
}

TEST_F(Pairing, OurClassesAndFieldApplyToAnExportThatBringsNone) {
    writeCloud("ours.csv", 1, all(2), "x,y,z,part");
    const auto project = import("ours.csv", "project", {.classes = "s3dis", .labelField = "part"});
    const int unlabelled = static_cast<int>(project->schema()->deletedLabel());
    writeCloud("theirs.csv", 1, [&](const Vec3& at) { return at.x > 0 ? 0 : unlabelled; }, "x,y,z,part");
    writeCloud("wanted.csv", 1, [](const Vec3& at) { return at.x > 0 ? 0 : 2; });
    EXPECT_THAT(merge(*project, "theirs.csv").warnings, IsEmpty());
    EXPECT_EQ(labelsOf(*project), labelsOf(*import("wanted.csv", "wanted")));
}

TEST_F(Pairing, AddedClassesGoByNameAndRemarksComeOnce) {
    writeCloud("cloud.csv", 1, all(0));
    const auto ours = import("cloud.csv", "ours"), theirs = import("cloud.csv", "theirs");
    applyScript(*ours, R"({"op":"class","class":12,"name":"bottle"}
                          {"op":"class","class":17,"name":"Crate"})");
    applyScript(*theirs, R"({"op":"class","class":12,"name":"carton"}
                            {"op":"class","class":21,"name":"crate"}
                            {"op":"class","class":40,"name":"street"}
                            {"op":"remark","text":"dented","position":[1,2,3]}
                         )" + labelSquare(400, 12) +
                             labelSquare(200, 21) + labelSquare(160, 40));
    const auto theirPoints = theirs->counts()->total().byClass();
    const MergeReport report = merge(*ours, "theirs");
    EXPECT_EQ(ours->counts()->total().byClass(),
              (std::map<ClassId, std::int64_t>{
                  {14, theirPoints.at(12)}, {17, theirPoints.at(21)}, {40, theirPoints.at(40)}}));
    EXPECT_EQ(ours->schema()->describe(14).name, "carton");
    EXPECT_THAT(report.warnings, ElementsAre(HasSubstr(R"("street" there and "road" here)")));
    EXPECT_FALSE(merge(*ours, "theirs").edit.stepped);
    EXPECT_EQ(ours->remarks()->size(), 1U);
    applyScript(*ours, R"({"op":"undo"})");
    EXPECT_EQ(ours->schema()->find(14), nullptr);
    EXPECT_THAT(*ours->remarks(), IsEmpty());
}

TEST_F(Pairing, TrainingIdsAreNoticedAndAClassMapTurnsThemBack) {
    writeCloud("truth.csv", 1, bySide);
    writeCloud("model.csv", 1, [](const Vec3& at) { return at.x > 0 ? 1 : 9; });
    writeFile(temp / "map.yaml",
              "labels: {0: none}\nlearning_map: {10: 1}\nlearning_map_inv: {0: 0, 1: 10, 9: 40}\n");
    EXPECT_THAT(compare(temp / "truth.csv", temp / "model.csv", {}, progress).warnings,
                ElementsAre(HasSubstr("--class-map")));
    EXPECT_EQ(compare(temp / "truth.csv", temp / "model.csv", temp / "map.yaml", progress).meanIou, 1);
    EXPECT_EQ(merge(*import("truth.csv", "project"), "model.csv", temp / "map.yaml").edit.changed, 0U);
}

TEST_F(Pairing, EitherSideCanBeTheTruth) {
    writeCloud("truth.csv", 1, bySide);
    writeCloud("begun.csv", 1, [](const Vec3& at) { return at.x > 30 ? 10 : 0; });
    const auto project = import("begun.csv", "project");
    LabelSet ours(*project);
    LabelSet theirs(temp / "truth.csv", ours, progress);
    EXPECT_EQ(compare(ours, theirs, progress).meanIou, 1);
    const Comparison swapped = compare(ours, theirs, progress, TruthSide::Other);
    EXPECT_LT(swapped.meanIou, 0.2);
    EXPECT_EQ(swapped.iou, compare(temp / "truth.csv", temp / "project", {}, progress).iou);
}

}  // namespace
}  // namespace stipple::test
