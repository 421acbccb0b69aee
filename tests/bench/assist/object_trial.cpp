#include "tests/bench/assist/object_trial.h"

#include "core/assist/object.h"
#include "core/base/stopwatch.h"
#include "core/columns/stage.h"
#include "core/spatial/clusters.h"

namespace stipple::bench {
namespace {

constexpr std::size_t fewestPoints = 200;
constexpr ClassId firstMovingClass = 252;

Hit middleOf(const Samples& samples) {
    Vec3 sum;
    for (const Sample& sample : samples) sum = sum + sample.position;
    const Vec3 centroid = sum * (1.0 / static_cast<double>(samples.size()));
    return hitOn(std::ranges::min(samples, {},
                                  [&](const Sample& sample) { return (sample.position - centroid).norm(); }));
}

Samples inFullestScan(Samples samples) {
    std::map<std::uint32_t, int> counts;
    for (const Sample& sample : samples) ++counts[sample.scan];
    const std::uint32_t fullest =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(samples, [&](const Sample& sample) { return sample.scan != fullest; });
    return samples;
}

/// The cluster of each sample.
std::vector<int> clustersOf(const Samples& samples, double gap) {
    const std::vector<Vec3> positions = positionsOf(samples);
    Clusters clusters(gap, {});
    clusters.add(positions);
    clusters.join(Progress());
    return clusters.of(positions);
}

Samples largestCluster(const Samples& samples, double gap) {
    const std::vector<int> clusters = clustersOf(samples, gap);
    std::map<int, Samples> members;
    for (std::size_t place = 0; place < samples.size(); ++place)
        members[clusters[place]].push_back(samples[place]);
    Samples largest;
    for (auto& [root, cluster] : members) {
        if (cluster.size() > largest.size()) largest = std::move(cluster);
    }
    return largest;
}

/// On a table top, a class's tens are the thing, and its ones the face.
Label objectOf(const Sample& sample, bool onATable) {
    constexpr int firstThing = 2;
    const auto thing = static_cast<InstanceId>(classOf(sample.label) / 10);
    return onATable ? makeLabel(0, thing < firstThing ? 0 : thing) : sample.label;
}

/// Of what stands on the support, in clusters 1 cm apart, the one at the click.
double plainIou(const Truth& truth, const Hit& click, Label label) {
    Samples standing = truth.samples();
    std::erase_if(standing,
                  [&](const Sample& sample) { return sample.height.metres() < 0.01 && !sample.is(click); });
    const std::vector<int> clusters = clustersOf(standing, 0.01);
    const int clicked =
        clusters[std::ranges::find_if(standing, [&](const Sample& sample) { return sample.is(click); }) -
                 standing.begin()];
    Confusion confusion;
    for (std::size_t place = 0; place < standing.size(); ++place) {
        if (clusters[place] == clicked) confusion.add(true, objectOf(standing[place], true) == label);
    }
    const auto own = [&](const Sample& sample) { return objectOf(sample, true) == label; };
    confusion.missed = static_cast<double>(std::ranges::count_if(truth.samples(), own)) - confusion.right;
    return confusion.iou();
}

ObjectTrial tryObject(Truth& truth, Label label, const Samples& object, const Stage& stage, bool tellsClass) {
    ObjectTrial trial{.object = label, .points = object.size(), .moving = classOf(label) >= firstMovingClass};
    Clicks clicks{{middleOf(inFullestScan(object))}};
    if (stage.hasSupport()) trial.plainIou = plainIou(truth, clicks.inside.front(), label);
    truth.forget();
    for (std::size_t click = 0; click < trial.iou.size(); ++click) {
        const Stopwatch stopwatch;
        FoundObject found;
        if (tellsClass) clicks.classId = classOf(label);
        try {
            found = findObject(truth.project(), {}, clicks, Progress());
        } catch (const Error&) {
            // A refused click finds nothing, and the user starts again elsewhere.
            clicks = {};
        }
        if (click == 0) trial.firstClickMs = stopwatch.milliseconds();
        const std::vector<bool> taken = truth.membersOf(found.points);
        Samples extra;
        Samples missed;
        for (std::size_t place = 0; place < taken.size(); ++place) {
            const Sample& sample = truth.samples()[place];
            if (taken[place] != (objectOf(sample, stage.hasSupport()) == label))
                (taken[place] ? extra : missed).push_back(sample);
        }
        trial.iou[click] = static_cast<double>(object.size() - missed.size()) /
                           static_cast<double>(object.size() + extra.size());
        extra = largestCluster(extra, 0.3 * stage.smallness());
        missed = largestCluster(missed, 0.3 * stage.smallness());
        if (extra.size() > missed.size()) {
            clicks.outside.push_back(middleOf(extra));
        } else if (!missed.empty()) {
            clicks.inside.push_back(middleOf(missed));
        }
    }
    return trial;
}

}  // namespace

std::vector<ObjectTrial> tryObjects(Truth& truth, bool tellsClass) {
    const auto stage = stageOf(truth.project());
    std::map<Label, Samples> objects;
    for (const Sample& sample : truth.samples()) {
        if (const Label object = objectOf(sample, stage->hasSupport()); instanceOf(object) != 0)
            objects[object].push_back(sample);
    }
    std::vector<ObjectTrial> trials;
    for (const auto& [label, samples] : objects) {
        if (samples.size() >= fewestPoints)
            trials.push_back(tryObject(truth, label, samples, *stage, tellsClass));
    }
    return trials;
}

}  // namespace stipple::bench
