#include "app/bench_command.h"

#include <nlohmann/json.hpp>

#include "app/terminal.h"
#include "core/base/parallel.h"
#include "core/base/process.h"
#include "core/project/importer.h"
#include "core/raster/cpu_raster.h"
#include "core/raster/cpu_target.h"
#include "core/raster/trial.h"
#include "core/sample/sample_drive.h"
#include "core/select/shape_query.h"
#include "ui/view/gpu/gpu_trial.h"
#include "ui/view/shaders.h"

namespace stipple {
namespace {

/// Prints each figure as it comes, or all as one JSON object at the end.
class BenchReport {
public:
    explicit BenchReport(bool json) : json_(json) {}

    void add(const char* title, const std::string& text, const nlohmann::ordered_json& figures) {
        all_.update(figures);
        if (json_) return;
        fmt::print("{:<16}{}\n", title, text);
        std::fflush(stdout);
    }

    void finish() const {
        if (json_) fmt::print("{}\n", all_.dump());
    }

private:
    bool json_;
    nlohmann::ordered_json all_ = nlohmann::ordered_json::object();
};

double pointsOf(const Project& project) {
    double points = 0;
    for (const Scan& scan : project.info().scans) points += scan.records;
    return points;
}

Path importSample(const ScratchFolder& scratch, Progress& progress, BenchReport& report) {
    writeSampleDrive(scratch / "street", {}, progress);
    const Stopwatch stopwatch;
    Importer importer(scratch / "street", scratch / "street.stipple", {}, progress);
    importer.run(progress);
    const double rate = 1000 * pointsOf(*importer.project()) / stopwatch.milliseconds();
    report.add("Import", fmt::format("{:.1f} M points/s", rate / 1e6), {{"import_points_per_second", rate}});
    return scratch / "street.stipple";
}

/// Nothing is in memory yet.
void measureLasso(const Project& project, Progress& progress, BenchReport& report) {
    const auto forest = project.forest();
    const std::vector<NodeId> roots = forest->roots();
    const Vec3 place = forest->node(roots[roots.size() / 2]).bounds.centre();
    Camera camera = overviewOf(project);
    camera.eye = place + Vec3{0, -14, 14};
    camera.target = place;
    const Stopwatch stopwatch;
    const Outline outline = Outline::rectangle({790, 455}, {1130, 625});
    const auto taken =
        select(project, queryShape(project, camera, {}, outline, false, progress), progress).size();
    const double ms = stopwatch.milliseconds();
    report.add("Selecting", fmt::format("{:.1f} ms for {} points, on first use", ms, taken),
               {{"select_ms", ms}, {"selected_points", taken}});
}

void measureDrawing(const Project& project, BenchReport& report) {
    constexpr std::uint64_t budget = 20'000'000;
    Planner planner(project);
    const auto plan = std::make_shared<const DrawPlan>(
        planLoaded(project, planner, {.camera = overviewOf(project)}, budget));
    const auto points = static_cast<double>(plan->points);
    const auto describe = [&](double frames) {
        return fmt::format("{:.1f} frames/s, {:.1f} M points/s", frames, frames * points / 1e6);
    };
    report.add("A frame", fmt::format("{:.1f} M points, at 1920 x 1080", points / 1e6),
               {{"frame_points", plan->points}});

    CpuRaster raster;
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(plan->projection.width) *
                                      plan->projection.height);
    const double frames = timesPerSecond([&] { raster.render(*plan, pixels, Progress()); });
    report.add("CPU back end", describe(frames), {{"cpu_frames_per_second", frames}});
    try {
        const ui::GpuTrial gpu = ui::tryGpu(plan, ui::loadShaders());
        report.add("GPU back end", describe(gpu.framesPerSecond) + ", on " + gpu.device,
                   {{"gpu", gpu.device}, {"gpu_frames_per_second", gpu.framesPerSecond}});
        report.add("VTK's mapper", describe(gpu.mapperFramesPerSecond) + ", on the same",
                   {{"mapper_frames_per_second", gpu.mapperFramesPerSecond}});
    } catch (const Error& error) {
        report.add("GPU back end", fmt::format("not measured, as {}", error.what()),
                   {{"gpu_failure", error.what()}});
    }
}

}  // namespace

void runBench(const Path& given, bool json) {
    if (!given.empty() && !Project::isProject(given)) failIn(given, "is not a project; import it first");
    BenchReport report(json);
    TerminalProgress progress;
    const ScratchFolder scratch;
    report.add("Processor", fmt::format("{} threads, {}", threadCount(), vectorTargetName()),
               {{"threads", threadCount()}, {"vectors", vectorTargetName()}});
    const Project project(given.empty() ? importSample(scratch, progress, report) : given, Access::ReadOnly);
    if (project.forest()->roots().empty()) failIn(given, "has no points to draw");
    report.add("Cloud",
               fmt::format("{:.1f} M points{}", pointsOf(project) / 1e6, given.empty() ? ", synthetic" : ""),
               {{"points", static_cast<std::uint64_t>(pointsOf(project))}});
    measureLasso(project, progress, report);
    measureDrawing(project, report);
    report.finish();
}

}  // namespace stipple
