#include "ui/team/work_units.h"

#include "core/base/user.h"
#include "core/review/rival_labels.h"
#include "core/view/navigation.h"
#include "ui/dialogs/safety_dialogs.h"
#include "ui/kit/files.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/panels/panels.h"
#include "ui/review/review_feature.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"
#include "ui/team/team_dialogs.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

using Role = UnitBoard::Role;

constexpr int pollMs = 15'000;
constexpr int restAfterEditsMs = 500;

QString titleOf(const WorkUnit& unit) {
    return QString("Unit %1").arg(unit.number);
}

}  // namespace

WorkUnits::WorkUnits(Workbench& workbench)
    : QObject(&workbench),
      workbench_(workbench),
      session_(workbench.session()),
      loadQuery_(session_.jobs()),
      shareQuery_(session_.jobs()) {
    afterEdits_.setSingleShot(true);
    afterEdits_.setInterval(restAfterEditsMs);
    poll_.setInterval(pollMs);
    connect(&poll_, &QTimer::timeout, this, &WorkUnits::load);
    // An undo may take back a hand-in that was collected.
    connect(&afterEdits_, &QTimer::timeout, this, [this] { board_.role == Role::Lead ? load() : measure(); });
    connect(&session_, &Session::projectChanged, this, [this] {
        if (!board_.units.empty()) afterEdits_.start();
    });
    load();
}

void WorkUnits::load() {
    loadQuery_.run([this, project = session_.project()](Progress&) {
        const UnitBoard board = boardOf(*project);
        std::vector<UnitStatus> status;
        QString trouble;
        try {
            status = statusOf(*project, board);
        } catch (const std::runtime_error& error) {
            status = statusOf(*project, board, false);
            trouble = error.what();
        }
        return [this, board, status, trouble] {
            show(board, status);
            if (!trouble.isEmpty()) Q_EMIT session_.noted(trouble);
        };
    });
}

void WorkUnits::show(const UnitBoard& board, const std::vector<UnitStatus>& status) {
    const bool otherUnits = board.units != board_.units, opening = !std::exchange(loaded_, true);
    const bool same = !otherUnits && status == status_ && board.role == board_.role;
    board_ = board;
    status_ = status;
    board_.job.empty() ? poll_.stop() : poll_.start();
    if (otherUnits) {
        shares_.assign(board_.units.size(), 0);
        measured_.reset();
        const Play& play = session_.state().workspace.play;
        const auto inPlay = std::ranges::find_if(board_.units, [&](const WorkUnit& unit) {
            return unit.play().clip == play.clip && play.window.covers(unit.reach.first, unit.reach.last) &&
                   play.window.countWithin(0, session_.project()->info().scans.size() - 1) ==
                       unit.reach.last - unit.reach.first + 1;
        });
        current_ = inPlay == board_.units.end() ? std::nullopt
                                                : std::optional<std::size_t>(inPlay - board_.units.begin());
        workbench_.showPanel("units");
    }
    if (board_.role == Role::Labeller) {
        current_ = 0;
        if (opening && session_.state().autoFit) enter(0);
        if (status_.front().waiting && session_.project()->writable()) fetch();
    }
    measure();
    if (same) return;
    workbench_.commands().refresh();
    Q_EMIT changed();
}

/// A tile's share takes reading its border, so only those are measured again whose scans were edited, and
/// after a stroke in one tile only that.
void WorkUnits::measure() {
    const auto counts = session_.project()->counts();
    if (board_.units.empty() || counts == measured_) return;
    const std::optional<Box>& clip = session_.state().workspace.play.clip;
    std::vector<std::size_t> stale;
    for (std::size_t place = 0; place < board_.units.size(); ++place) {
        const WorkUnit& unit = board_.units[place];
        bool edited = !measured_;
        for (std::uint32_t scan = unit.scans.first; scan <= unit.scans.last && !edited; ++scan)
            edited = &measured_->ofScan(scan) != &counts->ofScan(scan);
        if (edited && (!measured_ || !unit.tile || !clip || !clip->intersection(*unit.tile).empty()))
            stale.push_back(place);
    }
    shareQuery_.run([this, project = session_.project(), units = board_.units, shares = shares_, stale,
                     counts](Progress& progress) {
        std::vector<double> now = shares;
        for (const std::size_t place : stale)
            now[place] = labelledShare(*project, units[place], progress).fraction();
        return [this, units, now, counts] {
            if (units != board_.units) return;
            shares_ = now;
            measured_ = counts;
            Q_EMIT changed();
        };
    });
}

void WorkUnits::change(const QString& title, Change work, const std::function<void()>& then) {
    session_.jobs().run(
        Lane::Edits, title,
        [this, work = std::move(work), then, project = session_.project()](Progress& progress) {
            work(*project, progress);
            return [this, then] {
                load();
                if (then) then();
            };
        });
}

void WorkUnits::enter(std::size_t place) {
    const WorkUnit unit = board_.units.at(place);
    current_ = place;
    session_.change([&](SessionState& state) {
        state.scans.setStride(1);
        state.scans.setRange(unit.reach.first, unit.reach.last);
        state.workspace.play.clip = unit.play().clip;
    });
    if (!unit.tile && isDrive(session_) && session_.project()->info().posed) {
        // A sensor's farthest returns would leave the street too small to work in.
        constexpr double metresBeside = 15;
        Box path;
        for (std::uint32_t scan = unit.scans.first; scan <= unit.scans.last; ++scan)
            path.extend(session_.project()->info().scans[scan].pose.origin());
        const Box street = grown(path, metresBeside / session_.project()->frame().metresPerUnit)
                               .intersection(session_.project()->forest()->bounds());
        street.empty() ? fitView(session_) : session_.moveCamera(fit(session_.camera(), std::array{street}));
    } else {
        fitView(session_);
    }
    if (board_.role == Role::Alone && status_[place].state == UnitState::ToDo &&
        session_.project()->writable()) {
        status_[place].state = UnitState::InProgress;
        change({}, [number = unit.number](Project& project, Progress&) {
            markUnit(project, number, UnitState::InProgress);
        });
    }
    Q_EMIT session_.noted(titleOf(unit) + ", " + QString::fromStdString(unit.extent) +
                          ", is in play with its margin");
    Q_EMIT changed();
}

void WorkUnits::step(int direction) {
    if (board_.units.empty()) return askToDivide();
    const std::size_t count = board_.units.size();
    if (direction < 0) return enter((current_.value_or(0) + count - 1) % count);
    const std::size_t next = current_ ? *current_ + 1 : 0;
    for (std::size_t place = next; place < next + count; ++place) {
        const UnitState state = status_[place % count].state;
        const bool open = state != UnitState::Done && state != UnitState::Approved;
        if (board_.role == Role::Lead ? state == UnitState::Done : open) return enter(place % count);
    }
    enter(next % count);
}

const WorkUnit* WorkUnits::requireCurrent() {
    if (current_) return &board_.units[*current_];
    workbench_.showPanel("units");
    Q_EMIT session_.advised("First choose a unit in the Units panel, or press " +
                            workbench_.commands()["units.next"]->shortcut().toString() + '.');
    return nullptr;
}

void WorkUnits::check(const WorkUnit& unit, const QString& outcome) {
    Q_EMIT session_.noted(outcome);
    session_.jobs().run(
        Lane::Queries, "Checking", [this, unit, outcome, project = session_.project()](Progress& progress) {
            return [this, outcome, findings = checkUnit(*project, unit, progress),
                    share = labelledShare(*project, unit, progress)] {
                if (!findings.empty()) showFindings(workbench_, findings);
                Q_EMIT session_.advised(
                    outcome + ". Its checks made " + countText(findings.size(), "finding") +
                    ". Unlabelled: " + countText(share.points - share.labelled, "point") + '.');
            };
        });
}

void WorkUnits::finish() {
    if (board_.role == Role::Labeller) return handInTo({});
    const WorkUnit* current = requireCurrent();
    if (current == nullptr) return;
    change(
        "Finishing",
        [number = current->number](Project& project, Progress&) {
            markUnit(project, number, UnitState::Done);
        },
        [this, unit = *current] { check(unit, titleOf(unit) + " is done"); });
}

void WorkUnits::handInTo(const Path& folder) {
    const auto file = std::make_shared<Path>();
    change(
        "Handing in",
        [folder, file](Project& project, Progress& progress) { *file = handIn(project, folder, progress); },
        [this, folder, file, unit = board_.units.front()] {
            check(unit, titleOf(unit) + " is handed in" + (folder.empty() ? "" : " as " + pathText(*file)));
        });
}

void WorkUnits::fetch() {
    session_.jobs().run(
        Lane::Edits, {}, [this, project = session_.project()](Progress& progress) -> Jobs::Reply {
            Editor editor(*project);
            const std::optional<Verdict> verdict = fetchVerdict(editor, progress);
            if (!verdict) return {};
            return [this, verdict] {
                Q_EMIT session_.projectChanged();
                load();
                const bool returned = verdict->state == UnitState::Returned;
                const auto open =
                    std::ranges::count(*session_.project()->remarks(), false, &Remark::resolved);
                if (returned && open > 0) workbench_.showPanel("review");
                Q_EMIT session_.advised(
                    (QString::fromStdString(verdict->reviewer) +
                     (returned ? " has returned this unit, with " + countText(open, "open remark")
                               : " has approved this unit") +
                     ".\n" + QString::fromStdString(verdict->note))
                        .trimmed());
            };
        });
}

void WorkUnits::judge(std::uint32_t unit, UnitState state, const std::string& note) {
    change(
        "Reviewing", [=](Project& project, Progress&) { markUnit(project, unit, state, note); },
        [=, this] { Q_EMIT session_.noted(QString("Unit %1 is %2").arg(unit).arg(nameOf(state))); });
}

void WorkUnits::approve() {
    if (const WorkUnit* unit = requireCurrent()) judge(unit->number, UnitState::Approved, {});
}

void WorkUnits::askToReturn() {
    const WorkUnit* unit = requireCurrent();
    if (unit == nullptr) return;
    const auto open = std::ranges::count(remarksIn(*session_.project(), *unit), false, &Remark::resolved);
    askText(workbench_, "Return " + titleOf(*unit).toLower(),
            "It goes back with " + countText(open, "open remark") + ", and this note:",
            open > 0 ? "See the remarks" : "", [this, number = unit->number](const std::string& note) {
                judge(number, UnitState::Returned, note);
            });
}

void WorkUnits::collectFiles(const std::vector<Path>& files) {
    struct Round {
        QStringList lines;
        std::shared_ptr<RivalLabels> losers = std::make_shared<RivalLabels>(true);
    };
    const auto round = std::make_shared<Round>();
    for (const Path& file : files) {
        session_.edits().run("Collect", command::Collect{file}, [this, round](const Outcome& outcome) {
            const MergeReport& report = *outcome.merge;
            QString line = QString::fromStdString(outcome.notes.at(0));
            if (outcome.stepped) line += ": " + countText(outcome.changed, "point") + " changed";
            if (report.conflictingPoints() > 0)
                line += QString(", %1 in conflict").arg(shortCount(report.conflictingPoints()));
            if (report.joined > 0) line += ", " + countText(report.joined, "object") + " joined";
            if (report.doubtful > 0)
                line += ", " + countText(report.doubtful, "doubtful join") + " for the checks";
            round->lines << line;
            if (report.losers) round->losers->absorb(*report.losers);
            if (!report.warnings.empty()) Q_EMIT session_.warned(linesText(report.warnings));
        });
    }
    // It comes after them all, whichever of them were refused.
    change(
        {}, [](Project&, Progress&) {},
        [this, round, none = files.empty()] {
            constexpr int mostLines = 8;
            measured_.reset();
            if (!round->losers->nodes().empty()) showConflicts(workbench_, round->losers);
            if (none) Q_EMIT session_.advised("Nothing new is handed in.");
            if (round->lines.empty()) return;
            Q_EMIT session_.advised(
                "Collected " + countText(round->lines.size(), "file") + '\n' +
                round->lines.mid(0, mostLines).join('\n') +
                (round->lines.size() > mostLines ? "\nThe History panel has the rest." : ""));
        });
}

void WorkUnits::collectWaiting() {
    session_.jobs().runAfterEdits(
        Lane::Queries, "Looking for hand-ins", [this, project = session_.project()](Progress&) {
            return [this, files = waitingHandIns(*project)] { collectFiles(files); };
        });
}

void WorkUnits::askToCollect() {
    askFile(workbench_, "Collect a hand-in", {}, "Hand-ins (*.handin);;All files (*)",
            [this](const Path& file) { collectFiles({file}); });
}

void WorkUnits::askToDivide() {
    showDivisionDialog(workbench_, session_.project()->info(), !board_.units.empty(),
                       [this](const Division& division) {
                           change("Dividing", [division](Project& project, Progress& progress) {
                               divideProject(project, division, progress);
                           });
                       });
}

void WorkUnits::askToPlan() {
    showPlanDialog(
        workbench_, session_.project()->info(), board_.units.size(),
        [this](const Path& folder, const PlanOptions& options) {
            change(
                "Planning",
                [=](Project& project, Progress& progress) { planJob(project, folder, options, progress); },
                [this, folder] {
                    Q_EMIT session_.advised("The job is in " + pathText(folder) +
                                            ". Each person opens that folder in Stipple, and takes a unit.");
                });
        });
}

void WorkUnits::askToAssign() {
    const WorkUnit* unit = requireCurrent();
    if (unit == nullptr) return;
    askText(workbench_, "Assign " + titleOf(*unit).toLower(),
            "To this login name:", status_[*current_].person,
            [this, number = unit->number](const std::string& person) {
                change("Assigning", [=](Project& project, Progress&) {
                    boardOf(project).requireJob().assign(number, person);
                });
            });
}

void WorkUnits::askToRelease() {
    const WorkUnit* unit = requireCurrent();
    if (unit == nullptr) return;
    const auto release = [number = unit->number](Project& project, Progress&) {
        const UnitBoard board = boardOf(project);
        const SharedFolder job = board.requireJob();
        if (const auto held = job.claimOf(number);
            held && board.role == Role::Labeller && held->person != userName())
            fail("unit {} is now held by {}", number, held->person);
        job.release(number);
    };
    askBefore(workbench_, "Release " + titleOf(*unit).toLower(),
              "Someone else can then take it. They go on from what was last handed in, so work since then "
              "stays only in its own project.",
              "&Release", [this, release, title = titleOf(*unit)] {
                  change("Releasing", release,
                         [this, title] { Q_EMIT session_.noted(title + " is released"); });
              });
}

void WorkUnits::askToHandIn() {
    askFolder(workbench_, "Hand in to a folder", {}, [this](const Path& folder) { handInTo(folder); });
}

void WorkUnits::askToReport() {
    askNewFile(workbench_, "Save the report", session_.project()->folder().parent_path() / "work.csv",
               "CSV (*.csv)", [this](const Path& file) {
                   session_.jobs().run(Lane::Transfers, "Saving the report",
                                       [this, file, board = board_](Progress&) {
                                           std::vector<std::string> warnings;
                                           saveText(file, workReport(board.requireJob(), warnings));
                                           return [this, file, warnings] {
                                               if (!warnings.empty())
                                                   Q_EMIT session_.warned(linesText(warnings));
                                               Q_EMIT session_.noted("Saved " + pathText(file));
                                           };
                                       });
               });
}

void WorkUnits::askToRelink() {
    askFolder(workbench_, "Where is the job now?", board_.jobFolder, [this](const Path& folder) {
        change("Finding the job", [folder](Project& project, Progress&) { relinkJob(project, folder); });
    });
}

}  // namespace stipple::ui
