#include "core/raster/trial.h"

#include "core/base/stopwatch.h"
#include "core/project/project.h"
#include "core/raster/node_loader.h"

namespace stipple {

Camera overviewOf(const Project& project) {
    const Box bounds = project.forest()->bounds();
    const double distance = std::max(0.8 * bounds.size().norm(), 1e-3);
    return {.eye = bounds.centre() + normalised({-1, -1, 1.4}) * distance,
            .target = bounds.centre(),
            .up = {0, 0, 1},
            .width = 1920,
            .height = 1080};
}

DrawPlan planLoaded(const Project& project, Planner& planner, const View& view, std::uint64_t pointBudget,
                    const std::function<void(const DrawPlan&)>& onPlan) {
    std::mutex mutex;
    std::condition_variable changed;
    bool reported = false;
    std::string failure;
    const auto report = [&](const std::string& message) {
        const std::lock_guard lock(mutex);
        reported = true;
        if (failure.empty()) failure = message;
        changed.notify_one();
    };
    NodeLoader loader(project, [&] { report({}); }, report);
    while (true) {
        DrawPlan plan = planner.plan(view, pointBudget);
        if (onPlan) onPlan(plan);
        if (plan.missing.empty()) return plan;
        loader.request(plan.missing, plan.columns);
        std::unique_lock lock(mutex);
        changed.wait(lock, [&] { return std::exchange(reported, false); });
        if (!failure.empty()) throw Error(failure);
    }
}

double timesPerSecond(const std::function<void()>& work) {
    const Stopwatch stopwatch;
    int times = 0;
    for (; times < 2 || stopwatch.milliseconds() < 1000; ++times) work();
    return 1000 * times / stopwatch.milliseconds();
}

}  // namespace stipple
