#include "core/review/missed.h"
#include "ui/commands/commands.h"
#include "ui/dialogs/statistics_dialog.h"
#include "ui/kit/text.h"
#include "ui/session/camera_moves.h"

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

}  // namespace

void bindReviewCommands(Workbench& workbench) {
    Session& session = workbench.session();
    workbench.bind("review.next-missed", {[tour = new MissedTour(workbench)] { tour->next(); }});
    workbench.bind("review.statistics",
                   {[&workbench, &session] { showStatisticsDialog(workbench, session); }});
}

}  // namespace stipple::ui
