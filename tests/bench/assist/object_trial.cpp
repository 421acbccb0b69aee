#include "tests/bench/assist/object_trial.h"

#include "core/assist/object.h"
#include "core/base/stopwatch.h"
#include "core/spatial/disjoint_sets.h"
#include "core/spatial/neighbours.h"

namespace stipple::bench {
namespace {

constexpr std::size_t fewestPoints = 200;
constexpr ClassId firstMovingClass = 252;

Hit middleOf(const Samples& samples) {
    Vec3 sum;
    for (const Sample& sample : samples) sum = sum + sample.position;
    const Vec3 centroid = sum * (1.0 / static_cast<double>(samples.size()));
    const Sample& nearest = *std::ranges::min_element(
        samples, {}, [&](const Sample& sample) { return (sample.position - centroid).norm(); });
    return {{nearest.scan}, nearest.position, nearest.label, nearest.node, nearest.slot};
}

Samples inFullestScan(Samples samples) {
    std::map<std::uint32_t, int> counts;
    for (const Sample& sample : samples) ++counts[sample.scan];
    const std::uint32_t fullest =
        std::ranges::max_element(counts, {}, [](const auto& entry) { return entry.second; })->first;
    std::erase_if(samples, [&](const Sample& sample) { return sample.scan != fullest; });
    return samples;
}

Samples largestCluster(const Samples& samples) {
    constexpr double link = 0.3;
    const Voxels voxels(positionsOf(samples), link / 3);
    const Neighbours neighbours(voxels.centres);
    DisjointSets clusters(voxels.centres.size());
    Neighbours::Found found;
    for (int voxel = 0; voxel < std::ssize(voxels.centres); ++voxel) {
        neighbours.within(voxels.centres[voxel], link, found);
        for (const int other : found.places) clusters.join(voxel, other);
    }
    std::map<int, Samples> members;
    for (std::size_t place = 0; place < samples.size(); ++place)
        members[clusters.find(voxels.ofPoint[place])].push_back(samples[place]);
    Samples largest;
    for (auto& [root, cluster] : members) {
        if (cluster.size() > largest.size()) largest = std::move(cluster);
    }
    return largest;
}

ObjectTrial tryObject(Truth& truth, const Samples& object) {
    const Label label = object.front().label;
    ObjectTrial trial{.object = label, .points = object.size(), .moving = classOf(label) >= firstMovingClass};
    Clicks clicks{{middleOf(inFullestScan(object))}};
    truth.forget();
    for (std::size_t click = 0; click < trial.iou.size(); ++click) {
        const Stopwatch stopwatch;
        FoundObject found;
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
            if (taken[place] != (sample.label == label)) (taken[place] ? extra : missed).push_back(sample);
        }
        trial.iou[click] = static_cast<double>(object.size() - missed.size()) /
                           static_cast<double>(object.size() + extra.size());
        extra = largestCluster(extra);
        missed = largestCluster(missed);
        if (extra.size() > missed.size()) {
            clicks.outside.push_back(middleOf(extra));
        } else if (!missed.empty()) {
            clicks.inside.push_back(middleOf(missed));
        }
    }
    return trial;
}

}  // namespace

std::vector<ObjectTrial> tryObjects(Truth& truth) {
    std::map<Label, Samples> objects;
    for (const Sample& sample : truth.samples()) {
        if (instanceOf(sample.label) != 0) objects[sample.label].push_back(sample);
    }
    std::vector<ObjectTrial> trials;
    for (const auto& [label, samples] : objects) {
        if (samples.size() >= fewestPoints) trials.push_back(tryObject(truth, samples));
    }
    return trials;
}

}  // namespace stipple::bench
