#pragma once

#include <QTimer>

#include "core/team/job.h"
#include "ui/session/jobs.h"

namespace stipple::ui {

class Session;
class Workbench;

/// A project's units as the window has them, and what the user does with them. Each member returns at once.
class WorkUnits : public QObject {
    Q_OBJECT

public:
    explicit WorkUnits(Workbench& workbench);

    const UnitBoard& board() const { return board_; }
    /// These two have one for each unit of the board.
    const std::vector<UnitStatus>& status() const { return status_; }
    const std::vector<double>& shares() const { return shares_; }
    /// The place in those of the unit that was last put in play.
    std::optional<std::size_t> current() const { return current_; }

    /// Puts it in play with its margin, and frames it.
    void enter(std::size_t place);
    /// Forwards, to the next that waits for this user, if any does.
    void step(int direction);
    void finish();
    void approve();
    void collectWaiting();

    void askToDivide();
    void askToPlan();
    void askToReturn();
    void askToCollect();
    void askToAssign();
    void askToRelease();
    void askToHandIn();
    void askToReport();
    void askToRelink();

Q_SIGNALS:
    void changed();

private:
    using Change = std::function<void(Project&, Progress&)>;

    /// Runs it among the edits, and then reads the units again.
    void change(const QString& title, Change work, const std::function<void()>& then = {});
    void load();
    void show(const UnitBoard& board, const std::vector<UnitStatus>& status);
    void measure();
    void fetch();
    /// Null, with a word to the user, while none is in play.
    const WorkUnit* requireCurrent();
    void judge(std::uint32_t unit, UnitState state, const std::string& note);
    void check(const WorkUnit& unit, const QString& outcome);
    void handInTo(const Path& folder);
    void collectFiles(const std::vector<Path>& files);

    Workbench& workbench_;
    Session& session_;
    UnitBoard board_;
    std::vector<UnitStatus> status_;
    std::vector<double> shares_;
    /// What `shares_` were taken from.
    std::shared_ptr<const LabelCounts> measured_;
    std::optional<std::size_t> current_;
    bool loaded_ = false;
    LatestQuery loadQuery_, shareQuery_;
    /// Others change the job's folder, and nothing tells of it on a network.
    QTimer poll_;
    QTimer afterEdits_;
};

}  // namespace stipple::ui
