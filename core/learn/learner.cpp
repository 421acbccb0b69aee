#include "core/learn/learner.h"

#include <set>
#include <tuple>
#include <utility>

#include "core/learn/accepted.h"
#include "core/learn/classifier.h"
#include "core/learn/district_study.h"
#include "core/learn/tuning.h"
#include "core/project/project.h"
#include "core/spatial/key_hash.h"
#include "core/store/store.h"

namespace stipple {
namespace {

std::uint64_t mixed(std::uint64_t digest, std::uint64_t value) {
    return (digest + KeyHash()(value) + 1) * 0x9E3779B97F4A7C15;
}

/// The points of one node that teach.
struct NodeTeachers {
    NodeId node = 0;
    std::vector<std::pair<std::uint32_t, ClassId>> slots;
};

/// What the learner holds of one district.
struct Holding {
    District district;
    /// Of the counts of labels in its nodes, when they were last looked at, and of the points that taught.
    /// The first changes with any edit there, and the second only with one that matters.
    std::uint64_t countsDigest = 0;
    std::uint64_t teachersDigest = 0;
    /// The lesson is missing or out of date.
    bool owesLesson = false;
    Lesson lesson;

    std::unique_ptr<DistrictStudy> study;
    std::vector<Example> examples;
    /// For each patch, perhaps from an earlier classifier.
    std::shared_ptr<const std::vector<Guess>> guesses;
    bool guessesAreCurrent = false;

    void dropStudy() {
        study.reset();
        examples = {};
        guesses.reset();
        guessesAreCurrent = false;
    }
};

std::shared_ptr<const Prediction> predictionOf(std::span<Holding* const> holdings) {
    std::vector<std::pair<std::shared_ptr<const PatchMap>, std::shared_ptr<const std::vector<Guess>>>> parts;
    std::set<NodeId> nodes;
    for (const Holding* holding : holdings) {
        if (!holding->guesses) continue;
        parts.emplace_back(holding->study->map, holding->guesses);
        for (const auto& [node, patches] : holding->study->map->nodes) nodes.insert(node);
    }
    auto guessesIn = [parts = std::move(parts)](NodeAccess& node) {
        std::vector<Guess> guesses(node.node().points);
        for (const auto& [map, ofPatch] : parts) {
            const auto found = map->nodes.find(node.id());
            if (found == map->nodes.end()) continue;
            const auto& [firstSlot, patches] = found->second;
            for (std::size_t place = 0; place < patches.size(); ++place) {
                if (patches[place] >= 0) guesses[firstSlot + place] = (*ofPatch)[patches[place]];
            }
        }
        return guesses;
    };
    return std::make_shared<const Prediction>(
        Prediction{{nodes.begin(), nodes.end()}, std::move(guessesIn), true});
}

}  // namespace

struct Learner::State {
    State(const Project& learned, const Play& play) : project(learned), teachers(queryInPlay(learned, play)) {
        for (District& district : districtsOf(project)) holdings.push_back({std::move(district)});
    }

    /// Notes which districts owe a lesson.
    void lookAtLabels(const Progress& progress) {
        schema = project.schema();
        const auto store = project.store().frozenReader();
        accepted.emplace(store);
        labelledNodes.clear();
        store->forEachTally([&](NodeId node, const Tally& tally) {
            for (const auto& [label, points] : tally.entries()) {
                if (!schema->isUnlabelled(classOf(label)))
                    labelledNodes[node] = mixed(mixed(labelledNodes[node] + node, label), points);
            }
        });
        for (Holding& holding : holdings) {
            std::uint64_t counts = 0;
            for (const NodeId node : holding.district.nodes) {
                if (const auto found = labelledNodes.find(node); found != labelledNodes.end())
                    counts += found->second;
            }
            if (counts == holding.countsDigest) continue;
            progress.throwIfCancelled();
            const std::uint64_t digest = digestOf(teachersIn(holding.district));
            holding.countsDigest = counts;
            if (std::exchange(holding.teachersDigest, digest) == digest) continue;
            // What was undone must stop teaching at once, though the new lesson may have to wait for a study.
            setLesson(holding, {}, {});
            holding.owesLesson = digest != 0;
        }
    }

    std::vector<NodeTeachers> teachersIn(const District& district) const {
        std::vector<NodeTeachers> found;
        for (const NodeId node : district.nodes) {
            if (labelledNodes.contains(node) && std::ranges::binary_search(teachers.nodes, node))
                found.push_back({node});
        }
        const auto forest = project.forest();
        parallelFor(found.size(), [&](std::size_t place) {
            NodeAccess node(project, *forest, found[place].node, false);
            const NodeLabels& labels = node.labels();
            Slots labelled;
            for (const SlotRange& range : labels.slotsIn(district.scans)) {
                for (std::uint32_t slot = range.begin; slot < range.end; ++slot) {
                    if (!schema->isUnlabelled(classOf(labels.labels[slot]))) labelled.push_back(slot);
                }
            }
            accepted->leaveOut(node, labelled);
            if (labelled.empty()) return;
            Slots inPlay;
            std::ranges::set_intersection(labelled, teachers.slotsIn(node), std::back_inserter(inPlay));
            for (const std::uint32_t slot : inPlay)
                found[place].slots.emplace_back(slot, classOf(labels.labels[slot]));
        });
        return found;
    }

    /// Zero for none.
    static std::uint64_t digestOf(std::span<const NodeTeachers> nodes) {
        std::uint64_t digest = 0;
        for (const auto& [node, slots] : nodes) {
            for (const auto& [slot, classId] : slots)
                digest = mixed(digest + node, std::uint64_t{slot} << 16 | classId);
        }
        return digest;
    }

    void setLesson(Holding& holding, std::vector<Example> examples, Lesson lesson) {
        if (!holding.lesson.examples.empty() || !lesson.examples.empty()) {
            classifier.reset();
            for (Holding& each : holdings) each.guessesAreCurrent = false;
        }
        holding.examples = std::move(examples);
        holding.lesson = std::move(lesson);
    }

    std::vector<Example> examplesIn(const Holding& holding) const {
        std::vector<TaughtPoint> points;
        for (const auto& [node, slots] : teachersIn(holding.district)) {
            const auto patches = holding.study->map->nodes.find(node);
            if (patches == holding.study->map->nodes.end()) continue;
            for (const auto& [slot, classId] : slots) {
                if (const int patch = patches->second.at(slot); patch >= 0)
                    points.push_back({patch, classId});
            }
        }
        return examplesOf(holding.study->patches, points);
    }

    void study(Holding& holding, const Progress& progress) {
        if (holding.study) return;
        holding.study = std::make_unique<DistrictStudy>(project, holding.district, progress);
        if (!holding.owesLesson) holding.examples = examplesIn(holding);
    }

    /// The districts share the examples out, so that the lessons of a long drive fit in memory.
    void takeLesson(Holding& holding) {
        constexpr std::size_t fewestPerClass = 30;
        const auto teaching =
            std::ranges::count_if(holdings, [](const Holding& each) { return each.teachersDigest != 0; });
        std::vector<Example> examples = examplesIn(holding);
        Lesson lesson(holding.study->patches, examples,
                      std::max(fewestPerClass, teachingTuning.examplesPerClass / teaching));
        setLesson(holding, std::move(examples), std::move(lesson));
        holding.owesLesson = false;
    }

    /// False when nothing teaches.
    bool train() {
        std::vector<const Lesson*> lessons;
        for (const Holding& holding : holdings) {
            if (!holding.lesson.examples.empty()) lessons.push_back(&holding.lesson);
        }
        if (!classifier && !lessons.empty()) classifier.emplace(lessons);
        return classifier.has_value();
    }

    void guess(Holding& holding) const {
        holding.guesses.reset();
        if (classifier && holding.study->patches.size() > 0) {
            holding.guesses = std::make_shared<const std::vector<Guess>>(
                classifier->guess(holding.study->patches, holding.examples));
        }
        holding.guessesAreCurrent = true;
    }

    /// Those with scans in the window come first.
    std::vector<Holding*> nearestFirst(const Focus& focus) {
        std::vector<Holding*> order;
        order.reserve(holdings.size());
        for (Holding& holding : holdings) order.push_back(&holding);
        std::ranges::stable_sort(order, {}, [&](const Holding* holding) {
            const District& district = holding->district;
            return std::tuple(!shows(focus, district),
                              district.box.distanceTo({focus.position, focus.position}),
                              (district.centre - focus.position).norm());
        });
        return order;
    }

    static bool shows(const Focus& focus, const District& district) {
        return focus.scans.countWithin(district.scans.first, district.scans.last) > 0;
    }

    /// Leaves room for one more study, at the cost of the last in the order.
    static void makeRoom(std::span<Holding* const> order) {
        std::size_t kept = 0;
        for (Holding* holding : order) {
            if (holding->study && ++kept >= mostStudies) holding->dropStudy();
        }
    }

    const Project& project;
    PointQuery teachers;
    std::vector<Holding> holdings;
    std::optional<Classifier> classifier;
    /// These three are as of the last look at the labels. A node's entry is a digest of its counts.
    std::shared_ptr<const Schema> schema;
    std::optional<AcceptedPoints> accepted;
    std::map<NodeId, std::uint64_t> labelledNodes;
};

Learner::Learner(const Project& project, const Play& teachers) {
    if (!project.complete()) fail("learning needs the whole source; wait until the import is complete");
    state_ = std::make_unique<State>(project, teachers);
}

Learner::~Learner() = default;

void Learner::predictAll(const Play& play, const TakePrediction& publish, Progress& progress) {
    State& state = *state_;
    state.lookAtLabels(progress);
    const std::vector<NodeId> inPlay = queryInPlay(state.project, play).nodes;
    std::vector<Holding*> teaching;
    std::vector<Holding*> wanted;
    for (Holding& holding : state.holdings) {
        if (holding.owesLesson) teaching.push_back(&holding);
        const auto plays = [&](NodeId node) { return std::ranges::binary_search(inPlay, node); };
        if (State::shows({.scans = play.window}, holding.district) &&
            std::ranges::any_of(holding.district.nodes, plays))
            wanted.push_back(&holding);
    }
    progress.begin("Learning", teaching.size() + wanted.size());
    for (Holding* holding : teaching) {
        state.study(*holding, progress);
        state.takeLesson(*holding);
        if (teaching.size() >= mostStudies) holding->dropStudy();
        progress.advance(1);
    }
    if (!state.train())
        fail(
            "there is nothing to learn from: no point in play has a label that was drawn, imported or "
            "merged");
    for (Holding* holding : wanted) {
        state.study(*holding, progress);
        state.guess(*holding);
        publish(predictionOf({&holding, 1}));
        holding->dropStudy();
        progress.advance(1);
    }
}

void Learner::follow(const Focus& focus, const TakePrediction& publish, const Progress& progress) {
    State& state = *state_;
    const std::vector<Holding*> order = state.nearestFirst(focus);
    if (order.empty()) return;
    state.lookAtLabels(progress);
    if (!order.front()->study) State::makeRoom(order);
    state.study(*order.front(), progress);
    for (Holding* holding : order) {
        if (holding->study && holding->owesLesson) state.takeLesson(*holding);
    }
    state.train();
    for (Holding* holding : order) {
        if (!holding->study || holding->guessesAreCurrent) continue;
        progress.throwIfCancelled();
        state.guess(*holding);
        publish(predictionOf(order));
    }
}

bool Learner::widen(const Focus& focus, const Progress& progress) {
    State& state = *state_;
    if (!state.schema) state.lookAtLabels(progress);
    const std::vector<Holding*> order = state.nearestFirst(focus);
    // One study is left free, for the lessons of districts further off.
    for (Holding* holding : std::span(order).first(std::min(order.size(), mostStudies - 1))) {
        if (holding->study || !State::shows(focus, holding->district)) continue;
        State::makeRoom(order);
        state.study(*holding, progress);
        return true;
    }
    const auto owing =
        std::ranges::find_if(order, [](const Holding* holding) { return holding->owesLesson; });
    if (owing == order.end()) return false;
    const bool wasStudied = (*owing)->study != nullptr;
    if (!wasStudied) State::makeRoom(order);
    state.study(**owing, progress);
    state.takeLesson(**owing);
    if (!wasStudied) (*owing)->dropStudy();
    return true;
}

std::vector<ClassId> Learner::classes() const {
    return state_->classifier ? state_->classifier->classes() : std::vector<ClassId>();
}

Assist learning(Acceptance acceptance, Teachers teachers) {
    const auto predict = [teachers](const Project& project, const Play& play, const TakePrediction& take,
                                    Progress& progress) {
        Learner(project, teachers == Teachers::InPlay ? play : Play()).predictAll(play, take, progress);
    };
    return accepting(predict, std::move(acceptance));
}

}  // namespace stipple
