// Whole frames of the CPU back end: planning, drawing and lighting, with the nodes in memory.

#include "core/base/stopwatch.h"
#include "core/raster/cpu_raster.h"
#include "core/raster/cpu_target.h"
#include "core/raster/trial.h"
#include "tests/bench/engine/drive.h"

namespace stipple::bench {
namespace {

constexpr std::uint64_t budget = 20'000'000;

void draw(benchmark::State& state, const View& view) {
    Planner planner(project());
    planLoaded(project(), planner, view, budget);
    CpuRaster raster;
    const Progress progress;
    std::vector<std::uint32_t> pixels(static_cast<std::size_t>(view.camera.width) * view.camera.height);
    std::uint64_t points = 0;
    while (state.KeepRunning()) {
        const DrawPlan plan = planner.plan(view, budget);
        raster.render(plan, pixels, progress);
        points += plan.points;
    }
    state.SetLabel(vectorTargetName());
    state.SetItemsProcessed(static_cast<std::int64_t>(points));
}

void cpuBackEnd(benchmark::State& state) {
    draw(state, {.camera = overviewOf(project())});
}

void colouredByColumn(benchmark::State& state) {
    draw(state, {.camera = overviewOf(project()), .display = {.base = {"source:intensity"}}});
}

/// It keeps every point, so that the rate is of the same work.
void filteredByColumn(benchmark::State& state) {
    draw(state, {.camera = overviewOf(project()), .play = {.fields = {{column::intensity, Interval()}}}});
}

/// From nothing built to a plan of 70 x 40 m of the ground in the middle of the drive, coloured by relief.
void groundView(benchmark::State& state) {
    const std::vector<Scan>& scans = project().info().scans;
    const Vec3 middle = scans[scans.size() / 2].pose.origin();
    const View view{.camera = {.eye = middle + Vec3{0, 0, 200},
                               .target = middle,
                               .width = 1920,
                               .height = 1080,
                               .orthographic = true,
                               .viewHeight = 40},
                    .play = {.onlyGround = true},
                    .display = {.base = {column::relief}, .solid = true}};
    while (state.KeepRunning()) {
        const Stopwatch stopwatch;
        Planner planner(project());
        planLoaded(project(), planner, view, budget, [&](const DrawPlan& plan) {
            if (std::ranges::any_of(plan.items, [](const DrawItem& item) { return item.colours != nullptr; }))
                state.counters.try_emplace("first_ms", stopwatch.milliseconds());
        });
        state.counters["whole_ms"] = stopwatch.milliseconds();
    }
}

BENCHMARK(cpuBackEnd)->Iterations(60)->UseRealTime()->MeasureProcessCPUTime();
BENCHMARK(colouredByColumn)->Iterations(60)->UseRealTime()->MeasureProcessCPUTime();
BENCHMARK(filteredByColumn)->Iterations(60)->UseRealTime()->MeasureProcessCPUTime();
BENCHMARK(groundView)->Iterations(1)->UseRealTime()->MeasureProcessCPUTime();

}  // namespace
}  // namespace stipple::bench
