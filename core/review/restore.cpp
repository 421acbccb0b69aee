#include "core/review/restore.h"

#include <algorithm>

#include "core/edit/project_change.h"
#include "core/project/class_ids.h"
#include "core/review/label_set.h"

namespace stipple {
namespace {

/// The labels come back under their old ids, so the list must too where those now mean something else.
void restoreClasses(ProjectChange& change, const Schema& then, bool everyScan) {
    const Schema& now = *change.project().schema;
    const bool moved = !movedClasses(then, now).empty();
    if (moved && !everyScan)
        fail("since that snapshot, scans were added and classes got other ids, so its labels no longer fit");
    Schema schema = moved ? then : now;
    for (ClassInfo info : (moved ? now : then).classes) {
        if (schema.find(info.id) || std::ranges::count(schema.classes, info.name, &ClassInfo::name) > 0)
            continue;
        info.digit.reset();
        schema.classes.push_back(std::move(info));
    }
    schema = withAdditions(std::move(schema), {}, (moved ? now : then).attributes);
    if (schema != now) change.put(entryOf(schema), "with its classes");
}

void restoreObjects(ProjectChange& change, const std::vector<ObjectRecord>& then, const ProjectInfo& info) {
    std::map<std::string, std::string> entries;
    // Without its record, an object that had none then gets its first id back.
    for (const auto& [id, now] : change.project().objects->records())
        entries[entryOf(ObjectRecord{.id = id}, info).name] = "";
    for (const ObjectRecord& record : then) {
        Entry entry = entryOf(record, info);
        entries[entry.name] = std::move(entry.value);
    }
    for (const auto& [name, value] : entries) change.put({name, value}, "");
    change.setsAllObjects();
}

}  // namespace

EditResult restoreSnapshot(Project& project, Editor& editor, const SnapshotInfo& snapshot,
                           Progress& progress) {
    ProjectChange change = editor.begin(progress);
    const LabelSet now(project);
    LabelSet then(snapshot.folder, now, progress, {.areOurs = true});
    bool everyScan = true;
    for (std::uint32_t scan = 0; scan < now.scans().size(); ++scan)
        everyScan = everyScan && then.hasScan(scan);
    restoreClasses(change, then.ownClasses(), everyScan);
    if (everyScan) restoreObjects(change, then.objects({}), project.info());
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
