// Scores the assists and the learner against the labels of each source: a SemanticKITTI sequence, a
// classified airborne file, or a table top of the Object Segmentation Database.

#include <fmt/ranges.h>

#include <set>

#include "core/assist/ground.h"
#include "core/assist/propagate.h"
#include "core/assist/surface.h"
#include "core/base/stopwatch.h"
#include "core/columns/stage.h"
#include "core/spatial/neighbours.h"
#include "tests/bench/assist/object_trial.h"
#include "tests/bench/assist/pcl_baselines.h"
#include "tests/bench/assist/stroke_trial.h"

namespace stipple::bench {
namespace {

constexpr std::string_view usage =
    R"(usage: assist_bench [--only PART]... [--seed N] [--no-class] [--each] SOURCE...
  --only      ground, object, road, propagate or learn
  --no-class  does not tell the object tool the class
  --each      lists each object, and each class that is learned
)";

struct Options {
    std::set<std::string> parts;
    std::uint64_t seed = 0;
    bool tellsClass = true;
    bool listsEach = false;
    std::vector<Path> sources;

    bool wants(const char* part) const { return parts.empty() || parts.contains(part); }
};

void row(std::string_view measure, const std::string& value, const std::string& baseline,
         std::string_view target) {
    fmt::print("| {} | {} | {} | {} |\n", measure, value, baseline, target);
    std::fflush(stdout);
}

void heading(const std::string& name) {
    fmt::print("\n| {} | Stipple | Baseline | Target |\n|---|---|---|---|\n", name);
}

double groundF1(const Samples& samples, const std::vector<bool>& found, bool airborne) {
    const std::set<ClassId> ground =
        airborne ? std::set<ClassId>{2} : std::set<ClassId>{40, 44, 48, 49, 60, 72};
    const std::set<ClassId> unscored = airborne ? std::set<ClassId>{} : std::set<ClassId>{0, 1, 70};
    Confusion confusion;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        const ClassId classId = classOf(samples[place].label);
        if (!unscored.contains(classId)) confusion.add(found[place], ground.contains(classId));
    }
    return confusion.f1();
}

double scoreGround(Truth& truth) {
    const bool airborne = !truth.project().info().sequence;
    truth.forget();
    Progress progress;
    const Stopwatch ours;
    const Selection ground = select(truth.project(), queryGround(truth.project(), {}), progress);
    const double ourMs = ours.milliseconds();

    Samples all;
    std::vector<bool> theirs;
    double theirMs = 0;
    const std::vector<Samples> scans = truth.byScan();
    for (const Samples& scan : scans) {
        const Stopwatch stopwatch;
        const std::vector<bool> found = pclGround(scan, !airborne);
        theirMs += stopwatch.milliseconds();
        all.insert(all.end(), scan.begin(), scan.end());
        theirs.insert(theirs.end(), found.begin(), found.end());
    }
    const double f1 = groundF1(truth.samples(), truth.membersOf(ground), airborne);
    const char* filter = airborne ? "PCL's morphological filter" : "PCL's approximate morphological filter";
    row("Ground, F1", fmt::format("{:.4f}", f1),
        fmt::format("{:.4f}, {}", groundF1(all, theirs, airborne), filter), airborne ? "better" : "0.98");
    row("Ground, ms a scan", fmt::format("{:.1f}", ourMs / scans.size()),
        fmt::format("{:.1f}", theirMs / scans.size()), airborne ? "" : "no more");
    return f1;
}

template <typename Trial, typename Value>
double meanOf(const std::vector<Trial>& trials, Value value) {
    double sum = 0;
    for (const Trial& trial : trials) sum += std::invoke(value, trial);
    return sum / static_cast<double>(trials.size());
}

void printObjectScores(std::vector<ObjectTrial> trials) {
    const auto score = [&](const char* measure, int click, const char* target) {
        if (trials.empty()) return;
        const double mean = meanOf(trials, [&](const ObjectTrial& trial) { return trial.iou[click]; });
        row(measure, fmt::format("{:.3f} over {}", mean, trials.size()), "", target);
    };
    score("Object, one click, mean IoU", 0, "0.90");
    score("Object, three clicks, mean IoU", 2, "0.94");
    std::erase_if(trials, [](const ObjectTrial& trial) { return !trial.moving; });
    score("Moving object, one click, mean IoU", 0, "0.85");
}

void printTableScores(const std::vector<ObjectTrial>& trials) {
    if (trials.empty()) return;
    row("Thing on a table, one click, mean IoU",
        fmt::format("{:.3f} over {}", meanOf(trials, [](const ObjectTrial& trial) { return trial.iou[0]; }),
                    trials.size()),
        fmt::format("{:.3f}, a plane and clusters", meanOf(trials, &ObjectTrial::plainIou)), "0.80");
}

std::vector<ObjectTrial> listedObjects(Truth& truth, const Options& options) {
    std::vector<ObjectTrial> trials = tryObjects(truth, options.tellsClass);
    if (!options.listsEach) return trials;
    for (const ObjectTrial& trial : trials) {
        row(fmt::format("Class {} instance {}, {} points", classOf(trial.object), instanceOf(trial.object),
                        trial.points),
            fmt::format("{:.2f}", fmt::join(trial.iou, ", ")), "", "");
    }
    return trials;
}

std::vector<ObjectTrial> scoreObjects(Truth& truth, const Options& options) {
    std::vector<ObjectTrial> trials = listedObjects(truth, options);
    if (trials.empty()) return trials;
    printObjectScores(trials);
    double theirMs = 0;
    for (Samples scan : truth.byScan()) {
        std::erase_if(scan, [](const Sample& sample) { return sample.height.ground != 0; });
        theirMs += pclClusteringMs(scan);
    }
    const double ourMs = meanOf(trials, [](const ObjectTrial& trial) { return trial.firstClickMs; });
    row("Object, ms a click with nothing cached", fmt::format("{:.0f}, {:.0f}x", ourMs, theirMs / ourMs),
        fmt::format("{:.0f}, PCL's clustering of each scan without its ground", theirMs), "10x");
    const ObjectTrial worst =
        std::ranges::min(trials, {}, [](const ObjectTrial& trial) { return trial.iou[0]; });
    row("Worst object, IoU",
        fmt::format("{:.2f}, class {} instance {}", worst.iou[0], classOf(worst.object),
                    instanceOf(worst.object)),
        "", "");
    return trials;
}

void scorePropagation(const Truth& truth) {
    const std::vector<Samples> scans = truth.byScan();
    const auto last = static_cast<std::uint32_t>(std::min<std::size_t>(9, scans.size() - 1));
    if (last < 2) return;
    Progress progress;
    const Proposal proposal = propagate(truth.project(), {.window = {0, last}}, {0, last}, progress);
    double given = 0;
    double right = 0;
    for (const auto& [label, points] : proposal.byLabel()) {
        const std::vector<bool> members = truth.membersOf(points);
        for (std::size_t place = 0; place < members.size(); ++place) {
            given += members[place] && classOf(truth.samples()[place].label) != 0;
            right += members[place] && truth.samples()[place].label == label;
        }
    }

    Samples teachers = scans[0];
    teachers.insert(teachers.end(), scans[last].begin(), scans[last].end());
    std::erase_if(teachers, [](const Sample& sample) { return classOf(sample.label) == 0; });
    if (teachers.empty()) return;
    const Neighbours neighbours(positionsOf(teachers));
    Neighbours::Found found;
    double labelled = 0;
    double nearestRight = 0;
    for (const Sample& sample : truth.samples()) {
        if (sample.scan == 0 || sample.scan >= last || classOf(sample.label) == 0) continue;
        neighbours.nearest(sample.position, 1, found);
        ++labelled;
        nearestRight += teachers[found.places[0]].label == sample.label;
    }
    row("Propagate, given a label", fmt::format("{:.1f}%", 100 * given / labelled), "100%, nearest neighbour",
        "90%");
    row("Propagate, right", fmt::format("{:.2f}%", 100 * right / given),
        fmt::format("{:.2f}%", 100 * nearestRight / labelled), "98%");
}

/// One click on the road point nearest the middle scan's sensor.
double scoreRoad(const Truth& truth) {
    const Project& project = truth.project();
    const auto scan = static_cast<std::uint32_t>((project.info().scans.size() - 1) / 2);
    const Vec3 sensor = project.info().scans[scan].pose.origin();
    const Sample nearest = std::ranges::min(truth.samples(), {}, [&](const Sample& sample) {
        return sample.scan == scan && classOf(sample.label) == 40 ? (sample.position - sensor).norm()
                                                                  : infinity;
    });
    const std::vector<bool> taken = truth.membersOf(
        GrownSurface(project, {}, hitOn(nearest), Progress()).within(GrownSurface::usualTolerance));
    Confusion road;
    Confusion ground;
    for (std::size_t place = 0; place < taken.size(); ++place) {
        const Sample& sample = truth.samples()[place];
        const bool wanted = classOf(sample.label) == 40 || classOf(sample.label) == 60;
        road.add(taken[place], wanted);
        ground.add(sample.height.ground != 0, wanted);
    }
    row("Road, one click, IoU", fmt::format("{:.3f}", road.iou()),
        fmt::format("{:.3f}, all the ground", ground.iou()), "0.85");
    return road.iou();
}

void printStrokeScores(const std::vector<StrokeTrial>& trials, bool airborne) {
    if (trials.empty()) return;
    const auto mean = [&](StrokeScores StrokeTrial::* who, double StrokeScores::* what) {
        return meanOf(trials, [&](const StrokeTrial& trial) { return trial.*who.*what; });
    };
    const auto both = [&](StrokeScores StrokeTrial::* who) {
        return fmt::format("{:.3f}, {:.3f}", mean(who, &StrokeScores::right),
                           mean(who, &StrokeScores::meanIou));
    };
    row("Learn: right, mean IoU", both(&StrokeTrial::learned),
        both(&StrokeTrial::nearest) + ", nearest label", airborne ? "a third of its errors" : "0.93, 0.72");
    row("Confidence of 0.9 or more: share, right",
        fmt::format("{:.3f}, {:.3f}", mean(&StrokeTrial::learned, &StrokeScores::sure),
                    mean(&StrokeTrial::learned, &StrokeScores::sureRight)),
        "", "0.5, 0.98");
}

StrokeTrial scoreStrokes(Truth& truth, const Options& options) {
    const bool airborne = !truth.project().info().sequence;
    const StrokeTrial trial = tryStrokes(truth, airborne ? 1 : 0.4, options.seed);
    printStrokeScores({trial}, airborne);
    for (const auto& [classId, iou] : trial.learned.iou) {
        if (options.listsEach)
            row(truth.project().schema()->describe(classId).name, fmt::format("{:.2f}", iou), "", "");
    }
    if (airborne) return trial;
    const auto time = [&](const char* measure, double ms, const char* target) {
        row(measure, fmt::format("{:.0f}, {:.1f}x", ms, ms / truth.importMs()),
            fmt::format("{:.0f}, to import the scans", truth.importMs()), target);
    };
    time("First prediction, processor ms", trial.firstMs, "10x");
    time("Stroke to prediction, processor ms", trial.strokeMs,
         truth.isLongDrive() ? "3x that of ten scans" : "3x");
    row("Learn, peak MB with the simulator's", fmt::format("{:.0f}", trial.peakMegabytes), "", "1,000");
    return trial;
}

void run(const Options& options) {
    std::vector<ObjectTrial> objects;
    std::vector<ObjectTrial> things;
    std::vector<StrokeTrial> strokes;
    std::vector<double> grounds;
    std::vector<double> roads;
    for (const Path& source : options.sources) {
        Truth truth(source);
        heading((source / "").parent_path().filename());
        if (stageOf(truth.project())->hasSupport()) {
            const std::vector<ObjectTrial> trials = listedObjects(truth, options);
            printTableScores(trials);
            std::ranges::copy(trials, std::back_inserter(things));
        } else if (truth.isLongDrive() || !truth.project().info().sequence) {
            if (options.wants("ground") && !truth.isLongDrive()) scoreGround(truth);
            if (options.wants("learn")) scoreStrokes(truth, options);
        } else {
            if (options.wants("ground")) grounds.push_back(scoreGround(truth));
            if (options.wants("object"))
                std::ranges::copy(scoreObjects(truth, options), std::back_inserter(objects));
            if (options.wants("road")) roads.push_back(scoreRoad(truth));
            if (options.wants("propagate")) scorePropagation(truth);
            if (options.wants("learn")) strokes.push_back(scoreStrokes(truth, options));
        }
    }
    if (options.sources.size() < 2) return;
    heading("All sequences and table tops");
    if (!grounds.empty())
        row("Ground, least F1", fmt::format("{:.4f}", std::ranges::min(grounds)), "", "0.98");
    printObjectScores(objects);
    printTableScores(things);
    if (!roads.empty())
        row("Road, one click, mean IoU", fmt::format("{:.3f}", meanOf(roads, std::identity())), "", "0.85");
    printStrokeScores(strokes, false);
}

Options optionsOf(const std::vector<std::string>& words) {
    Options options;
    for (std::size_t next = 0; next < words.size(); ++next) {
        if (words[next] == "--only") {
            options.parts.insert(words.at(++next));
        } else if (words[next] == "--seed") {
            options.seed = std::stoull(words.at(++next));
        } else if (words[next] == "--no-class") {
            options.tellsClass = false;
        } else if (words[next] == "--each") {
            options.listsEach = true;
        } else {
            options.sources.emplace_back(words[next]);
        }
    }
    return options;
}

}  // namespace
}  // namespace stipple::bench

int main(int count, char** arguments) {
    if (count < 2) {
        fmt::print(stderr, "{}", stipple::bench::usage);
        return 2;
    }
    try {
        stipple::bench::run(stipple::bench::optionsOf({arguments + 1, arguments + count}));
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
