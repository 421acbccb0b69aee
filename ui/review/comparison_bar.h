#pragma once

#include <QPointer>
#include <QWidget>

#include "core/review/live_comparison.h"
#include "ui/dialogs/other_labels_dialog.h"
#include "ui/review/comparison_tables.h"
#include "ui/session/jobs.h"

class QLabel;

namespace stipple::ui {

class Session;
class Workbench;

/// The strip under the view while a comparison lasts, and the actions on it.
class ComparisonBar : public QWidget {
public:
    static constexpr const char* name = "comparison";

    explicit ComparisonBar(Workbench& workbench);

    void compareWith(const CompareRequest& request);
    void showConflicts(std::shared_ptr<const RivalLabels> losers);

private:
    enum class Shown { Differences, Ours, Theirs };

    /// What the other side is.
    struct Side {
        /// Empty for the losers of conflicts, which have no score.
        QString title;
        std::vector<ClassInfo> addedClasses;
    };

    void bindActions();
    void layOut();
    void begin(std::shared_ptr<LiveComparison> live, const LiveComparison::State& state, Side side);
    void end();
    void followEdits();
    void followCursor();
    void display(Shown shown);
    void refresh();
    Comparison scores() const;
    void tellScore();
    void visitNext();
    bool leavePatch();
    bool takePatch();
    void takeSelection();
    QString caption() const;
    /// Ours, with the classes that only they have.
    Schema allClasses() const;

    Workbench& workbench_;
    Session& session_;
    std::shared_ptr<LiveComparison> live_;
    LiveComparison::State state_;
    Side side_;
    TruthSide truth_ = TruthSide::Other;
    Shown shown_ = Shown::Differences;
    std::optional<MissedPatch> visited_;
    /// Those that have been shown since the last round began.
    std::vector<Box> seen_;
    LatestQuery updateQuery_, cursorQuery_, patchQuery_;
    QLabel* status_;
    QLabel* underCursor_;
    QPointer<ComparisonTables> tables_;
};

}  // namespace stipple::ui
