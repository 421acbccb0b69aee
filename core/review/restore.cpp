#include "core/review/restore.h"

#include <algorithm>

#include "core/edit/project_change.h"
#include "core/review/label_set.h"

namespace stipple {

EditResult restoreSnapshot(Project& project, Editor& editor, const SnapshotInfo& snapshot,
                           Progress& progress) {
    ProjectChange change = editor.begin(progress);
    const LabelSet now(project);
    LabelSet then(snapshot.folder, now, progress, {.areOurs = true});
    SlotLabels thenBySlot(project, then);
    return change.edit("restore", std::nullopt, queryInPlay(project, {}).nodes, [&](NodeAccess& node) {
        std::vector<Label> labels = thenBySlot.of(node);
        for (const ScanRun& run : node.labels().runs) {
            if (!then.hasScan(run.scan))
                std::ranges::copy(node.labels().labelsOf(run), &labels[run.range.begin]);
        }
        return labels;
    });
}

}  // namespace stipple
