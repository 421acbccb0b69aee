#include <gmock/gmock.h>

#include "core/commands/command.h"
#include "core/review/box_checks.h"
#include "tests/core/boxes/street.h"

namespace stipple::test {
namespace {

using nlohmann::json;
using testing::HasSubstr;

class Identity : public testing::Test {
protected:
    Identity() {
        run(R"({"op":"declare-attribute","name":"parked","type":"yes-no","required":true}
               {"op":"declare-attribute","name":"occluded","type":"choice","choices":["no","partly"],"per_scan":true}
               {"op":"attribute","class":10,"instance":1,"name":"parked","value":true}
               {"op":"fit-boxes"})");
        first = street::objectsOf(*project);
    }

    json run(const std::string& script) {
        applyScript(*project, script);
        return street::objectsOf(*project);
    }
    json run(const Relabelling& relabelling) {
        stipple::run(editor, {}, command::Relabel{relabelling}, progress);
        return street::objectsOf(*project);
    }

    MemorySource source = street::make();
    TestProject project{source};
    Editor editor{*project};
    Progress progress;
    json first;
};

TEST_F(Identity, AnIdAndItsAttributesOutlastAChangeOfClass) {
    const json truck = run(Relabelling::changeClass({10, 1}, 18)).at(1);
    EXPECT_EQ(truck["class"], 18);
    EXPECT_EQ(truck["id"], first[0]["id"]);
    EXPECT_EQ(truck["attributes"], json({{"parked", true}}));
    EXPECT_EQ(truck["boxes"].size(), street::scans);
    EXPECT_EQ(run(R"({"op":"undo"})"), first);
}

TEST_F(Identity, NoNewObjectGetsTheIdOfOneThatIsGone) {
    run(Relabelling::deleteObject(street::moving));
    const json made = run(R"({"op":"box","class":10,"scan":0,"centre":[0,0,0],"size":[1,1,1]})").at(1);
    EXPECT_EQ(made["instance"], 2);
    EXPECT_NE(made["id"], first[1]["id"]);
}

TEST_F(Identity, MergingKeepsOneIdAndSplittingMakesAnother) {
    const json merged = run(Relabelling::mergeObjects({street::parked}, street::moving));
    ASSERT_EQ(merged.size(), 1);
    EXPECT_EQ(merged[0]["id"], first[1]["id"]);
    EXPECT_EQ(merged[0]["attributes"], first[0]["attributes"]);
    const json split = run(Relabelling::splitAtScan(street::moving, 5));
    ASSERT_EQ(split.size(), 2);
    EXPECT_EQ(split[0]["id"], first[1]["id"]);
    EXPECT_THAT(split[1]["id"], testing::Not(testing::AnyOf(first[0]["id"], first[1]["id"])));
    EXPECT_EQ(split[1]["boxes"].size(), 3);
}

TEST_F(Identity, AnObjectThatIsOnlyBoxesChangesClassAndIsDeleted) {
    const json made = run(R"({"op":"box","class":30,"scan":0,"centre":[0,0,5],"size":[1,1,1]})").at(2);
    const json changed = run(Relabelling::changeClass({30, 1}, 31)).at(2);
    EXPECT_EQ(changed["class"], 31);
    EXPECT_EQ(changed["id"], made["id"]);
    EXPECT_EQ(run(Relabelling::deleteObject(makeLabel(31, 1))), first);
}

TEST_F(Identity, TheWindowsNumbersAreFreeInEveryClass) {
    editor.numberAcrossClasses();
    const command::SetBox box{makeLabel(30), 0, Cuboid::of({}, {1, 1, 1}, {})};
    EXPECT_EQ(stipple::run(editor, {}, box, progress).target, makeLabel(30, 3));
}

TEST_F(Identity, AnAttributeChangesFromAScanOnAndIsChecked) {
    const json changes = run(R"({"op":"attribute","class":10,"instance":2,"name":"occluded","value":"no"}
        {"op":"attribute","class":10,"instance":2,"name":"occluded","value":"partly","scan":4})")
        [1]["attributes"]["occluded"];
    EXPECT_EQ(changes, json::parse(R"([{"scan":0,"value":"no"},{"scan":4,"value":"partly"}])"));
    const std::vector<Finding> findings = checkBoxesAndAttributes(*project, progress);
    ASSERT_EQ(findings.size(), 1);
    EXPECT_EQ(findings[0].kind, Finding::Kind::NoAttribute);

    const auto refusal = [&](const std::string& fields) {
        return errorOf([&] { run(R"({"op":"attribute","class":10,"instance":2,)" + fields + "}"); });
    };
    EXPECT_THAT(refusal(R"("name":"occluded","value":"wholly")"), HasSubstr("one of no, partly"));
    EXPECT_THAT(refusal(R"("name":"parked","value":true,"scan":2)"), HasSubstr("whole object"));
    EXPECT_THAT(refusal(R"("name":"colour","value":"red")"), HasSubstr("no attribute colour"));
}

}  // namespace
}  // namespace stipple::test
