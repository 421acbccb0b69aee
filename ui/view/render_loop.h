#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "core/raster/cpu_raster.h"
#include "core/raster/frame_budget.h"
#include "core/raster/node_loader.h"
#include "core/raster/planner.h"
#include "ui/view/frame.h"

namespace stipple::ui {

/// Makes frames on a thread of its own: quick ones while the view changes, then one fine one, then none.
class RenderLoop {
public:
    /// Both are called on other threads.
    struct Listeners {
        std::function<void(std::shared_ptr<const Frame>)> onFrame;
        std::function<void(const std::string&)> onError;
    };

    RenderLoop(const Project& project, Backend backend, Listeners listeners);
    ~RenderLoop();

    /// Draws the project as it is now. Returns the request's number.
    std::uint64_t request(View view);
    View lastView();
    /// The GPU back end draws on the GUI thread, and reports here what a quick frame took in all.
    void recordQuickFrame(double milliseconds, bool budgetReached);

private:
    /// Why a frame is due, from the least to the most urgent.
    enum class Cause { Rest, Loaded, Content, Camera };

    struct Task {
        View view;
        std::uint64_t request = 0;
        std::uint64_t budget = 0;
        bool quick = false;
        std::shared_ptr<Progress> progress;
    };

    void wake(Cause cause);
    void run(const std::stop_token& stop);
    std::optional<Task> nextTask(const std::stop_token& stop);
    void draw(const Task& task);
    QImage& freePicture(const View& view);

    Backend backend_;
    Listeners listeners_;

    Planner planner_;
    CpuRaster raster_;
    /// Those that no frame shares any more are drawn into again.
    std::vector<QImage> pictures_;
    bool refined_ = true;
    double fineMs_ = 0;

    /// Guards the members down to the loader.
    std::mutex mutex_;
    std::condition_variable_any wake_;
    View view_;
    std::uint64_t requests_ = 0;
    Cause due_ = Cause::Rest;
    FrameBudget budget_;
    /// The fine frame in hand, which gives way to a cause more urgent than its own.
    std::shared_ptr<Progress> fineFrame_;
    Cause fineCause_ = Cause::Rest;

    NodeLoader loader_;
    std::jthread thread_;
};

}  // namespace stipple::ui
