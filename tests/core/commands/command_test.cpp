#include "core/commands/command.h"

#include <gmock/gmock.h>
#include <nlohmann/json.hpp>

#include "core/review/reports.h"
#include "tests/support/brute_force.h"
#include "tests/support/scripts.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Commands : public testing::Test {
protected:
    /// Two cars with no instance, a road and a numbered car.
    static MemorySource yard() {
        MemorySource source;
        source.addScan(joined({clump({1, 1, 1}, 40, 10), clump({5, 1, 1}, 50, 10), clump({9, 1, 1}, 60, 40),
                               clump({-5, 1, 1}, 70, makeLabel(10, 1))}));
        return source;
    }

    Outcome perform(const ProjectCommand& command) { return run(editor, workspace, command, progress); }
    json reply(const std::string& line) { return json::parse(applyScript(*project, line)); }
    std::int64_t pointsOf(Label label) const { return project->counts()->total().pointsOf(label); }

    TestProject project{yard()};
    Editor editor{*project};
    Workspace workspace{.camera = fromAbove()};
    Progress progress;
};

TEST_F(Commands, InstancesAreNumberedAtTheCommitAndNotAtThePreview) {
    const auto draft = std::make_shared<Draft>();
    draft->find(assist::Instances{10}, *project, {}, progress);
    const LabelRule newCar{.target = 10, .from = LabelMatch{40}, .newInstance = true};
    EXPECT_EQ(perform(command::LabelShape{wholeScreen(), newCar}).target, makeLabel(10, 2));
    perform(command::ApplyDraft{draft});
    EXPECT_EQ(pointsOf(makeLabel(10, 2)), 60);
    EXPECT_THAT((std::array{pointsOf(makeLabel(10, 3)), pointsOf(makeLabel(10, 4))}),
                testing::UnorderedElementsAre(40, 50));
}

TEST_F(Commands, APendingObjectIsNumberedByItsFirstStrokeThatTakesAPoint) {
    const auto pending = std::make_shared<PendingObject>();
    for (const ClassId from : {99, 40, 10})
        perform(
            command::LabelShape{wholeScreen(), {.target = 50, .from = LabelMatch{from}, .pending = pending}});
    EXPECT_EQ(pointsOf(makeLabel(50, 1)), 220);
}

TEST_F(Commands, AShapeCanChangeTheClassAndKeepTheInstance) {
    perform(command::LabelShape{wholeScreen(), {.target = 50, .keepInstance = true}});
    EXPECT_EQ(pointsOf(makeLabel(50, 1)), 70);
    EXPECT_EQ(pointsOf(50), 150);
}

TEST_F(Commands, ClassesChangeWithTheirPointsInOneStep) {
    EXPECT_EQ(reply(R"({"op":"class","name":"'; --<b>","colour":"#102030","digit":3})")["class"], 51);
    EXPECT_THAT(errorOf([&] { reply(R"({"op":"delete-class","class":10})"); }), HasSubstr("has 160 points"));
    EXPECT_THAT(errorOf([&] { reply(R"({"op":"classes","move":[[10,40]]})"); }), HasSubstr("occurs twice"));
    const json moved = reply(R"({"op":"classes","move":[[10,40],[40,10]],"order":[51]})");
    EXPECT_EQ(moved["changed"], 220);
    EXPECT_EQ(moved["classes"][0]["name"], "'; --<b>");
    EXPECT_EQ(project->schema()->describe(40).name, "car");
    EXPECT_EQ(pointsOf(makeLabel(40, 1)), 70);
    workspace.locked = {10};
    EXPECT_THAT(errorOf([&] { perform(command::DeleteClass{10, 0}); }), HasSubstr("road is locked"));
    reply(R"({"op":"goto","edit":0})");
    EXPECT_EQ(*project->schema(), yard().info().schema);
    EXPECT_EQ(labelsOf(*project), labelsOf(yard()));
}

TEST_F(Commands, RemarksAndTheFrameUndoAndTheHistorySaysWhoAndWhat) {
    setVariable("STIPPLE_AUTHOR", "first reviewer");
    EXPECT_EQ(reply(R"({"op":"remark","text":"pole?","position":[1,2,3]})")["remark"], 1);
    setVariable("STIPPLE_AUTHOR", "");
    reply(R"({"op":"remark","remark":1,"resolved":true})");
    reply(R"({"op":"remark","remark":1,"resolved":true})");
    reply(R"({"op":"frame","metres_per_unit":0.3048,"up":[0,-1,0]})");
    reply(R"({"op":"delete-remark","remark":1})");
    EXPECT_EQ(project->frame().metresPerHeightUnit, 0.3048);
    EXPECT_TRUE(reply(R"({"op":"remarks"})")["remarks"].empty());
    reply(R"({"op":"goto","edit":2})");
    EXPECT_EQ(project->frame(), WorldFrame());
    EXPECT_EQ(reply(R"({"op":"remarks"})")["remarks"][0]["resolved"], true);

    const json history = json::parse(toJson(project->edits(), project->history().done))["history"];
    ASSERT_EQ(history.size(), 4U);
    EXPECT_EQ(history[0]["author"], "first reviewer");
    EXPECT_NE(history[1]["author"], "first reviewer");
    EXPECT_EQ(history[1]["detail"], "resolved remark 1");
    EXPECT_EQ(history[1]["undone"], false);
    EXPECT_EQ(history[2]["undone"], true);
}

}  // namespace
}  // namespace stipple::test
