#include <gmock/gmock.h>

#include <fstream>

#include "core/columns/columns.h"
#include "core/commands/command.h"
#include "core/learn/extra_trees.h"
#include "core/learn/learner.h"
#include "core/review/outside_prediction.h"
#include "tests/core/assist/scene.h"

namespace stipple::test {
namespace {

using testing::HasSubstr;

constexpr ClassId car = 10;
constexpr const char* learn = R"({"op":"learn","mode":"no-overwrite"})";

/// Two cars and a house on a road.
Records street(Random& random, int) {
    return joined({groundOf(random, 10), carAt(random, {-4, -3, 0}, car), carAt(random, {4, -3, 0}, car),
                   block(random, {{-8, 5, 0.1}, {8, 8, 5}}, building, 0.15)});
}

bool isDabbed(const Record& record) {
    const auto near = [&](const Vec3& centre) { return (record.position - centre).norm() < 1; };
    if (record.label == car) return near({-4, -3, 1.4}) || near({-5.5, -3.9, 0.5}) || near({4, -2.1, 0.5});
    if (record.label == road) return near({0, 0, 0}) || near({-4, -4.5, 0}) || near({6, 4.2, 0});
    return near({0, 5, 0.8}) || near({-5, 5, 3}) || near({4, 6, 5});
}

class Learning : public testing::Test {
protected:
    Learning() { scene.reveal(0, isDabbed); }

    std::shared_ptr<const Prediction> predicted() {
        learner.follow({}, [&](const auto& published) { prediction = published; }, progress);
        return prediction;
    }
    void accept(std::shared_ptr<const Prediction> offered, const Acceptance& acceptance,
                const Workspace& workspace = {}) {
        Editor editor(scene.project());
        run(editor, workspace, command::RunAssist{accepting(std::move(offered), acceptance), {}}, progress);
    }
    std::size_t unlabelled() const {
        return scene.countOf(0, road) + scene.countOf(0, car) + scene.countOf(0, building);
    }

    const Scene scene{2, street};
    Progress progress;
    Learner learner{scene.project()};
    std::shared_ptr<const Prediction> prediction;
};

TEST_F(Learning, FinishesTheSceneFromAFewDabsAsOneStepThatRepeats) {
    const AllLabels dabs = labelsOf(scene.project());
    scene.run(learn);
    EXPECT_EQ(unlabelled(), 0);
    for (const Label label : {road, building, Label{car}})
        EXPECT_GT(scene.iou(classOf(label), label), 0.9) << label;
    const AllLabels learned = labelsOf(scene.project());
    scene.run(R"({"op":"undo"})");
    EXPECT_EQ(labelsOf(scene.project()), dabs);
    scene.run(learn);
    EXPECT_EQ(labelsOf(scene.project()), learned);
}

TEST_F(Learning, KeepsToWhatIsInPlayAndToTheLocks) {
    const AllLabels dabs = labelsOf(scene.project());
    accept(predicted(), {}, {.locked = {0}});
    EXPECT_EQ(labelsOf(scene.project()), dabs);
    accept(predicted(), {}, {.play = {.window = {1, 1}}});
    const AllLabels labels = labelsOf(scene.project());
    EXPECT_EQ(labels[0], dabs[0]);
    EXPECT_EQ(std::ranges::count(labels[1], 0), 0);
}

TEST_F(Learning, AHigherConfidenceTakesFewerPointsOfWhichMoreAreRight) {
    const std::size_t before = unlabelled();
    scene.run(R"({"op":"learn","confidence":0.9})");
    EXPECT_GT(unlabelled(), 0);
    EXPECT_LT(unlabelled(), before / 2);
    const std::size_t wrong = scene.countOf(car, road) + scene.countOf(car, building) +
                              scene.countOf(road, car) + scene.countOf(road, building) +
                              scene.countOf(building, car) + scene.countOf(building, road);
    EXPECT_LT(wrong, (before - unlabelled()) / 50);
}

TEST_F(Learning, AcceptsOneClassOrWhatLiesInASelection) {
    const std::size_t unlabelledRoad = scene.countOf(0, road);
    accept(predicted(), {.onlyClass = building});
    EXPECT_GT(scene.iou(building, building), 0.9);
    EXPECT_GT(scene.countOf(0, road), unlabelledRoad * 9 / 10);

    const Play west{.clip = Box{{-20, -20, -1}, {0, 20, 9}}};
    accept(predicted(), {.within = std::make_shared<const Selection>(
                             select(scene.project(), queryInPlay(scene.project(), west), progress))});
    EXPECT_NEAR(scene.iou(car, car), 0.5, 0.08);
}

TEST_F(Learning, CarsBecomeObjectsWhichALaterAcceptanceAddsTo) {
    accept(predicted(), {.mode = Mode::Overwrite, .splitObjects = true}, {.play = {.window = {0, 0}}});
    accept(predicted(), {.mode = Mode::Overwrite, .splitObjects = true});
    const AllLabels labels = labelsOf(scene.project());
    const auto labelAt = [&](std::uint32_t scan, double x) {
        return labels[scan][scene.pointOf(car, scan, {x, -3, 1.4}).index];
    };
    EXPECT_NE(instanceOf(labelAt(0, -4)), 0);
    EXPECT_NE(labelAt(0, -4), labelAt(0, 4));
    EXPECT_EQ(labelAt(1, -4), labelAt(0, -4));
    EXPECT_EQ(labelAt(1, 4), labelAt(0, 4));
    EXPECT_EQ(labelAt(0, -4), makeLabel(car, instanceOf(labelAt(0, -4))));
}

TEST_F(Learning, AnAcceptedPredictionDoesNotTeach) {
    accept(predicted(), {}, {.play = {.window = {1, 1}}});
    EXPECT_THAT(scene.run(R"({"op":"window","scans":[1,1]})"
                          "\n" +
                          std::string(learn)),
                HasSubstr("nothing to learn from"));
    // Nor does it change what the dabs teach.
    const auto before = prediction;
    EXPECT_EQ(predicted(), before);
}

TEST_F(Learning, FollowsAStrokeAndItsUndoAndNeverOverwritesAStroke) {
    predicted();
    EXPECT_THAT(learner.classes(), testing::ElementsAre(car, road, building));
    Editor editor(scene.project());
    const Play corner{.clip = Box{{-10, -10, -1}, {-8, -8, 1}}};
    editor.label(
        {}, [&] { return queryInPlay(scene.project(), corner); }, {Mode::Overwrite, 72}, "lasso", progress);
    const std::size_t stroke = scene.countOf(72, road);
    const auto stale = prediction;
    predicted();
    EXPECT_THAT(learner.classes(), testing::ElementsAre(car, road, building, 72));
    accept(stale, {.mode = Mode::Overwrite});
    EXPECT_EQ(scene.countOf(72, road), stroke);
    editor.goTo(1, progress);
    predicted();
    EXPECT_THAT(learner.classes(), testing::ElementsAre(car, road, building));
}

TEST_F(Learning, DoubtLiesOnWhatNoDabResembles) {
    const Scene withATree(1, [](Random& random, int scan) {
        return joined({street(random, scan), clump({0, -7, 3}, 4000, 70, 2)});
    });
    withATree.reveal(0, [](const Record& record) { return record.label != 70 && isDabbed(record); });
    Learner(withATree.project()).follow({}, [&](const auto& published) { prediction = published; }, progress);
    const std::vector<Box> places = doubtfulPlaces(withATree.project(), {}, *prediction, 1, progress);
    ASSERT_EQ(places.size(), 1);
    EXPECT_LT((places[0].centre() - Vec3{0, -7, 3}).norm(), 3);
}

TEST_F(Learning, ConfidenceIsAColumnToFilterBy) {
    showAsColumns(scene.project(), predicted(), 0);
    const auto within = [&](double low, double high) {
        return select(scene.project(),
                      queryInPlay(scene.project(), {.fields = {{"confidence", {low, high}}}}), progress)
            .size();
    };
    EXPECT_EQ(within(0, 1), scene.truth()[0].size() + scene.truth()[1].size());
    EXPECT_THAT(within(0.9, 1), testing::AllOf(testing::Gt(0), testing::Lt(within(0, 1))));
    removePredictionColumns(scene.project());
    EXPECT_FALSE(scene.project().derived<Columns>().has("confidence"));
}

TEST(LearningInDistricts, GivesEveryPointOfALargeCloudOrALongDriveAClass) {
    for (const bool sequence : {false, true}) {
        const Scene scene(sequence ? 7 : 1, street, sequence,
                          {.segmentPoints = sequence ? 120'000U : 20'000U, .leafPoints = 1000});
        scene.reveal(0, isDabbed);
        scene.run(learn);
        for (const auto& scan : labelsOf(scene.project())) EXPECT_EQ(std::ranges::count(scan, 0), 0);
        EXPECT_GT(scene.iou(road, road), 0.9);
    }
}

TEST(LearningAtAnyScale, TellsThingsOnATableApart) {
    const auto onTheTable = [](Random& random, int scan) {
        Records records = street(random, scan);
        for (Record& record : records) record.position = record.position * 0.04;
        return records;
    };
    const Scene scene(1, onTheTable, false);
    scene.reveal(0, [](Record record) {
        record.position = record.position * 25;
        return isDabbed(record);
    });
    scene.run(learn);
    EXPECT_GT(scene.iou(building, building), 0.85);
    EXPECT_GT(scene.iou(road, road), 0.85);
}

TEST(LearningFromLittle, SaysWhyNotOrGivesTheOneClass) {
    const Scene scene(
        1, [](Random&, int) { return Records{{{0, 0, 0}, road}, {{0, 0, 0}, car}, {{-3.4e38, 1, 1}, car}}; },
        false);
    EXPECT_THAT(scene.run(learn), HasSubstr("nothing to learn from"));
    scene.reveal(0, [](const Record& record) { return record.label == road; });
    EXPECT_THAT(scene.run(R"({"op":"learn","confidence":0.5})"), HasSubstr(R"("changed":0)"));
    scene.run(learn);
    EXPECT_EQ(labelsOf(scene.project()), AllLabels({{road, road, road}}));
}

TEST(ExtraTrees, LearnARuleOfTwoFeaturesAmongNoise) {
    Random random(1);
    constexpr std::size_t width = 6;
    std::vector<float> features(1500 * width);
    for (float& value : features) value = static_cast<float>(random.between(-1, 1));
    const auto answerOf = [&](std::size_t row) {
        return features[row * width] * features[row * width + 1] > 0 ? 1 : 0;
    };
    std::vector<ExtraTrees::Row> rows;
    rows.reserve(1000);
    for (std::size_t row = 0; row < 1000; ++row)
        rows.push_back({std::span(features).subspan(row * width, width), answerOf(row)});
    const std::vector<float> votes = ExtraTrees(rows, 2).votes(features);
    int right = 0;
    for (std::size_t row = 1000; row < 1500; ++row) {
        EXPECT_NEAR(votes[2 * row] + votes[2 * row + 1], 1, 1e-4);
        right += votes[2 * row + answerOf(row)] > 0.5F;
    }
    EXPECT_GT(right, 470);
}

TEST(OutsidePrediction, IsAcceptedByItsConfidencesWhichMustFitTheScans) {
    const TempFolder folder;
    MemorySource source;
    source.addScan(clump({0, 0, 0}, 4, 0));
    const TestProject project(source);
    const auto write = [&](const Path& name, const auto& values) {
        std::filesystem::create_directories((folder / name).parent_path());
        std::ofstream(folder / name, std::ios::binary)
            .write(reinterpret_cast<const char*>(values.data()), 4 * std::ssize(values));
    };
    const std::string scan = Path(project->info().scans[0].name).stem().string();
    write("predictions/" + scan + ".label", std::vector<Label>{40, 40, 50, 0});
    Progress progress;
    EXPECT_FALSE(openPrediction(*project, folder / "predictions", progress).hasConfidences);
    write("confidences/" + scan + ".bin", std::vector{0.9F, 0.2F});
    EXPECT_THAT(errorOf([&] { openPrediction(*project, folder / "predictions", progress); }),
                HasSubstr("4 confidences"));
    write("confidences/" + scan + ".bin", std::vector{0.9F, 0.2F, 0.8F, 1.0F});
    const OutsidePrediction opened = openPrediction(*project, folder / "predictions", progress);
    Editor editor(*project);
    run(editor, {}, command::RunAssist{accepting(opened.prediction, {.confidence = 0.8}), {}}, progress);
    EXPECT_EQ(labelsOf(*project), AllLabels({{40, 0, 50, 0}}));
}

}  // namespace
}  // namespace stipple::test
