// Scores the assists against the labels of each source: a SemanticKITTI sequence, or a classified airborne
// file.

#include <set>

#include "core/assist/ground.h"
#include "core/assist/propagate.h"
#include "core/base/stopwatch.h"
#include "core/spatial/neighbours.h"
#include "tests/bench/assist/object_trial.h"
#include "tests/bench/assist/pcl_baselines.h"

namespace stipple::bench {
namespace {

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
        fmt::format("{:.4f}, {}", groundF1(all, theirs, airborne), filter), airborne ? "better" : "0.99");
    row("Ground, ms a scan", fmt::format("{:.1f}", ourMs / scans.size()),
        fmt::format("{:.1f}", theirMs / scans.size()), airborne ? "" : "no more");
    return f1;
}

template <typename Value>
double meanOf(const std::vector<ObjectTrial>& trials, Value value) {
    double sum = 0;
    for (const ObjectTrial& trial : trials) sum += value(trial);
    return sum / static_cast<double>(trials.size());
}

void printObjectScores(std::vector<ObjectTrial> trials) {
    const auto score = [&](const char* measure, int click, const char* target) {
        if (trials.empty()) return;
        const double mean = meanOf(trials, [&](const ObjectTrial& trial) { return trial.iou[click]; });
        row(measure, fmt::format("{:.3f} over {}", mean, trials.size()), "", target);
    };
    score("Object, one click, mean IoU", 0, "0.87");
    score("Object, three clicks, mean IoU", 2, "0.93");
    std::erase_if(trials, [](const ObjectTrial& trial) { return !trial.moving; });
    score("Moving object, one click, mean IoU", 0, "0.85");
}

std::vector<ObjectTrial> scoreObjects(Truth& truth) {
    std::vector<ObjectTrial> trials = tryObjects(truth);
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

void run(std::span<char*> sources) {
    std::vector<ObjectTrial> trials;
    double f1Sum = 0;
    int sequences = 0;
    for (const char* source : sources) {
        Truth truth(source);
        heading((Path(source) / "").parent_path().filename());
        const double f1 = scoreGround(truth);
        if (!truth.project().info().sequence) continue;
        f1Sum += f1;
        ++sequences;
        std::ranges::copy(scoreObjects(truth), std::back_inserter(trials));
        scorePropagation(truth);
    }
    if (sequences < 2) return;
    heading("All sequences");
    row("Ground, mean F1", fmt::format("{:.4f}", f1Sum / sequences), "", "0.99");
    printObjectScores(trials);
}

}  // namespace
}  // namespace stipple::bench

int main(int count, char** arguments) {
    if (count < 2) {
        fmt::print(stderr, "usage: assist_bench SOURCE...\n");
        return 2;
    }
    try {
        stipple::bench::run({arguments + 1, arguments + count});
    } catch (const std::exception& error) {
        fmt::print(stderr, "{}\n", error.what());
        return 1;
    }
    return 0;
}
