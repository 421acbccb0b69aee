#pragma once

#include <QObject>
#include <QThreadPool>
#include <array>
#include <functional>
#include <memory>
#include <vector>

#include "core/base/progress.h"
#include "core/base/stopwatch.h"

namespace stipple::ui {

enum class Lane {
    /// Changes to the project: one at a time, in the order of the gestures.
    Edits,
    /// Reads, which may be dropped.
    Queries,
    /// Imports and exports.
    Transfers
};

struct Job {
    /// Work that ends sooner shows no progress.
    static constexpr int patienceMs = 400;

    Lane lane = Lane::Queries;
    /// Such as "Export". A job with none shows no progress.
    QString title;
    QString stage;
    int percent = 0;
    /// An edit's counts from when its turn comes.
    Stopwatch age;
    std::unique_ptr<Progress> progress;

    bool showsProgress() const { return !title.isEmpty() && age.milliseconds() >= patienceMs; }
};

/// Runs work off the GUI thread, which must never wait for the disk. Call it from the GUI thread only.
class Jobs : public QObject {
    Q_OBJECT

public:
    /// Runs on the GUI thread after its work, unless the Jobs have gone by then.
    using Reply = std::function<void()>;
    using Work = std::function<Reply(Progress&)>;

    Jobs();
    /// Finishes the queued edits and cancels the rest.
    ~Jobs() override;

    /// `finally` follows on the GUI thread however the work ends.
    std::shared_ptr<Job> run(Lane lane, const QString& title, Work work, Reply finally = {});
    /// Starts long work once the edits queued so far are done, so that it sees them. Later ones need not
    /// wait.
    void runAfterEdits(Lane lane, const QString& title, const Work& work);
    /// Cancels the edit that is running if it shows progress, and returns whether it did. The edits queued
    /// behind it go on, and a stroke that has only just begun is safe from a quick Esc.
    bool cancelSlowEdit();
    /// While edits only wait for the disk, no stray key may drop them.
    void protectEdits(bool protect) { editsProtected_ = protect; }

    /// Oldest first.
    const std::vector<std::shared_ptr<Job>>& unfinished() const { return unfinished_; }
    bool busy(Lane lane) const;

Q_SIGNALS:
    /// A job started, advanced or ended.
    void changed();
    void failed(const QString& message);
    void cancelled(const QString& title);

private:
    /// Null when there is none.
    Job* runningEdit() const;
    Reply attempt(const Job& job, const Work& work);

    std::vector<std::shared_ptr<Job>> unfinished_;
    bool editsProtected_ = false;
    std::array<QThreadPool, 3> pools_;
};

/// A query of which only the newest matters, such as what lies under the cursor. One runs, and one waits.
class LatestQuery {
public:
    explicit LatestQuery(Jobs& jobs) : jobs_(jobs) {}

    void run(Jobs::Work work);
    /// No earlier query replies after this.
    void drop();

private:
    Jobs& jobs_;
    std::shared_ptr<Job> running_;
    Jobs::Work waiting_;
};

}  // namespace stipple::ui
