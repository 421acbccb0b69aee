#include "ui/review/review_feature.h"

#include "ui/kit/text.h"
#include "ui/review/comparison_bar.h"
#include "ui/review/remark_pins.h"
#include "ui/session/edits.h"
#include "ui/workbench/workbench.h"

namespace stipple::ui {
namespace {

QString summaryOf(const MergeReport& report, const Schema& schema) {
    constexpr std::size_t mostConflicts = 5;
    QString text = "The merge changed " + countText(report.edit.changed, "point") + " and renumbered " +
                   countText(report.renumbered.size(), "object") +
                   ". In conflict: " + countText(report.conflictingPoints(), "point") + '.';
    for (const ClassInfo& added : report.addedClasses)
        text += QString("\nAdded the class %1 as %2")
                    .arg(QString::fromStdString(added.name), QString::number(added.id));
    if (report.addedRemarks > 0) text += "\nAdded " + countText(report.addedRemarks, "remark");
    if (report.doubtful > 0) text += "\nThe checks list " + countText(report.doubtful, "doubtful join");
    std::multimap<std::uint64_t, std::pair<ClassId, ClassId>, std::greater<>> largest;
    for (const auto& [classes, points] : report.conflicts) largest.emplace(points, classes);
    while (largest.size() > mostConflicts) largest.erase(std::prev(largest.end()));
    for (const auto& [points, classes] : largest) {
        text += '\n' + countText(points, "point") + ": " + labelText(schema, classes.first) + " here, " +
                labelText(schema, classes.second) + " there";
    }
    return text;
}

void mergeFrom(Session& session, ComparisonBar& bar, const Path& path, const MergeOptions& options) {
    session.edits().run("Merge", command::Merge{path, options}, [&session, &bar](const Outcome& outcome) {
        if (outcome.merge->losers) bar.showConflicts(outcome.merge->losers);
        if (!outcome.merge->warnings.empty()) Q_EMIT session.warned(linesText(outcome.merge->warnings));
        Q_EMIT session.advised(summaryOf(*outcome.merge, *session.project()->schema()));
    });
}

void install(Workbench& workbench) {
    Session& session = workbench.session();
    auto* bar = new ComparisonBar(workbench);
    workbench.bind("review.compare", {[&workbench, &session, bar] {
                       showCompareDialog(workbench, session.project()->info(),
                                         std::bind_front(&ComparisonBar::compareWith, bar));
                   }});
    workbench.bind("review.merge", {[&workbench, &session, bar] {
                       showMergeDialog(workbench, session.project()->info(),
                                       std::bind_front(mergeFrom, std::ref(session), std::ref(*bar)));
                   }});
    addRemarkPins(workbench);
}

}  // namespace

Feature reviewFeature() {
    return {{{"Review",
              {{"review.compare", "Compare with other labels…"},
               {"review.merge", "Merge other labels…"},
               {"review.flip", "Flip between their labels and ours", "Ctrl+Space"},
               {"review.differences", "Highlight the differences"},
               {"review.next-difference", "Next largest difference", "Ctrl+F8"},
               {"review.take-theirs", "Take theirs in the selection", "Ctrl+Shift+T"},
               {"review.tables", "Table by class and confusion matrix…"},
               {"review.swap-truth", "Swap the truth"},
               {"review.end-comparison", "End the comparison"}}}},
            install};
}

void showConflicts(Workbench& workbench, std::shared_ptr<const RivalLabels> losers) {
    dynamic_cast<ComparisonBar&>(*workbench.findChild<QWidget*>(ComparisonBar::name))
        .showConflicts(std::move(losers));
}

}  // namespace stipple::ui
