#include "core/team/job.h"

#include <thread>

#include "core/exporting/export_project.h"
#include "core/project/reindex.h"
#include "core/spatial/disjoint_sets.h"
#include "tests/core/team/street.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::Field;
using testing::HasSubstr;

constexpr Division byScans{Division::Kind::Scans, 4, 3}, byTiles{Division::Kind::Tiles, 9, 3.5};

class Job : public Street {
protected:
    void plan(const Division& division = byScans, bool assigned = false) {
        if (!lead) lead = import("lead");
        planJob(*lead, temp / "job", {division, assigned}, progress);
    }

    std::unique_ptr<Project> take(const std::string& person, std::optional<std::uint32_t> unit = {}) {
        become(person);
        const std::string name = fmt::format("taken-{}", ++taken_);
        takeUnit(SharedFolder(temp / "job"), [&](std::uint32_t) { return temp / name; }, {unit}, progress);
        return open(name);
    }

    MergeReport collect(const Path& file) { return *perform(*lead, command::Collect{file}).merge; }
    void collectAll() {
        for (const Path& file : waitingHandIns(*lead)) collect(file);
    }
    std::string states() const {
        std::string text;
        for (const UnitStatus& status : statusOf(*lead, boardOf(*lead)))
            text += (text.empty() ? "" : " ") + std::string(nameOf(status.state));
        return text;
    }

    std::unique_ptr<Project> lead;

private:
    int taken_ = 0;
};

/// What three people do to their units, and what that must add up to, with no code of the product.
class PlainModel {
public:
    struct Point {
        std::string name;
        /// 0 for none. Those of the start are below 100.
        int object = 0;
    };

    PlainModel(const MemorySource& source, const Schema& schema, bool tiles)
        : source_(source), tiles_(tiles) {
        for (auto& copy : copies_) {
            for (const std::vector<Label>& scan : labelsOf(source)) {
                auto& row = copy.emplace_back();
                for (const Label label : scan)
                    row.push_back({schema.describe(classOf(label)).name, instanceOf(label)});
            }
        }
    }

    void label(int unit, std::uint32_t thing, const ScanWindow& scans, const std::string& name,
               bool newObject) {
        const Point point{name, newObject ? ++lastObject_ : 0};
        for (std::uint32_t scan = scans.first; scan <= scans.last; ++scan)
            std::fill_n(&copies_[unit][scan][std::size_t{thing} * pointsOfAThing], pointsOfAThing, point);
    }

    Meaning result() const {
        DisjointSets objects(3000);
        const auto keyOf = [](int unit, const Point& point) {
            return point.object < 100 ? point.object : 1000 * unit + point.object;
        };
        forEachPoint([&](std::uint32_t scan, std::uint32_t index) {
            for (const auto& [one, other] : {std::pair(0, 1), {1, 2}, {0, 2}}) {
                const Point &first = copies_[one][scan][index], &second = copies_[other][scan][index];
                if (has(one, scan, index, true) && has(other, scan, index, true) &&
                    first.name == second.name && first.object != 0 && second.object != 0)
                    objects.join(keyOf(one, first), keyOf(other, second));
            }
        });
        Meaning meaning(streetScans);
        std::map<int, int> numbers;
        forEachPoint([&](std::uint32_t scan, std::uint32_t index) {
            const int owner = has(0, scan, index, false) ? 0 : has(1, scan, index, false) ? 1 : 2;
            const Point& point = copies_[owner][scan][index];
            meaning[scan].emplace_back(
                point.name, point.object == 0
                                ? 0
                                : numbers.try_emplace(objects.find(keyOf(owner, point)), numbers.size() + 1)
                                      .first->second);
        });
        return meaning;
    }

private:
    static void forEachPoint(const std::function<void(std::uint32_t, std::uint32_t)>& visit) {
        for (std::uint32_t point = 0; point < streetScans * streetThings * pointsOfAThing; ++point)
            visit(point / (streetThings * pointsOfAThing), point % (streetThings * pointsOfAThing));
    }

    bool has(int unit, std::uint32_t scan, std::uint32_t index, bool withMargin) const {
        const Division& division = tiles_ ? byTiles : byScans;
        const double place = tiles_ ? source_.records(scan)[index].position.x + 2.0 * scan : scan,
                     margin = withMargin ? *division.margin : 0;
        return place >= unit * division.size - margin && place < (unit + 1) * division.size + margin;
    }

    const MemorySource& source_;
    bool tiles_;
    std::array<std::vector<std::vector<Point>>, 3> copies_;
    int lastObject_ = 100;
};

class ThreePeople : public Job, public testing::WithParamInterface<int> {
protected:
    /// A new object covers a thing in all the unit's scans, so that no unit has two on one thing.
    void work(Project& project, int unit, PlainModel& model, Random& random) {
        const auto first = static_cast<std::uint32_t>(std::stoul(project.info().scans[0].name));
        const auto count = static_cast<std::uint32_t>(project.info().scans.size());
        for (int edit = 0; edit < 7; ++edit) {
            const std::uint32_t thing = random.below(streetThings), from = random.below(count);
            const std::string name =
                std::array{"car", "car", "car", "carton", "bottle", "road", "unlabeled"}[random.below(7)];
            const bool newObject = name == "car" || (name == "carton" && random.chance(0.7));
            const ScanWindow scans =
                newObject ? ScanWindow{first, first + count - 1}
                          : ScanWindow{first + from, first + from + random.below(count - from)};
            const ClassId id = name == "unlabeled" ? 0 : addClass(project, name);
            label(project, thing, scans, id, newObject);
            model.label(unit, thing, scans, project.schema()->describe(id).name, newObject);
        }
    }
};

TEST_P(ThreePeople, EqualAPlainModelInEveryOrderOfHandingIn) {
    Random random(GetParam());
    const bool tiles = GetParam() % 2 == 1;
    writeSource({car(1), road, car(2), 0, building, car(3), 0, car(4)});
    plan(tiles ? byTiles : byScans);
    ASSERT_EQ(boardOf(*lead).units.size(), 3U);
    PlainModel model(source, *lead->schema(), tiles);
    std::array<Path, 3> drafts, finals;
    for (int unit = 0; unit < 3; ++unit) {
        const auto project = take(fmt::format("person {}", unit));
        for (Path* file : {&drafts[unit], &finals[unit]}) {
            work(*project, unit, model, random);
            *file = handIn(*project, {}, progress);
        }
    }
    lead.reset();

    std::array order{0, 1, 2};
    do {
        fs::remove_all(temp / "copy");
        fs::copy(temp / "lead", temp / "copy", fs::copy_options::recursive);
        lead = open("copy");
        std::vector<Path> files{finals[order[0]], finals[order[1]], finals[order[2]]};
        for (const Path& file : {drafts[0], drafts[1], drafts[2], finals[random.below(3)]})
            files.insert(files.begin() + random.below(files.size() + 1), file);
        for (const Path& file : files) {
            if (random.chance(0.3) && collect(finals[random.below(3)]).edit.stepped)
                perform(*lead, command::Undo{});
            EXPECT_EQ(collect(file).conflictingPoints(), 0U);
        }
        ASSERT_EQ(meaningOf(labelsOf(*lead), *lead->schema()), model.result())
            << order[0] << order[1] << order[2];
        EXPECT_THAT(waitingHandIns(*lead), testing::IsEmpty());
        lead.reset();
    } while (std::ranges::next_permutation(order).found);
}

INSTANTIATE_TEST_SUITE_P(Seeds, ThreePeople, testing::Range(0, 8));

TEST_F(Job, AUnitHasOnlyItsScansAndStartsFromTheLeadsLabelsWithNothingToUndo) {
    writeSource({road});
    lead = import("lead");
    label(*lead, 1, {}, car(5));
    plan({Division::Kind::Road, 8, 2});
    const auto project = take("a", 2);
    EXPECT_EQ(project->info().scans.size(), 6U);
    EXPECT_EQ(project->info().scans[0].pose, lead->info().scans[3].pose);
    EXPECT_EQ(labelsOfThing(*project, 1), "10#5");
    EXPECT_EQ(project->history().total, 0U);
    EXPECT_EQ(boardOf(*project).units.at(0).scans, (ScanWindow{1, 4}));
}

TEST_F(Job, ASplitOrAMergeInOneUnitCarriesIntoTheNext) {
    writeSource({car(1)});
    lead = import("lead");
    label(*lead, 1, {0, 5}, car(2));
    label(*lead, 1, {6, 11}, car(3));
    plan({Division::Kind::Scans, 4, 1});
    for (const char* person : {"a", "b", "c"}) {
        const auto project = take(person);
        if (*person == 'b') label(*project, 0, {6, 11}, 10, true);
        if (*person == 'b') label(*project, 1, {}, car(2));
        handIn(*project, {}, progress);
    }
    collectAll();
    EXPECT_EQ(labelsOfThing(*lead, 0), "10#1, from 6 10#4");
    EXPECT_EQ(labelsOfThing(*lead, 1), "10#2");
}

TEST_F(Job, TwoObjectsOfOneUnitStayApartAndTheDoubtIsAFinding) {
    writeSource({});
    plan();
    const auto first = take("a");
    label(*first, 0, {}, car(1));
    collect(handIn(*first, {}, progress));
    const auto second = take("b");
    label(*second, 0, {0, 4}, car(1));
    label(*second, 0, {5, 11}, car(2));
    const MergeReport report = collect(handIn(*second, {}, progress));
    EXPECT_EQ(labelsOfThing(*lead, 0), "10#1, from 5 10#2, from 8 0");
    EXPECT_EQ(std::pair(report.joined, report.doubtful), (std::pair<std::size_t, std::size_t>(1, 1)));
    EXPECT_THAT(runChecks(*lead, progress),
                ElementsAre(Field(&Finding::message, "car 1 and car 2 may be one object")));
}

TEST_F(Job, BoxesAndAttributesAddUpTheSameInEitherOrder) {
    writeSource({car(1)});
    lead = import("lead");
    addAttribute(*lead, "colour");
    addAttribute(*lead, "doing", true);
    const auto boxOf = [](double length) { return Cuboid::of(placeOfThing(0), {length, 1, 1}, {}); };
    for (const std::uint32_t scan : {0, 5, 11}) perform(*lead, command::SetBox{car(1), scan, boxOf(1)});
    plan();
    std::vector<Path> files;
    for (const std::uint32_t unit : {0, 1}) {
        const auto project = take(std::to_string(unit));
        const auto own = [&](std::uint32_t scan) { return windowIn(*project, {scan, scan}).first; };
        const Label added = label(*project, 1, {}, 10, true);
        perform(*project,
                command::SetAttribute{{car(1), added}, "colour", std::string(unit == 0 ? "red" : "blue")});
        perform(*project,
                command::SetAttribute{
                    {car(1)}, "doing", std::string(unit == 0 ? "parking" : "leaving"), own(2 + 4 * unit)});
        for (const std::uint32_t scan : {3, 4})
            perform(*project, command::SetBox{added, own(scan), boxOf(2 + unit)});
        if (unit == 1) perform(*project, command::SetBox{car(1), own(5), std::nullopt});
        files.push_back(handIn(*project, {}, progress));
    }
    const std::uint64_t planned = lead->history().done;
    for (const int first : {0, 1}) {
        perform(*lead, command::GoTo{planned});
        collect(files[first]);
        collect(files[1 - first]);
        const ObjectRecord old = lead->objects()->describe(car(1)),
                           added = lead->objects()->describe(labelsOf(*lead)[0][pointsOfAThing]);
        EXPECT_THAT(old.keyBoxes, ElementsAre(testing::Key(0), testing::Key(11)));
        EXPECT_EQ(old.attributes.at("doing"),
                  (AttributeTrack{{2, "parking"}, {4, {}}, {6, "leaving"}, {8, {}}}));
        for (const ObjectRecord& object : {old, added})
            EXPECT_EQ(textOf(valueAt(object.attributes, "colour", 9)), "red");
        ASSERT_EQ(added.keyBoxes.size(), 2U);
        EXPECT_EQ(std::pair(added.keyBoxes.at(3).box.size.x, added.keyBoxes.at(4).box.size.x),
                  std::pair(2.0, 3.0));
    }
}

TEST_F(Job, AnObjectKeepsItsIdThroughAChangeOfClass) {
    writeSource({});
    lead = import("lead");
    addAttribute(*lead, "colour");
    label(*lead, 0, {0, 2}, car(1));
    perform(*lead, command::SetAttribute{{car(1)}, "colour", std::string("red")});
    plan();
    const auto project = take("a");
    label(*project, 0, {0, 2}, makeLabel(18, 1));
    collect(handIn(*project, {}, progress));
    const ObjectRecord truck = lead->objects()->describe(makeLabel(18, 1));
    EXPECT_EQ(truck.id, ObjectTable::firstIdOf(car(1)));
    EXPECT_EQ(textOf(valueAt(truck.attributes, "colour", 0)), "red");
}

TEST_F(Job, AReturnedUnitComesBackWithItsRemarksAndSparesTheReviewersFixes) {
    writeSource({road, road, road});
    plan();
    const auto project = take("=a, \"b\"");
    label(*project, 0, {}, building);
    EXPECT_EQ(states(), "in-progress to-do to-do");
    handIn(*project, {}, progress);
    become("lead");
    EXPECT_THAT(errorOf([&] { markUnit(*lead, 1, UnitState::Approved); }),
                HasSubstr("nothing of unit 1 has been collected"));
    collectAll();
    label(*lead, 1, {0, 0}, 70);
    perform(*lead, command::AddRemark{{"<b>a wall?</b>", 2, placeOfThing(0)}});
    perform(*lead, command::AddRemark{{"for another unit", 5, placeOfThing(0)}});
    markUnit(*lead, 1, UnitState::Returned, "see the pin");
    EXPECT_EQ(states(), "returned to-do to-do");

    become("=a, \"b\"");
    Editor editor(*project);
    EXPECT_EQ(fetchVerdict(editor, progress).value().note, "see the pin");
    EXPECT_FALSE(fetchVerdict(editor, progress));
    ASSERT_THAT(*project->remarks(),
                ElementsAre(AllOf(Field(&Remark::text, "<b>a wall?</b>"), Field(&Remark::author, "lead"))));
    perform(*project, command::ChangeRemark{.id = 1, .resolved = true});
    label(*project, 0, {2, 2}, road);
    label(*project, 1, {0, 1}, 0);
    const Path again = handIn(*project, {}, progress);
    EXPECT_THAT(errorOf([&] { markUnit(*lead, 1, UnitState::Approved); }), HasSubstr("collect it first"));
    EXPECT_EQ(collect(again).conflictingPoints(), pointsOfAThing);
    EXPECT_EQ(labelsOfThing(*lead, 0), "50, from 2 40, from 3 50, from 4 40");
    EXPECT_EQ(labelsOfThing(*lead, 1), "70, from 1 0, from 2 40");
    EXPECT_TRUE(lead->remarks()->front().resolved);
    markUnit(*lead, 1, UnitState::Approved);
    EXPECT_EQ(SharedFolder(temp / "job").status()[0].state, UnitState::Approved);
    EXPECT_THAT(exportProject(*lead, temp / "out", {}, progress),
                testing::IsSupersetOf({"Unfinished units: 2 of 3 (not collected: 2-3).",
                                       "Open remarks: 1. Open findings: 0."}));

    std::vector<std::string> warnings;
    const std::string report = workReport(SharedFolder(temp / "job"), warnings);
    EXPECT_THAT(report, testing::StartsWith(
                            "person,class,points,units,active_seconds\n\"'=a, \"\"b\"\"\",\"\",120,1,"));
    EXPECT_THAT(report, HasSubstr("\"building\",72,1,"));
}

TEST_F(Job, OfThoseWhoClaimAtOnceOneSucceeds) {
    writeSource({});
    plan();
    const SharedFolder job(temp / "job");
    for (int round = 0; round < 10; ++round) {
        std::atomic<int> winners = 0;
        {
            std::vector<std::jthread> people;
            people.reserve(4);
            for (int person = 0; person < 4; ++person)
                people.emplace_back([&, person] { winners += job.claim(1, std::to_string(person)) ? 1 : 0; });
        }
        EXPECT_EQ(winners, 1);
        EXPECT_TRUE(job.release(1));
    }
}

TEST_F(Job, AReleasedUnitGoesOnFromItsLastHandIn) {
    writeSource({});
    plan();
    const auto first = take("a");
    label(*first, 0, {}, road);
    handIn(*first, {}, progress);
    EXPECT_THAT(errorOf([&] { take("b", 1); }), HasSubstr("unit 1 is held by a"));
    SharedFolder(temp / "job").release(1);
    const auto second = take("b", 1);
    label(*second, 1, {}, building);
    handIn(*second, {}, progress);
    become("a");
    EXPECT_THAT(errorOf([&] { handIn(*first, {}, progress); }), HasSubstr("now held by b"));
    collectAll();
    EXPECT_EQ(labelsOfThing(*lead, 0) + "; " + labelsOfThing(*lead, 1), "40, from 4 0; 50, from 4 0");
    std::vector<std::string> warnings;
    EXPECT_THAT(workReport(SharedFolder(temp / "job"), warnings),
                AllOf(HasSubstr("\"a\",\"\",96,1"), HasSubstr("\"b\",\"\",96,1")));
}

TEST_F(Job, AHandInThatWouldEraseAnotherSittingsWorkIsRefused) {
    writeSource({});
    plan();
    const auto first = take("a");
    SharedFolder(temp / "job").release(1);
    const auto second = take("b", 1), third = take("b", 1);
    label(*second, 1, {}, building);
    handIn(*second, {}, progress);
    EXPECT_THAT(errorOf([&] { handIn(*third, {}, progress); }), HasSubstr("would erase"));
    become("a");
    label(*first, 0, {}, road);
    fs::create_directory(temp / "mail");
    const Path mailed = handIn(*first, temp / "mail", progress);
    EXPECT_THAT(errorOf([&] { collect(mailed); }), HasSubstr("b's hand-in"));
    collectAll();
    fs::remove_all(temp / "job/handed-in");
    EXPECT_THAT(errorOf([&] { collect(mailed); }), HasSubstr("b's hand-in"));
    EXPECT_EQ(labelsOfThing(*lead, 0) + "; " + labelsOfThing(*lead, 1), "0; 50, from 4 0");
}

TEST_F(Job, WhereTheLeadAssignsNobodyTakesAnother) {
    writeSource({});
    plan(byScans, true);
    EXPECT_THAT(errorOf([&] { take("a"); }), HasSubstr("none waits for a"));
    EXPECT_THAT(errorOf([&] { take("a", 1); }), HasSubstr("has not given out unit 1"));
    SharedFolder(temp / "job").assign(3, "a");
    EXPECT_EQ(boardOf(*take("a")).units.at(0).number, 3U);
}

TEST_F(Job, ATakeThatFailsLeavesNoClaimAndNoProject) {
    writeSource({});
    plan();
    std::string scan = readFile(temp / "drive/velodyne/000002.bin");
    scan[scan.size() / 3] ^= 1;
    writeFile(temp / "drive/velodyne/000002.bin", scan);
    EXPECT_THAT(errorOf([&] { take("a"); }),
                HasSubstr("000002.bin does not have the points that the job was planned on"));
    fs::rename(temp / "drive", temp / "moved");
    EXPECT_THAT(errorOf([&] { take("a"); }), HasSubstr("--source"));
    EXPECT_FALSE(SharedFolder(temp / "job").claimOf(1));
    EXPECT_FALSE(exists(temp / "taken-1") || exists(temp / ".taken-1.taking"));
    takeUnit(
        SharedFolder(temp / "job"), [&](std::uint32_t) { return temp / "third"; }, {3, temp / "moved"},
        progress);
    EXPECT_EQ(open("third")->info().source, temp / "moved");
}

TEST_F(Job, AFileThatIsCutDamagedOrForeignIsRefusedByNameAndChangesNothing) {
    writeSource({});
    plan();
    const auto project = take("a");
    label(*project, 0, {}, road);
    fs::create_directory(temp / "mail");
    const std::string sound = readFile(handIn(*project, temp / "mail", progress));
    const auto refusal = [&](const std::string& bytes) {
        writeFile(temp / "by mail", bytes);
        const std::string error = errorOf([&] { collect(temp / "by mail"); });
        EXPECT_THAT(error, HasSubstr("by mail: "));
        return error;
    };
    for (std::size_t size = 0; size < sound.size(); size += 1 + size / 3)
        EXPECT_THAT(refusal(sound.substr(0, size)), HasSubstr("partly copied"));
    for (std::size_t place = 0; place < sound.size(); place += 1 + place / 3)
        refusal(std::string(sound).replace(place, 1, 1, static_cast<char>(~sound[place])));
    EXPECT_THAT(refusal("x,y,z\n"), HasSubstr("not a file of a work unit"));
    EXPECT_THAT(refusal(readFile(temp / "job/start/unit-0001.start")), HasSubstr("not its hand-in"));
    EXPECT_EQ(lead->history().total, 0U);

    const auto other = import("other");
    planJob(*other, temp / "other job", {byScans}, progress);
    writeFile(temp / "by mail", sound);
    EXPECT_THAT(errorOf([&] { perform(*other, command::Collect{temp / "by mail"}); }),
                HasSubstr("by mail: a hand-in of another job"));
    EXPECT_EQ(collect(temp / "by mail").edit.changed, 4 * pointsOfAThing);
    EXPECT_EQ(SharedFolder(temp / "job").status()[0].state, UnitState::Done);
}

TEST_F(Job, UnitsAndWhatWasCollectedOutlastAReindex) {
    writeSource({});
    plan();
    const auto first = take("a");
    label(*first, 0, {}, car(1));
    collect(handIn(*first, {}, progress));
    const auto second = take("b");
    label(*second, 0, {}, car(7));
    lead.reset();
    reindex(temp / "lead", {}, progress);
    lead = open("lead");
    collect(handIn(*second, {}, progress));
    EXPECT_EQ(labelsOfThing(*lead, 0), "10#1, from 8 0");
}

TEST_F(Job, EveryPointHasOneOwnerAndAUnitKnowsItsLabelledShare) {
    writeSource({road, road});
    lead = import("lead");
    for (const Division& division :
         {byScans, byTiles, Division{Division::Kind::Road, 5}, Division{Division::Kind::Tiles, 0.3}}) {
        LabelledShare all;
        for (const WorkUnit& unit : divide(*lead, division, progress)) {
            const LabelledShare share = labelledShare(*lead, unit, progress);
            EXPECT_GT(share.points, 0);
            all = {all.labelled + share.labelled, all.points + share.points};
        }
        EXPECT_EQ(all.points, streetScans * streetThings * pointsOfAThing);
        EXPECT_EQ(all.labelled, streetScans * 2 * pointsOfAThing);
    }
    EXPECT_THAT(errorOf([&] { divide(*lead, {Division::Kind::Scans, 2.5}, progress); }),
                HasSubstr("whole numbers"));
    divideProject(*lead, byScans, progress);
    markUnit(*lead, 2, UnitState::Done);
    EXPECT_THAT(whatIsUnfinished(*lead, {}, progress).at(0),
                HasSubstr("2 of 3 (to-do: 1, 3; done but not approved: 2)"));
}

}  // namespace
}  // namespace stipple::test
