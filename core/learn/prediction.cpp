#include "core/learn/prediction.h"

#include <mutex>
#include <set>

#include "core/assist/tidy.h"
#include "core/columns/columns.h"
#include "core/columns/stage.h"
#include "core/learn/accepted.h"
#include "core/project/instance_numbers.h"
#include "core/store/store.h"

namespace stipple {
namespace {

PointQuery narrowedTo(const Prediction& prediction, PointQuery query) {
    std::erase_if(query.nodes,
                  [&](NodeId node) { return !std::ranges::binary_search(prediction.nodes, node); });
    return query;
}

/// Puts the points of each countable class in objects. Earlier strokes of the class that have no instance
/// join the object round them, if the mode lets them change.
void addObjects(const Project& project, const Play& play, Proposal& proposal, Progress& progress) {
    const auto schema = project.schema();
    for (const auto& [label, points] : proposal.byLabel()) {
        const ClassId classId = classOf(label);
        if (instanceOf(label) != 0 || !schema->describe(classId).countable) continue;
        const auto loose = std::make_shared<Selection>(points);
        const auto inNoObject = [&](Label own) { return own == makeLabel(classId); };
        const auto inAnObject = [&](Label own) { return classOf(own) == classId && instanceOf(own) != 0; };
        PointQuery drawn = queryLabels(project, play, inNoObject);
        std::erase_if(drawn.nodes, [&](NodeId node) { return !loose->touches(node); });
        loose->combine(Selection::Combine::Add, select(project, drawn, progress));
        proposeObjects(project, querySelection(project, play, loose), queryLabels(project, play, inAnObject),
                       classId, usualInstanceGap(project), proposal, progress);
    }
}

/// For each predicted object, the points that each of our objects of its class has in it.
std::map<Label, Tally> sharedPoints(const Project& project, const Prediction& prediction) {
    std::map<Label, Tally> shared;
    std::mutex mutex;
    Progress quiet;
    const auto isObject = [](Label label) { return instanceOf(label) != 0; };
    forEachMatch(project, narrowedTo(prediction, queryLabels(project, {}, isObject)), quiet,
                 [&](NodeAccess& node, const Slots& members) {
                     const std::vector<Guess> guesses = prediction.guessesIn(node);
                     const std::vector<Label>& labels = node.labels().labels;
                     const std::lock_guard lock(mutex);
                     for (const std::uint32_t slot : members) {
                         const Guess& guess = guesses[slot];
                         if (guess && isObject(guess.label) && classOf(guess.label) == classOf(labels[slot]))
                             shared[guess.label].add(labels[slot], 1);
                     }
                 });
    return shared;
}

/// A model numbers its objects without knowing ours. One whose number is in use here joins the object that it
/// shares points with, as from an earlier acceptance, or else is a new one.
void addApart(const Project& project, const Prediction& prediction, const std::map<Label, Selection>& found,
              Proposal& proposal) {
    const InstanceNumbers numbers(project.snapshot(), Numbering::ByClass);
    std::optional<std::map<Label, Tally>> shared;
    for (const auto& [label, points] : found) {
        if (numbers.isFree(label)) {
            proposal.add(label, points);
            continue;
        }
        if (!shared) shared = sharedPoints(project, prediction);
        const Tally& ours = (*shared)[label];
        if (ours.entries().empty()) {
            const std::size_t object = proposal.addObject(makeLabel(classOf(label)));
            for (const NodeId node : points.nodes()) proposal.addTo(object, node, points.slotsIn(node));
        } else {
            proposal.add(ours.pointsOf(label) > 0
                             ? label
                             : std::ranges::max(ours.entries(), {}, &Tally::Entry::points).label,
                         points);
        }
    }
}

/// The doubt in one cube.
struct Doubt {
    double sum = 0;
    Vec3 weightedPositions;
};

/// Adds the points in play that accepting the prediction would change, locks apart.
void propose(const Project& project, const Play& play, const Prediction& prediction,
             const Acceptance& acceptance, Proposal& proposal, Progress& progress) {
    const Project::Snapshot now = project.snapshot();
    const Relabeller relabeller({acceptance.mode}, {}, *now.schema, *now.counts);
    const PointQuery query =
        narrowedTo(prediction, acceptance.within ? querySelection(project, play, acceptance.within)
                                                 : queryInPlay(project, play));
    std::optional<AcceptedPoints> accepted;
    if (prediction.learned && acceptance.mode != Mode::NoOverwrite)
        accepted.emplace(project.store().frozenReader());
    std::map<Label, Selection> found;
    std::mutex mutex;
    Progress cancelsOnly;
    forEachNode(project, query.nodes, false, cancelsOnly, [&](NodeAccess& node) {
        progress.throwIfCancelled();
        const Slots members = query.slotsIn(node);
        if (members.empty()) return;
        const std::vector<Guess> guesses = prediction.guessesIn(node);
        const std::vector<Label>& labels = node.labels().labels;
        Slots drawn;
        if (accepted) {
            std::ranges::copy_if(members, std::back_inserter(drawn), [&](std::uint32_t slot) {
                return !now.schema->isUnlabelled(classOf(labels[slot]));
            });
            accepted->leaveOut(node, drawn);
        }
        std::map<Label, Slots> slotsByLabel;
        for (const std::uint32_t slot : members) {
            const Guess& guess = guesses[slot];
            // A guess with no instance agrees with any object of its class.
            const bool agrees =
                guess.label == labels[slot] || guess.label == makeLabel(classOf(labels[slot]));
            if (guess && !agrees && guess.confidence >= static_cast<float>(acceptance.confidence) &&
                acceptance.onlyClass.value_or(classOf(guess.label)) == classOf(guess.label) &&
                relabeller.admits(labels[slot]) && !std::ranges::binary_search(drawn, slot))
                slotsByLabel[guess.label].push_back(slot);
        }
        for (const auto& [label, slots] : slotsByLabel) {
            Selection points;
            points.add(node.id(), slots);
            const std::lock_guard lock(mutex);
            found[label].combine(Selection::Combine::Add, points);
        }
    });
    addApart(project, prediction, found, proposal);
}

}  // namespace

Assist accepting(Predict predict, Acceptance acceptance) {
    const Mode mode = acceptance.mode;
    auto find = [predict = std::move(predict), acceptance = std::move(acceptance)](
                    const Project& project, const Play& play, Progress& progress) {
        if (acceptance.mode == Mode::Delete) fail("a prediction cannot be accepted in the delete mode");
        Proposal proposal;
        const auto take = [&](const std::shared_ptr<const Prediction>& part) {
            propose(project, play, *part, acceptance, proposal, progress);
        };
        predict(project, play, take, progress);
        if (acceptance.splitObjects) addObjects(project, play, proposal, progress);
        return proposal;
    };
    return assist::Proposed{acceptingTool, mode, std::move(find)};
}

Assist accepting(std::shared_ptr<const Prediction> prediction, Acceptance acceptance) {
    return accepting(
        [prediction = std::move(prediction)](const Project&, const Play&, const TakePrediction& take,
                                             Progress&) { take(prediction); },
        std::move(acceptance));
}

void showAsColumns(const Project& project, const std::shared_ptr<const Prediction>& prediction,
                   double confidence) {
    auto& columns = project.derived<Columns>();
    const ClassId none = project.schema()->unlabelledIds.front();
    columns.define(
        column::suggestion, [prediction, none, least = static_cast<float>(confidence)](NodeAccess& node) {
            std::vector<std::uint16_t> classes;
            for (const Guess& guess : prediction->guessesIn(node))
                classes.push_back(guess && guess.confidence >= least ? classOf(guess.label) : none);
            return ColumnValues(std::move(classes));
        });
    columns.define(column::confidence, [prediction](NodeAccess& node) {
        std::vector<float> values;
        for (const Guess& guess : prediction->guessesIn(node))
            values.push_back(guess ? guess.confidence : std::numeric_limits<float>::quiet_NaN());
        return ColumnValues(std::move(values));
    });
}

void removePredictionColumns(const Project& project) {
    for (const char* name : {column::suggestion, column::confidence}) project.derived<Columns>().remove(name);
}

std::vector<Box> doubtfulPlaces(const Project& project, const Play& play, const Prediction& prediction,
                                std::size_t most, Progress& progress) {
    constexpr double grainsAcross = 16;
    const double side = grainsAcross * stageOf(project)->grain() / project.frame().metresPerUnit;
    const auto schema = project.schema();
    const auto unlabelled = [&](Label label) { return schema->isUnlabelled(classOf(label)); };
    const PointQuery query = narrowedTo(prediction, withLabels(queryInPlay(project, play), unlabelled));
    std::map<std::array<double, 3>, Doubt> cubes;
    std::mutex mutex;
    progress.begin("Looking for doubt", query.nodes.size());
    forEachMatch(project, query, progress, [&](NodeAccess& node, const Slots& members) {
        const std::vector<Guess> guesses = prediction.guessesIn(node);
        const NodeGeometry& geometry = node.geometry();
        const std::lock_guard lock(mutex);
        for (const std::uint32_t slot : members) {
            constexpr float sure = 0.9F;
            if (!guesses[slot] || guesses[slot].confidence >= sure) continue;
            const Vec3 at = geometry.position(slot);
            // Squared, so that a patch of real doubt beats a dense road with a little.
            const double doubt = std::pow(1 - guesses[slot].confidence, 2);
            Doubt& cube = cubes[{std::floor(at.x / side), std::floor(at.y / side), std::floor(at.z / side)}];
            cube = {cube.sum + doubt, cube.weightedPositions + at * doubt};
        }
    });
    std::vector<Doubt> doubts;
    doubts.reserve(cubes.size());
    for (const auto& [cube, doubt] : cubes) doubts.push_back(doubt);
    std::ranges::sort(doubts, std::greater(), &Doubt::sum);
    std::vector<Box> places;
    for (const Doubt& doubt : doubts) {
        if (places.size() == most) break;
        const Vec3 centre = doubt.weightedPositions * (1 / doubt.sum);
        const auto near = [&](const Box& place) { return (place.centre() - centre).norm() < 2 * side; };
        if (std::ranges::none_of(places, near)) places.push_back(grown({centre, centre}, side / 2));
    }
    return places;
}

}  // namespace stipple
