#include "core/review/checks.h"
#include "core/review/live_comparison.h"
#include "core/review/objects.h"
#include "tests/core/team/street.h"
#include "tests/support/system.h"

namespace stipple::test {
namespace {

using testing::ElementsAre;
using testing::Field;

class ThreeWay : public Street {
protected:
    void start(const std::vector<Label>& labels) {
        writeSource(labels);
        ours = import("ours");
        theirs = import("theirs");
    }

    MergeReport merge(const std::string& other = "theirs", MergeOptions options = {}) {
        if (options.base.empty()) options.base = temp / "drive";
        return *perform(*ours, command::Merge{temp / other, options}).merge;
    }

    std::unique_ptr<Project> ours, theirs;
};

TEST_F(ThreeWay, RandomClassesEqualTheRulePointByPoint) {
    start({road, building, 0, road, building, 0, road, road});
    const AllLabels base = labelsOf(*ours);
    Random random(3);
    for (int round = 0; round < 8; ++round) {
        for (Project* project : {ours.get(), theirs.get(), ours.get(), theirs.get()}) {
            const std::uint32_t first = random.below(streetScans);
            label(*project, random.below(4), {first, first + random.below(6)},
                  std::array<Label, 4>{0, road, building, 70}[random.below(4)]);
        }
        const MergeOptions options{.mode = round % 2 == 0 ? Mode::NoOverwrite : Mode::Overwrite,
                                   .scans = {random.below(3), 11 - random.below(3)}};
        const AllLabels before = labelsOf(*ours), other = labelsOf(*theirs);
        AllLabels expected = before;
        std::uint64_t conflicts = 0;
        for (std::uint32_t scan = options.scans.first; scan <= options.scans.last; ++scan) {
            for (std::size_t point = 0; point < base[scan].size(); ++point) {
                const Label our = before[scan][point], was = base[scan][point], their = other[scan][point];
                const bool conflict = their != was && our != was && our != their;
                conflicts += conflict ? 1 : 0;
                if (their != was && (!conflict || options.mode == Mode::Overwrite))
                    expected[scan][point] = their;
            }
        }
        const MergeReport report = merge("theirs", options);
        ASSERT_EQ(labelsOf(*ours), expected) << round;
        EXPECT_EQ(report.conflictingPoints(), conflicts);
        if (report.losers) {
            EXPECT_EQ(LiveComparison(*ours, report.losers).update(progress).differing->size(), conflicts);
        }
        if (report.edit.stepped) perform(*ours, command::Undo{});
        ASSERT_EQ(labelsOf(*ours), before);
    }
}

TEST_F(ThreeWay, AnUntouchedProjectBecomesTheOtherExactly) {
    start({car(1), car(2), car(3), car(4), road});
    label(*theirs, 0, {6, 11}, car(9));
    label(*theirs, 1, {}, car(3));
    label(*theirs, 3, {}, 0);
    label(*theirs, 5, {}, car(4));
    label(*theirs, 4, {2, 3}, 0);
    EXPECT_EQ(merge().conflictingPoints(), 0U);
    EXPECT_EQ(labelsOf(*ours), labelsOf(*theirs));
    EXPECT_FALSE(merge().edit.stepped);
}

TEST_F(ThreeWay, ACarThatCrossesThreePeopleIsOneInAnyOrderAndNamesakesStayApart) {
    writeSource({});
    std::vector<std::uint32_t> people{0, 1, 2};
    for (const std::uint32_t person : people) {
        const auto project = import(std::to_string(person));
        const ScanWindow scans{4 * person, 4 * person + 4};
        label(*project, person + 1, scans, car(1));
        label(*project, 0, scans, car(2 + person));
    }
    std::optional<Meaning> first;
    do {
        ours = import(fmt::format("ours{}{}", people[0], people[1]));
        for (const std::uint32_t person : people)
            EXPECT_EQ(merge(std::to_string(person)).conflictingPoints(), 0U);
        EXPECT_FALSE(merge("1").edit.stepped);
        EXPECT_THAT(labelsOfThing(*ours, 0), testing::MatchesRegex(onPosix() ? "10#[0-9]+" : "10#\\d+"));
        EXPECT_EQ(listObjects(*ours->counts()).size(), 4U);
        const Meaning meaning = meaningOf(labelsOf(*ours), *ours->schema());
        EXPECT_EQ(meaning, first.value_or(meaning));
        first = meaning;
    } while (std::ranges::next_permutation(people).found);
}

TEST_F(ThreeWay, PointsAddedToAnObjectFollowWhatTheOtherSideMadeOfIt) {
    start({car(1), car(2), car(3)});
    label(*ours, 1, {}, car(1));
    label(*theirs, 4, {0, 2}, car(2));
    label(*theirs, 2, {}, car(7));
    label(*ours, 5, {0, 2}, car(3));
    merge();
    EXPECT_EQ(labelsOfThing(*ours, 4), "10#1, from 3 0");
    EXPECT_EQ(labelsOfThing(*ours, 2), "10#7");
    EXPECT_EQ(labelsOfThing(*ours, 5), "10#7, from 3 0");
}

TEST_F(ThreeWay, AJoinInDoubtIsAFindingThatOneCommandFixes) {
    start({});
    label(*ours, 0, {0, 5}, car(1));
    for (const std::uint32_t thing : {0, 1, 2}) label(*theirs, thing, {4, 9}, car(1));
    const MergeReport report = merge();
    EXPECT_EQ(report.doubtful, 1U);
    std::vector<Finding> findings = runChecks(*ours, progress);
    ASSERT_EQ(findings.back().message, "car 1 and car 2 may be one object");
    perform(*ours, command::FixFinding{findings.back()});
    EXPECT_EQ(labelsOfThing(*ours, 0), "10#1, from 10 0");
    EXPECT_THAT(runChecks(*ours, progress),
                testing::Each(Field(&Finding::kind, testing::Ne(Finding::Kind::DoubtfulJoin))));
}

TEST_F(ThreeWay, ClassesRemarksBoxesAndAttributesComeAlongWithTheirDeletions) {
    writeSource({car(1), car(2)});
    const Cuboid box = Cuboid::of(placeOfThing(0), {1, 1, 1}, {}),
                 wider = Cuboid::of(placeOfThing(0), {2, 1, 1}, {});
    {
        const auto base = import("base");
        addAttribute(*base, "colour");
        addAttribute(*base, "doing", true);
        perform(*base, command::SetAttribute{{car(1), car(2)}, "colour", std::string("red")});
        for (const std::uint32_t scan : {1, 2, 3}) perform(*base, command::SetBox{car(1), scan, box});
        for (const char* text : {"deleted", "reworded", "resolved"})
            perform(*base, command::AddRemark{{text, 1, placeOfThing(0)}});
    }
    for (const char* name : {"ours", "theirs"})
        std::filesystem::copy(temp / "base", temp / name, std::filesystem::copy_options::recursive);
    ours = open("ours");
    theirs = open("theirs");
    label(*ours, 3, {}, addClass(*ours, "bottle"));
    label(*theirs, 4, {}, addClass(*theirs, "carton"));
    perform(*theirs, command::PutClass{.id = road, .name = "street"});
    perform(*ours, command::SetBox{car(1), 1, wider});
    perform(*theirs, command::SetBox{car(1), 2, std::nullopt});
    perform(*theirs, command::SetBox{car(1), 3, wider});
    perform(*ours, command::SetAttribute{{car(1)}, "colour", std::string("blue")});
    perform(*theirs, command::SetAttribute{{car(1)}, "doing", std::string("parking"), 5});
    perform(*theirs, command::SetAttribute{{car(2)}, "colour", std::string("green")});
    const Label boxOnly = perform(*theirs, command::SetBox{10, 4, box}).target;
    label(*ours, 5, {}, boxOnly);
    label(*theirs, 1, {}, makeLabel(18, 2));
    perform(*theirs, command::DeleteRemark{1});
    perform(*theirs, command::ChangeRemark{.id = 3, .resolved = true});
    perform(*theirs, command::AddRemark{{"new", 2, placeOfThing(1)}});
    const ObjectId second = ours->objects()->describe(car(2)).id;

    merge("theirs", {.base = temp / "base"});
    const Meaning meaning = meaningOf(labelsOf(*ours), *ours->schema());
    EXPECT_EQ(meaning[0][3UL * pointsOfAThing].first, "bottle");
    EXPECT_EQ(meaning[0][4UL * pointsOfAThing].first, "carton");
    EXPECT_EQ(ours->schema()->describe(road).name, "street");
    const ObjectRecord first = ours->objects()->describe(car(1)),
                       truck = ours->objects()->describe(makeLabel(18, 2));
    ASSERT_THAT(first.keyBoxes, ElementsAre(testing::Key(1), testing::Key(3)));
    EXPECT_EQ(first.keyBoxes.at(1).box.size.x, 2);
    EXPECT_EQ(first.keyBoxes.at(3).box.size.x, 2);
    EXPECT_EQ(textOf(valueAt(first.attributes, "colour", 0)), "blue");
    EXPECT_EQ(textOf(valueAt(first.attributes, "doing", 4)) + textOf(valueAt(first.attributes, "doing", 11)),
              "parking");
    EXPECT_EQ(truck.id, second);
    EXPECT_EQ(textOf(valueAt(truck.attributes, "colour", 0)), "green");
    EXPECT_TRUE(ours->objects()->describe(boxOnly).keyBoxes.empty());
    EXPECT_THAT(ours->objects()->describe(car(instanceOf(boxOnly) + 1)).keyBoxes,
                ElementsAre(testing::Key(4)));
    EXPECT_THAT(*ours->remarks(), ElementsAre(Field(&Remark::text, "reworded"),
                                              Field(&Remark::resolved, true), Field(&Remark::text, "new")));
    EXPECT_FALSE(merge("theirs", {.base = temp / "base"}).edit.stepped);

    perform(*theirs, command::ChangeRemark{.id = 2, .text = "other words"});
    merge("theirs", {.base = temp / "base"});
    EXPECT_EQ(ours->remarks()->front().text, "other words");
}

TEST_F(ThreeWay, ScansThatTheyLackAreNoDeletions) {
    start({car(1), road});
    label(*theirs, 1, {}, building);
    const AllLabels labels = labelsOf(*theirs);
    writeFile(temp / "few/000004.label",
              {reinterpret_cast<const char*>(labels[4].data()), labels[4].size() * sizeof(Label)});
    merge("few");
    EXPECT_EQ(labelsOfThing(*ours, 0), "10#1");
    EXPECT_EQ(labelsOfThing(*ours, 1), "40, from 4 50, from 5 40");

    source.writeSequence(temp / "copy");
    std::filesystem::remove(temp / "copy/labels/000002.label");
    const MergeReport report = merge("copy");
    EXPECT_FALSE(report.edit.stepped);
    EXPECT_THAT(report.warnings, testing::Contains(testing::HasSubstr("not taken as deletions")));
}

}  // namespace
}  // namespace stipple::test
