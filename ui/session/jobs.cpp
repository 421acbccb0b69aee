#include "ui/session/jobs.h"

#include <algorithm>
#include <utility>

#include "core/base/error.h"

namespace stipple::ui {

Jobs::Jobs() {
    for (QThreadPool& pool : pools_) pool.setMaxThreadCount(4);
    pools_[static_cast<int>(Lane::Edits)].setMaxThreadCount(1);
}

Jobs::~Jobs() {
    // Cancelling an import removes a project that holds no edit, so the edits go first.
    pools_[static_cast<int>(Lane::Edits)].waitForDone();
    for (const auto& job : unfinished_) job->progress->cancel();
    for (QThreadPool& pool : pools_) pool.waitForDone();
}

std::shared_ptr<Job> Jobs::run(Lane lane, const QString& title, Work work, Reply finally) {
    auto job = std::make_shared<Job>(Job{.lane = lane, .title = title});
    job->progress =
        std::make_unique<Progress>([this, job = job.get()](const std::string& stage, int percent) {
            // This arrives before the job's end does, so the job is still there.
            QMetaObject::invokeMethod(this, [this, job, stage, percent] {
                job->stage = QString::fromStdString(stage);
                job->percent = percent;
                Q_EMIT changed();
            });
        });
    unfinished_.push_back(job);
    pools_[static_cast<int>(lane)].start(
        [this, job, work = std::move(work), finally = std::move(finally)]() mutable {
            const Reply reply = attempt(*job, std::exchange(work, {}));
            QMetaObject::invokeMethod(this, [this, job, reply, finally] {
                std::erase(unfinished_, job);
                if (Job* next = runningEdit(); next && job->lane == Lane::Edits) next->age = Stopwatch();
                if (reply && !(job->lane == Lane::Queries && job->progress->cancelled())) reply();
                if (finally) finally();
                Q_EMIT changed();
            });
        });
    Q_EMIT changed();
    return job;
}

Jobs::Reply Jobs::attempt(const Job& job, const Work& work) {
    try {
        job.progress->throwIfCancelled();
        return work(*job.progress);
    } catch (const Cancelled&) {
        return [this, title = job.title] { Q_EMIT cancelled(title); };
    } catch (const std::exception& error) {
        const QString prefix = job.title.isEmpty() ? QString() : job.title + " failed: ";
        return [this, message = prefix + error.what()] { Q_EMIT failed(message); };
    }
}

void Jobs::runAfterEdits(Lane lane, const QString& title, const Work& work) {
    run(Lane::Edits, {}, [=, this](Progress&) { return [=, this] { run(lane, title, work); }; });
}

Job* Jobs::runningEdit() const {
    const auto found = std::ranges::find(unfinished_, Lane::Edits, &Job::lane);
    return found == unfinished_.end() ? nullptr : found->get();
}

bool Jobs::cancelSlowEdit() {
    const Job* job = runningEdit();
    if (editsProtected_ || !job || !job->showsProgress()) return false;
    job->progress->cancel();
    return true;
}

bool Jobs::busy(Lane lane) const {
    return std::ranges::any_of(unfinished_, [lane](const auto& job) { return job->lane == lane; });
}

void LatestQuery::run(Jobs::Work work) {
    if (running_) {
        waiting_ = std::move(work);
        return;
    }
    running_ = jobs_.run(Lane::Queries, {}, std::move(work), [this] {
        running_.reset();
        if (waiting_) run(std::exchange(waiting_, {}));
    });
}

void LatestQuery::drop() {
    waiting_ = {};
    if (running_) running_->progress->cancel();
}

}  // namespace stipple::ui
