#include "tests/bench/assist/stroke_trial.h"

#include <fstream>

#include "core/columns/stage.h"
#include "core/learn/learner.h"
#include "core/spatial/neighbours.h"
#include "tests/support/clouds.h"

namespace stipple::bench {
namespace {

constexpr std::size_t fewestPoints = 1000;

/// Takes the samples that a round has dabbed, and gives a guess for each of `asked`.
using Predictor = std::function<std::vector<Guess>(const Samples& dabbed, const Samples& asked)>;

class SimulatedUser {
public:
    SimulatedUser(const Truth& truth, double radius, std::uint64_t seed)
        : samples_(truth.samples()), radius_(radius), random_(seed), dabbed_(samples_.size()) {
        const auto schema = truth.project().schema();
        for (std::size_t place = 0; place < samples_.size(); ++place)
            byClass_[classOf(samples_[place].label)].push_back(place);
        std::erase_if(byClass_, [&](const auto& each) {
            return schema->isUnlabelled(each.first) || each.second.size() < fewestPoints;
        });
    }

    StrokeScores work(const Predictor& predict) {
        Samples centres;
        for (const auto& [classId, places] : byClass_) {
            for (int each = 0; each < 3; ++each)
                centres.push_back(samples_[places[random_.below(places.size())]]);
        }
        for (int round = 0;; ++round) {
            const Samples fresh = dab(centres);
            const bool last = round == 10;
            const Samples asked = untouched(samples_.size() / (last ? 250'000 : 10'000) + 1);
            const std::vector<Guess> guesses = predict(fresh, asked);
            if (last) return score(asked, guesses);
            Samples wrong;
            for (std::size_t place = 0; place < asked.size(); ++place) {
                if (classOf(guesses[place].label) != classOf(asked[place].label))
                    wrong.push_back(asked[place]);
            }
            centres.clear();
            while (centres.size() < 10 && !wrong.empty())
                centres.push_back(wrong[random_.below(wrong.size())]);
        }
    }

private:
    Samples dab(const Samples& centres) {
        std::vector<std::size_t> places;
        for (const Sample& centre : centres) {
            for (const std::size_t place : byClass_.at(classOf(centre.label))) {
                const Vec3 offset = samples_[place].position - centre.position;
                if (offset.dot(offset) > radius_ * radius_ || dabbed_[place]) continue;
                dabbed_[place] = true;
                places.push_back(place);
            }
        }
        std::ranges::sort(places);
        Samples fresh;
        for (const std::size_t place : places) fresh.push_back(samples_[place]);
        return fresh;
    }

    Samples untouched(std::size_t stride) {
        Samples some;
        for (std::size_t place = random_.below(stride); place < samples_.size(); place += stride) {
            if (!dabbed_[place] && byClass_.contains(classOf(samples_[place].label)))
                some.push_back(samples_[place]);
        }
        return some;
    }

    StrokeScores score(const Samples& asked, const std::vector<Guess>& guesses) const {
        StrokeScores scores;
        std::map<ClassId, Confusion> classes;
        for (std::size_t place = 0; place < asked.size(); ++place) {
            const ClassId wanted = classOf(asked[place].label);
            const ClassId found = classOf(guesses[place].label);
            classes[wanted].add(found == wanted, true);
            if (found != wanted) classes[found].add(true, false);
            const bool sure = guesses[place].confidence >= 0.9F;
            scores.right += found == wanted;
            scores.sure += sure;
            scores.sureRight += sure && found == wanted;
        }
        scores.sureRight /= std::max(1.0, scores.sure);
        scores.sure /= static_cast<double>(asked.size());
        scores.right /= static_cast<double>(asked.size());
        for (const auto& [classId, places] : byClass_)
            scores.meanIou +=
                (scores.iou[classId] = classes[classId].iou()) / static_cast<double>(byClass_.size());
        return scores;
    }

    const Samples& samples_;
    double radius_;
    test::Random random_;
    std::vector<bool> dabbed_;
    std::map<ClassId, std::vector<std::size_t>> byClass_;
};

Predictor nearestLabel() {
    return [known = Samples()](const Samples& dabbed, const Samples& asked) mutable {
        for (std::size_t place = 0; place < dabbed.size(); place += dabbed.size() / 500 + 1)
            known.push_back(dabbed[place]);
        const Neighbours neighbours(positionsOf(known));
        Neighbours::Found found;
        std::vector<Guess> guesses;
        for (const Sample& sample : asked) {
            neighbours.nearest(sample.position, 1, found);
            guesses.push_back({known[found.places.front()].label, 0});
        }
        return guesses;
    };
}

std::vector<Guess> guessesAt(const Project& project, const Prediction& prediction, const Samples& asked) {
    const auto forest = project.forest();
    std::vector<Guess> guesses;
    std::vector<Guess> ofNode;
    for (std::size_t place = 0; place < asked.size(); ++place) {
        if (place == 0 || asked[place].node != asked[place - 1].node) {
            NodeAccess node(project, *forest, asked[place].node, false);
            ofNode = prediction.guessesIn(node);
        }
        guesses.push_back(ofNode[asked[place].slot]);
    }
    return guesses;
}

/// Since the last call.
double peakMegabytes() {
    std::ifstream status("/proc/self/status");
    double kilobytes = 0;
    for (std::string word; status >> word && word != "VmHWM:";) {
    }
    status >> kilobytes;
    std::ofstream("/proc/self/clear_refs") << 5;
    return kilobytes / 1024;
}

}  // namespace

StrokeTrial tryStrokes(Truth& truth, double radius, std::uint64_t seed) {
    StrokeTrial trial{.nearest = SimulatedUser(truth, radius, seed).work(nearestLabel())};
    Progress progress;
    Editor(truth.project())
        .label({}, [&] { return queryInPlay(truth.project(), {}); }, {Mode::Delete}, "clear", progress);
    truth.forget();
    peakMegabytes();

    Project& project = truth.project();
    Editor editor(project);
    std::optional<Learner> learner;
    std::shared_ptr<const Prediction> prediction;
    std::vector<double> times;
    const std::uint32_t middle = truth.window().first + (truth.isLongDrive() ? Truth::scoredScans / 2 : 0);
    const Focus focus{project.info().scans[middle].pose.origin()};
    trial.learned = SimulatedUser(truth, radius, seed).work([&](const Samples& dabbed, const Samples& asked) {
        std::vector<std::optional<Label>> labels;
        for (const Sample& sample : dabbed) labels.emplace_back(makeLabel(classOf(sample.label)));
        Proposal proposal;
        proposal.add(dabbed, labels);
        proposal.apply(editor, {}, Mode::Overwrite, "dab", progress);

        const ProcessorTime time;
        const std::size_t round = times.size();
        const auto publish = [&](const std::shared_ptr<const Prediction>& published) {
            if (times.size() == round) times.push_back(time.milliseconds());
            prediction = published;
        };
        if (!learner) learner.emplace(project);
        do learner->follow(focus, publish, progress);
        while (learner->widen(focus, progress));
        return guessesAt(project, *prediction, asked);
    });
    trial.firstMs = times.front();
    std::ranges::sort(times);
    trial.strokeMs = times[times.size() / 2];
    trial.peakMegabytes = peakMegabytes();
    return trial;
}

}  // namespace stipple::bench
