// Equal numbers and ids from elsewhere prove nothing, and what is brought back or renumbered keeps its
// meaning.

#include "core/boxes/box_files.h"
#include "core/edit/class_list.h"
#include "core/exporting/export_project.h"
#include "core/learn/prediction.h"
#include "core/project/importer.h"
#include "tests/core/team/street.h"

namespace stipple::test {
namespace {

namespace fs = std::filesystem;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Key;

Cuboid boxOf(std::uint32_t thing) {
    return Cuboid::of(placeOfThing(thing), {1, 1, 1}, {});
}

class Strangers : public Street {
protected:
    void start(const std::vector<Label>& labels = {}) {
        writeSource(labels);
        ours = import("ours");
        theirs = import("theirs");
        addAttribute(*ours, "colour");
        addAttribute(*theirs, "colour");
    }

    MergeReport merge(const std::string& other = "theirs", const MergeOptions& options = {}) {
        return *perform(*ours, command::Merge{temp / other, options}).merge;
    }
    void paint(Project& project, Label object, const std::string& colour) {
        perform(project, command::SetAttribute{{object}, "colour", colour});
    }
    ObjectRecord our(Label object) const { return ours->objects()->describe(object); }
    std::string colourOf(Label object) const { return textOf(valueAt(our(object).attributes, "colour", 0)); }
    void moveCarsTo(ClassId id) {
        Schema schema = *ours->schema();
        renumberClass(schema, 10, id);
        perform(*ours, command::SetClasses{schema, {{10, id}}});
    }

    std::unique_ptr<Project> ours, theirs;
};

TEST_F(Strangers, TheirBoxesAndAttributesStayWithTheirPoints) {
    start();
    label(*ours, 0, {}, car(1));
    perform(*ours, command::SetBox{car(1), 2, boxOf(0)});
    label(*theirs, 5, {}, car(1));
    perform(*theirs, command::SetBox{car(1), 2, boxOf(5)});
    paint(*theirs, car(1), "red");

    merge("theirs", {.mode = Mode::Overwrite});
    EXPECT_EQ(labelsOfThing(*ours, 5), "10#2");
    EXPECT_EQ(colourOf(car(1)) + "," + colourOf(car(2)), ",red");
    EXPECT_LT(our(car(1)).keyBoxes.at(2).box.centre().x, our(car(2)).keyBoxes.at(2).box.centre().x);
    EXPECT_NE(our(car(1)).id, our(car(2)).id);
    EXPECT_FALSE(merge("theirs", {.mode = Mode::Overwrite}).edit.stepped);
}

TEST_F(Strangers, OurReclassedObjectTakesOnlyItsOwnTwinsAttributes) {
    start({car(1)});
    const Label truck = makeLabel(18, 1);
    label(*ours, 0, {}, truck);
    paint(*theirs, car(1), "red");
    merge();
    EXPECT_EQ(colourOf(truck), "red");

    perform(*ours, command::Undo{});
    const auto third = import("third");
    addAttribute(*third, "colour");
    label(*third, 5, {}, car(1));
    label(*third, 0, {}, 0);
    paint(*third, car(1), "blue");
    merge("third");
    EXPECT_EQ(colourOf(truck) + "," + colourOf(car(1)), ",blue");
}

TEST_F(Strangers, ObjectsThatHaveOnlyBoxesAreOneOnlyWhereThoseOverlap) {
    start();
    ASSERT_EQ(perform(*ours, command::SetBox{10, 1, boxOf(0)}).target, car(1));
    ASSERT_EQ(perform(*theirs, command::SetBox{10, 1, boxOf(5)}).target, car(1));
    ASSERT_EQ(perform(*ours, command::SetBox{10, 1, boxOf(2)}).target, car(2));
    ASSERT_EQ(perform(*theirs, command::SetBox{10, 1, boxOf(2)}).target, car(2));
    label(*theirs, 2, {}, car(2));
    EXPECT_THAT(merge().renumbered, ElementsAre(testing::Pair(car(1), car(3))));
    EXPECT_EQ(labelsOfThing(*ours, 2), "10#2");
    EXPECT_THAT(our(car(3)).keyBoxes, ElementsAre(Key(1)));
    EXPECT_FALSE(merge().edit.stepped);
}

TEST_F(Strangers, NoTwoThingsShareANumberWhereTheSourceHasOneColumnOfThem) {
    std::string text = "x,y,z,label,instance\n";
    for (std::uint32_t thing = 0; thing < 2; ++thing)
        text += fmt::format("{},4,1,0,0\n", placeOfThing(thing).x);
    writeFile(temp / "cloud.csv", text);
    for (const bool withBase : {false, true}) {
        std::vector<std::shared_ptr<Project>> sides;
        for (const ClassId id : {10, 30}) {
            Importer importer(temp / "cloud.csv", temp / fmt::format("{}{}", id, withBase),
                              {.classes = "semantickitti"}, progress);
            importer.run(progress);
            sides.push_back(importer.project());
            perform(*sides.back(), command::SetScanLabels{0, {id, id}, {1, 1}, {id == 10, id == 30}});
        }
        perform(*sides[0],
                command::Merge{sides[1]->folder(), {.base = withBase ? temp / "cloud.csv" : Path()}});
        EXPECT_THAT(labelsOf(*sides[0])[0], ElementsAre(car(1), makeLabel(30, 2))) << withBase;
    }
}

TEST_F(Strangers, AModelsObjectJoinsOnlyAnObjectThatItSharesPointsWith) {
    start();
    label(*ours, 0, {}, car(1));
    const auto guessesIn = [](NodeAccess& node) {
        std::vector<Guess> guesses(node.node().points);
        for (std::uint32_t slot = 0; slot < guesses.size(); ++slot) {
            if ((node.geometry().position(slot) - placeOfThing(5)).norm() < 1) guesses[slot] = {car(1), 1};
        }
        return guesses;
    };
    const auto prediction =
        std::make_shared<const Prediction>(Prediction{queryInPlay(*ours, {}).nodes, guessesIn});
    for (const ScanWindow scans : {ScanWindow{0, 3}, ScanWindow{}})
        perform(*ours, command::RunAssist{accepting(prediction, {})}, {.play = {.window = scans}});
    EXPECT_EQ(labelsOfThing(*ours, 0) + " " + labelsOfThing(*ours, 5), "10#1 10#2");
}

TEST_F(Strangers, ARestoreBringsBackObjectsAndTheMeaningOfIds) {
    start({car(1), car(2)});
    paint(*ours, car(1), "red");
    perform(*ours, command::SetBox{car(1), 2, boxOf(0)});
    const ObjectRecord first = our(car(1)), second = our(car(2));
    const SnapshotInfo snapshot = takeSnapshot(*ours, "before", progress);
    for (const Label object : {car(1), car(2)})
        perform(*ours, command::Relabel{Relabelling::deleteObject(object)});
    moveCarsTo(12);
    const ClassId added = addClass(*ours, "carton");

    perform(*ours, command::Restore{snapshot});
    EXPECT_EQ(labelsOfThing(*ours, 0), "10#1");
    EXPECT_EQ(ours->schema()->describe(10).name, "car");
    EXPECT_EQ(ours->schema()->describe(added).name, "carton");
    EXPECT_EQ(our(car(1)), first);
    EXPECT_EQ(our(car(2)), second);
}

TEST_F(Strangers, AClassTakesItsAttributesAndAColleaguesPointsToItsNewId) {
    start();
    Schema schema = *ours->schema();
    schema.attributes[0].classes = {10};
    perform(*ours, command::SetClasses{schema});
    moveCarsTo(12);
    label(*theirs, 3, {}, car(1));
    merge();
    EXPECT_EQ(labelsOfThing(*ours, 3), "12#1");
    paint(*ours, makeLabel(12, 1), "red");
    EXPECT_EQ(colourOf(makeLabel(12, 1)), "red");
    EXPECT_THAT(withAttributesOf(schema, Schema()).attributes, testing::SizeIs(1));
}

TEST_F(Strangers, ABaseInTrainingIdsGoesThroughTheImportsClassMap) {
    writeSource({1, 2});
    writeFile(temp / "map.yaml", "1: 40\n2: 50\n");
    for (const char* name : {"ours", "theirs"})
        Importer(temp / "drive", temp / name, {.classMap = temp / "map.yaml"}, progress).run(progress);
    ours = open("ours");
    label(*ours, 0, {}, 48);
    label(*open("theirs"), 1, {}, 51);
    EXPECT_EQ(merge("theirs", {.base = temp / "drive"}).conflictingPoints(), 0);
    EXPECT_EQ(labelsOfThing(*ours, 0) + " " + labelsOfThing(*ours, 1), "48 51");
}

TEST_F(Strangers, ATrackKeepsItsNumberThroughAFileAndSplitsWithoutPoints) {
    start({car(3), car(7)});
    for (const std::uint32_t scan : {1, 6}) {
        perform(*ours, command::SetBox{car(3), scan, boxOf(0)});
        perform(*ours, command::SetBox{car(7), scan, boxOf(1)});
    }
    exportBoxes(*ours, temp / "drive", "sustechpoints", false, progress);
    fs::remove_all(temp / "drive/labels");
    ours = import("again");
    const auto middle = [&](Label object) {
        return (ours->info().scans[1].pose * our(object).keyBoxes.at(1).box).centre().x;
    };
    EXPECT_NEAR(middle(car(3)), placeOfThing(0).x, 1e-3);
    EXPECT_NEAR(middle(car(7)), placeOfThing(1).x, 1e-3);

    const Label later = perform(*ours, command::Relabel{Relabelling::splitAtScan(car(3), 4)}).target;
    EXPECT_EQ(our(car(3)).keyBoxes.rbegin()->first, 3);
    EXPECT_EQ(our(later).keyBoxes.begin()->first, 4);
}

TEST_F(Strangers, PredictionsForARenumberedExportNeverLandOnOtherScans) {
    for (int scan = 0; scan < 6; ++scan)
        writeFile(temp / fmt::format("scans/{:06}.csv", scan),
                  fmt::format("x,y,z\n{},1,1\n2,2,2\n", scan + 3));
    Importer(temp / "scans", temp / "ours", {.noPoses = true, .every = 2}, progress).run(progress);
    ours = open("ours");
    EXPECT_THAT(exportProject(*ours, temp / "set", {.format = "semantickitti"}, progress),
                Contains(HasSubstr("anew")));
    for (int scan = 0; scan < 3; ++scan) {
        const char id = static_cast<char>(48 + scan);
        writeFile(temp / fmt::format("set/predictions/{:06}.label", scan),
                  std::string{id, 0, 0, 0, id, 0, 0, 0});
    }
    merge("set/predictions");
    EXPECT_EQ(labelsOf(*ours), (AllLabels{{48, 48}, {49, 49}, {50, 50}}));
}

}  // namespace
}  // namespace stipple::test
