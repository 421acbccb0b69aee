#include "core/review/compare.h"
#include "core/review/merge.h"
#include "core/review/missed.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/merge_dialog.h"
#include "ui/dialogs/statistics_dialog.h"
#include "ui/kit/text.h"
#include "ui/kit/widgets.h"
#include "ui/session/camera_moves.h"
#include "ui/session/edits.h"

namespace stipple::ui {
namespace {

constexpr std::size_t mostPatches = 50;

/// Flies to the largest patch of missed points. Asked again with nothing changed, it goes on to the next.
class MissedTour : public QObject {
public:
    explicit MissedTour(Workbench& workbench) : QObject(&workbench), session_(workbench.session()) {
        connect(&session_, &Session::projectChanged, this, [this] { patches_.clear(); });
    }

    void next() {
        const Play& play = session_.state().workspace.play;
        if (next_ < patches_.size() && play == searched_) {
            visit();
            return;
        }
        searched_ = play;
        session_.jobs().runAfterEdits(
            Lane::Queries, "Finding missed points",
            [this, play, project = session_.project()](Progress& progress) {
                return [this, patches = findMissed(*project, play, mostPatches, progress)] {
                    patches_ = patches;
                    next_ = 0;
                    visit();
                };
            });
    }

private:
    void visit() {
        if (patches_.empty()) {
            Q_EMIT session_.noted("No point in play is missed");
            return;
        }
        const MissedPatch& patch = patches_[next_++];
        session_.change([](SessionState& state) {
            state.workspace.display.labels = state.workspace.display.missed = true;
        });
        flyTo(session_, patch.bounds);
        Q_EMIT session_.noted(
            QString("Missed patch %1: %2").arg(next_).arg(countText(patch.points, "point")));
    }

    Session& session_;
    Play searched_;
    std::vector<MissedPatch> patches_;
    std::size_t next_ = 0;
};

void askForLabels(Workbench& workbench, const QString& title, const std::function<void(const Path&)>& then) {
    const ProjectInfo& info = workbench.session().project()->info();
    // A chooser of files takes no folder, so any file in a project stands for the project.
    const auto chosen = [then](const Path& path) {
        then(Project::isProject(path.parent_path()) ? path.parent_path() : path);
    };
    if (info.sequence) return askFolder(workbench, title, info.source.parent_path(), chosen);
    askFile(workbench, title, info.source.parent_path(), {}, chosen);
}

QString summaryOf(const Comparison& comparison, const Path& other) {
    const QString name = "“" + pathText(other.filename()) + "”";
    QString text =
        "Highlighted: " + countText(comparison.differing, "point") + " whose class differs in " + name + '.';
    if (comparison.meanIou)
        text += QString::asprintf(" Over the points that are labelled here, mean IoU is %.3f",
                                  *comparison.meanIou);
    if (comparison.lstq) text += QString::asprintf(" and LSTQ %.3f", *comparison.lstq);
    return comparison.meanIou ? text + '.' : text;
}

QString summaryOf(const MergeReport& report, const Schema& schema) {
    constexpr std::size_t mostConflicts = 5;
    QString text = "The merge changed " + countText(report.edit.changed, "point") + " and renumbered " +
                   countText(report.renumbered.size(), "object") +
                   ". In conflict: " + countText(report.conflictingPoints(), "point") + '.';
    std::multimap<std::uint64_t, std::pair<ClassId, ClassId>, std::greater<>> largest;
    for (const auto& [classes, points] : report.conflicts) largest.emplace(points, classes);
    while (largest.size() > mostConflicts) largest.erase(std::prev(largest.end()));
    for (const auto& [points, classes] : largest) {
        text += '\n' + countText(points, "point") + ": " + labelText(schema, classes.first) + " here, " +
                labelText(schema, classes.second) + " there";
    }
    return text;
}

void compareWith(Session& session, const Path& path) {
    session.jobs().runAfterEdits(Lane::Queries, "Comparing", [&session, path](Progress& progress) {
        LabelSet ours(*session.project());
        LabelSet theirs(path, ours, progress);
        const QString summary = summaryOf(compare(ours, theirs, progress), path);
        auto differing =
            std::make_shared<const Selection>(disagreements(*session.project(), theirs, progress));
        return [&session, summary, differing] {
            session.mark(MarkKind::Disagreements, differing);
            Q_EMIT session.advised(summary);
        };
    });
}

void mergeFrom(Session& session, const Path& path, MergeOptions options) {
    options.locked = session.state().workspace.locked;
    session.mark(MarkKind::Disagreements, nullptr);
    session.edits().run("Merge", [&session, path, options](Editor& editor, Progress& progress) {
        const MergeReport report = mergeLabels(*session.project(), editor, path, options, progress);
        Q_EMIT session.advised(summaryOf(report, *session.project()->schema()));
        return report.edit;
    });
}

}  // namespace

void bindReviewCommands(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("review.next-missed", {[tour = new MissedTour(workbench)] { tour->next(); }});
    workbench.bind("review.compare", {[&workbench, &session] {
                       askForLabels(workbench, "Compare with",
                                    [&session](const Path& path) { compareWith(session, path); });
                   }});
    workbench.bind("review.end-comparison",
                   {.run = [&session] { session.mark(MarkKind::Disagreements, nullptr); },
                    .enabled = [&session] { return session.state().hasMark(MarkKind::Disagreements); }});
    workbench.bind("review.merge", {[&workbench, &session] {
                       askForLabels(workbench, "Merge labels from", [&workbench, &session](const Path& path) {
                           showMergeDialog(workbench, path, session.project()->info().scans.size(),
                                           [&session, path](const MergeOptions& options) {
                                               mergeFrom(session, path, options);
                                           });
                       });
                   }});
    workbench.bind("review.statistics",
                   {[&workbench, &session] { showStatisticsDialog(workbench, session); }});
}

}  // namespace stipple::ui
