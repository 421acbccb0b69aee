#include "ui/view/render_loop.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"
#include "core/base/stopwatch.h"
#include "core/raster/prop_raster.h"

namespace stipple::ui {
namespace {

/// Both leave some room within a sixtieth of a second.
constexpr double cpuFrameMs = 15;
constexpr double gpuFrameMs = 14;
/// Lighting a picture costs about as much as a point for every few pixels, so a smaller budget would lose
/// detail and gain little time.
constexpr std::uint64_t mostPixelsPerPoint = 7;
constexpr std::chrono::milliseconds restDelay(140);
/// An edit is shown by a fine frame if that comes this soon, which spares the picture a flicker of detail.
constexpr double promptMs = 120;

}  // namespace

RenderLoop::RenderLoop(const Project& project, Backend backend, Listeners listeners)
    : backend_(backend),
      listeners_(std::move(listeners)),
      planner_(project),
      budget_(backend == Backend::Cpu ? cpuFrameMs : gpuFrameMs),
      loader_(
          project, [this] { wake(Cause::Loaded); }, listeners_.onError),
      thread_([this](const std::stop_token& stop) { run(stop); }) {}

RenderLoop::~RenderLoop() {
    thread_.request_stop();
    wake(Cause::Camera);
}

std::uint64_t RenderLoop::request(View view) {
    std::unique_lock lock(mutex_);
    const Cause cause = view.camera == view_.camera ? Cause::Content : Cause::Camera;
    view_ = std::move(view);
    const std::uint64_t number = ++requests_;
    lock.unlock();
    wake(cause);
    return number;
}

View RenderLoop::lastView() {
    const std::lock_guard lock(mutex_);
    return view_;
}

void RenderLoop::recordQuickFrame(double milliseconds, bool budgetReached) {
    const std::lock_guard lock(mutex_);
    budget_.record(milliseconds, budgetReached);
}

void RenderLoop::wake(Cause cause) {
    const std::lock_guard lock(mutex_);
    due_ = std::max(due_, cause);
    if (fineFrame_ && cause > std::max(fineCause_, Cause::Loaded)) fineFrame_->cancel();
    wake_.notify_one();
}

void RenderLoop::run(const std::stop_token& stop) {
    while (const std::optional<Task> task = nextTask(stop)) {
        try {
            draw(*task);
        } catch (const Cancelled&) {
            refined_ = false;
        } catch (const std::exception& error) {
            refined_ = true;
            listeners_.onError(error.what());
        }
    }
}

std::optional<RenderLoop::Task> RenderLoop::nextTask(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    const auto isDue = [this] { return due_ != Cause::Rest; };
    if (refined_) {
        wake_.wait(lock, isDue);
    } else {
        wake_.wait_for(lock, restDelay, isDue);
    }
    if (stop.stop_requested()) return std::nullopt;

    const Cause cause = std::exchange(due_, Cause::Rest);
    const bool quick = cause == Cause::Camera || (cause != Cause::Rest && !refined_) ||
                       (cause == Cause::Content && fineMs_ > promptMs);
    auto progress = std::make_shared<Progress>();
    fineFrame_ = quick ? nullptr : progress;
    fineCause_ = cause;
    const std::uint64_t pixels = std::uint64_t{1} * view_.camera.width * view_.camera.height;
    const std::uint64_t moving = std::max(budget_.moving(), pixels / mostPixelsPerPoint);
    return Task{view_, requests_, quick ? moving : std::max(budget_.atRest(), 4 * moving), quick,
                std::move(progress)};
}

void RenderLoop::draw(const Task& task) {
    const Stopwatch stopwatch;
    auto frame = std::make_shared<Frame>(Frame{.plan = planner_.plan(task.view, task.budget),
                                               .request = task.request,
                                               .budget = task.budget,
                                               .quick = task.quick});
    loader_.request(frame->plan.missing, frame->plan.columns);
    if (backend_ == Backend::Cpu) {
        if (task.quick) fitPropsToBudget(frame->plan, task.budget);
        QImage& picture = freePicture(task.view);
        const std::size_t pixels = static_cast<std::size_t>(picture.width()) * picture.height();
        raster_.render(frame->plan, {reinterpret_cast<std::uint32_t*>(picture.bits()), pixels},
                       *task.progress);
        frame->picture = picture;
        frame->plan.items.clear();
    }
    frame->milliseconds = stopwatch.milliseconds();
    if (backend_ == Backend::Cpu && task.quick)
        recordQuickFrame(frame->milliseconds, frame->plan.budgetReached);

    const bool whole = frame->plan.missing.empty();
    // The GPU fits its cubes to the budget only as it draws them.
    const bool mayLackDetail =
        frame->plan.budgetReached || (backend_ == Backend::Gpu && task.view.props.voxels);
    refined_ = !task.quick || (whole && !mayLackDetail);
    if (refined_) fineMs_ = frame->milliseconds;
    frame->final = refined_ && whole;
    listeners_.onFrame(std::move(frame));
}

QImage& RenderLoop::freePicture(const View& view) {
    const QSize size(view.camera.width, view.camera.height);
    std::erase_if(pictures_, [&](const QImage& picture) { return picture.size() != size; });
    const auto unshared = std::ranges::find_if(pictures_, &QImage::isDetached);
    QImage& picture =
        unshared != pictures_.end() ? *unshared : pictures_.emplace_back(size, QImage::Format_RGB32);
    picture.setDevicePixelRatio(view.display.pixelRatio);
    return picture;
}

}  // namespace stipple::ui
