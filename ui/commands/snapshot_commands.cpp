#include <QPointer>

#include "ui/commands/commands.h"
#include "ui/dialogs/safety_dialogs.h"
#include "ui/kit/widgets.h"
#include "ui/session/edits.h"

namespace stipple::ui {
namespace {

void take(Session& session, const std::string& name) {
    session.jobs().runAfterEdits(Lane::Transfers, "Snapshot", [&session, name](Progress& progress) {
        takeSnapshot(*session.project(), name, progress);
        return
            [&session, name] { Q_EMIT session.noted("Took the snapshot " + QString::fromStdString(name)); };
    });
}

void restore(Session& session, const SnapshotInfo& snapshot) {
    session.mark(MarkKind::Disagreements, nullptr);
    session.edits().travel("Restore", command::Restore{snapshot});
}

void offerSnapshots(Workbench& bench) {
    Session& session = bench.session();
    session.jobs().run(Lane::Queries, {}, [&session, workbench = QPointer(&bench)](Progress&) {
        return [&session, workbench, snapshots = listSnapshots(session.project()->folder())] {
            if (snapshots.empty()) {
                Q_EMIT session.advised("There is no snapshot yet. The first edit makes one.");
            } else if (workbench) {
                chooseSnapshot(*workbench, snapshots,
                               [&session](const SnapshotInfo& chosen) { restore(session, chosen); });
            }
        };
    });
}

}  // namespace

void bindSnapshotCommands(Workbench& workbench) {
    Session& session = workbench.session();
    const auto possible = [&session] {
        return session.project()->writable() && session.project()->complete();
    };
    workbench.bind("file.snapshot",
                   {.run =
                        [&] {
                            askText(workbench, "Take a snapshot", "A name for the labels as they are now", "",
                                    [&session](const std::string& name) { take(session, name); });
                        },
                    .enabled = possible});
    workbench.bind("file.restore", {.run = [&] { offerSnapshots(workbench); }, .enabled = possible});
}

}  // namespace stipple::ui
