#include "core/review/compare.h"
#include "core/review/merge.h"
#include "core/review/missed.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/other_labels_dialog.h"
#include "ui/dialogs/statistics_dialog.h"
#include "ui/kit/text.h"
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

QString summaryOf(const Comparison& comparison, const CompareRequest& request) {
    const QString name = "“" + pathText((request.other / "").parent_path().filename()) + "”";
    const bool theirs = request.truth == TruthSide::Other;
    QString text = "Highlighted: " + countText(comparison.differing, "point") +
                   " whose class differs.\nWith " + (theirs ? name : "this project") + " as the truth, " +
                   (theirs ? "this project" : name);
    text += comparison.meanIou ? QString::asprintf(" has a mean IoU of %.3f", *comparison.meanIou)
                               : " has no score, as the truth has no label";
    if (comparison.lstq) text += QString::asprintf(" and an LSTQ of %.3f", *comparison.lstq);
    return text + ". Review > Swap the truth scores it the other way.";
}

QString summaryOf(const MergeReport& report, const Schema& schema) {
    constexpr std::size_t mostConflicts = 5;
    QString text = "The merge changed " + countText(report.edit.changed, "point") + " and renumbered " +
                   countText(report.renumbered.size(), "object") +
                   ". In conflict: " + countText(report.conflictingPoints(), "point") + '.';
    for (const ClassInfo& added : report.addedClasses)
        text += QString("\nAdded the class %1 as %2").arg(QString::fromStdString(added.name)).arg(added.id);
    if (report.addedRemarks > 0) text += "\nAdded " + countText(report.addedRemarks, "remark");
    std::multimap<std::uint64_t, std::pair<ClassId, ClassId>, std::greater<>> largest;
    for (const auto& [classes, points] : report.conflicts) largest.emplace(points, classes);
    while (largest.size() > mostConflicts) largest.erase(std::prev(largest.end()));
    for (const auto& [points, classes] : largest) {
        text += '\n' + countText(points, "point") + ": " + labelText(schema, classes.first) + " here, " +
                labelText(schema, classes.second) + " there";
    }
    return text;
}

void compareWith(Session& session, const CompareRequest& request) {
    session.jobs().runAfterEdits(Lane::Queries, "Comparing", [&session, request](Progress& progress) {
        LabelSet ours(*session.project());
        LabelSet theirs(request.other, ours, progress, {request.classMap});
        const Comparison comparison = compare(ours, theirs, progress, request.truth);
        auto differing =
            std::make_shared<const Selection>(disagreements(*session.project(), theirs, progress));
        return [&session, request, comparison, differing] {
            session.mark(MarkKind::Disagreements, differing);
            if (!comparison.warnings.empty()) Q_EMIT session.warned(linesText(comparison.warnings));
            Q_EMIT session.advised(summaryOf(comparison, request));
        };
    });
}

void mergeFrom(Session& session, const Path& path, const MergeOptions& options) {
    session.edits().run("Merge", command::Merge{path, options}, [&session](const Outcome& outcome) {
        session.mark(MarkKind::Disagreements, nullptr);
        if (!outcome.merge->warnings.empty()) Q_EMIT session.warned(linesText(outcome.merge->warnings));
        Q_EMIT session.advised(summaryOf(*outcome.merge, *session.project()->schema()));
    });
}

}  // namespace

void bindReviewCommands(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("review.next-missed", {[tour = new MissedTour(workbench)] { tour->next(); }});
    const auto compared = std::make_shared<CompareRequest>();
    const auto comparing = [&session] { return session.state().hasMark(MarkKind::Disagreements); };
    workbench.bind("review.compare", {[&workbench, &session, compared] {
                       showCompareDialog(workbench, session.project()->info(),
                                         [&session, compared](const CompareRequest& request) {
                                             compareWith(session, *compared = request);
                                         });
                   }});
    const auto swapTruth = [&session, compared] {
        compared->truth = compared->truth == TruthSide::Other ? TruthSide::Reference : TruthSide::Other;
        compareWith(session, *compared);
    };
    workbench.bind("review.swap-truth", {.run = swapTruth, .enabled = comparing});
    workbench.bind(
        "review.end-comparison",
        {.run = [&session] { session.mark(MarkKind::Disagreements, nullptr); }, .enabled = comparing});
    workbench.bind("review.merge", {[&workbench, &session] {
                       showMergeDialog(workbench, session.project()->info(),
                                       std::bind_front(mergeFrom, std::ref(session)));
                   }});
    workbench.bind("review.statistics",
                   {[&workbench, &session] { showStatisticsDialog(workbench, session); }});
}

}  // namespace stipple::ui
