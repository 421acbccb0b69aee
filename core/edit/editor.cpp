#include "core/edit/editor.h"

#include "core/edit/project_change.h"
#include "core/select/shape_query.h"

namespace stipple {
namespace {

/// Boxes follow their object's points. Those of an object that has none go by their scans.
void splitBareTracks(ProjectChange& change, const std::map<Label, Label>& mapping, const ScanWindow& scans,
                     const ProjectInfo& info) {
    const ObjectTable& table = *change.project().objects;
    for (const auto& [from, to] : mapping) {
        const ObjectTable::Record track = table.find(from);
        if (!track || instanceOf(to) == 0 || table.find(to) ||
            change.project().counts->total().pointsOf(from) > 0)
            continue;
        ObjectRecord rest = *track,
                     part{.id = table.newIdFor(to), .label = to, .attributes = track->attributes};
        for (const auto& [scan, key] : track->keyBoxes) {
            if (scans.contains(scan)) part.keyBoxes.insert(rest.keyBoxes.extract(scan));
        }
        if (part.keyBoxes.empty() || rest.keyBoxes.empty()) continue;
        change.put(entryOf(rest, info), "");
        change.put(entryOf(part, info), "");
    }
}

}  // namespace

Editor::Editor(Project& project, std::function<void()> onDrawable)
    : project_(project), onDrawable_(std::move(onDrawable)), numbering_(numberingOf(project.info())) {}

ProjectChange Editor::begin(Progress& progress) {
    return {project_, numbering_, onDrawable_, progress};
}

EditResult Editor::label(const Workspace& workspace, const Shape& shape, const LabelRule& rule,
                         Progress& progress) {
    const auto makeQuery = [&] {
        return queryShape(project_, workspace.camera, workspace.play, shape, workspace.visibleOnly, progress);
    };
    return label(workspace, makeQuery, rule, toolName(shape), progress);
}

EditResult Editor::label(const Workspace& workspace, std::shared_ptr<const Selection> selection,
                         const LabelRule& rule, const std::string& tool, Progress& progress) {
    return label(
        workspace, [&] { return querySelection(project_, workspace.play, std::move(selection)); }, rule, tool,
        progress);
}

EditResult Editor::label(const Workspace& workspace, const std::function<PointQuery()>& makeQuery,
                         const LabelRule& rule, const std::string& tool, Progress& progress) {
    ProjectChange change = begin(progress);
    LabelRule numbered = rule;
    if (rule.needsInstance()) {
        numbered.target = change.numbers().take(classOf(rule.target));
        numbered.newInstance = false;
        numbered.pending.reset();
    }
    const Relabeller relabeller(numbered, workspace.locked, *change.project().schema,
                                *change.project().counts);
    const PointQuery query = makeQuery();
    EditResult result = change.edit(tool, relabeller.target(), query.nodes,
                                    rewriteOf(query, [&](Label label) { return relabeller.apply(label); }));
    if (rule.pending && result.changed > 0 && instanceOf(result.target) != 0)
        rule.pending->instance = instanceOf(result.target);
    return result;
}

EditResult Editor::relabel(const Workspace& workspace, const Relabelling& relabelling, Progress& progress) {
    ProjectChange change = begin(progress);
    std::map<Label, Label> mapping = mappingOf(relabelling, change.project(), change.numbers());
    std::erase_if(mapping, [&](const auto& move) { return workspace.locked.contains(classOf(move.first)); });
    if (relabelling.scans.covers(0, static_cast<std::uint32_t>(project_.info().scans.size() - 1)))
        change.movesObjects(mapping);
    else
        splitBareTracks(change, mapping, relabelling.scans, project_.info());
    const auto changes = [&](Label label) { return mapping.contains(label); };
    const PointQuery query = queryLabels(project_, {.window = relabelling.scans}, changes);
    const Label target =
        mapping.empty() ? makeLabel(relabelling.toClass.value_or(0)) : mapping.begin()->second;
    return change.edit(relabelling.tool, target, query.nodes,
                       rewriteOf(query, [&](Label label) { return mapping.at(label); }));
}

EditResult Editor::undo(Progress& progress) {
    ProjectChange change = begin(progress);
    if (change.project().history.done == 0) fail("there is nothing to undo");
    return change.moveHistoryTo(change.project().history.done - 1);
}

EditResult Editor::redo(Progress& progress) {
    ProjectChange change = begin(progress);
    if (change.project().history.done == change.project().history.total) fail("there is nothing to redo");
    return change.moveHistoryTo(change.project().history.done + 1);
}

EditResult Editor::goTo(std::uint64_t done, Progress& progress) {
    ProjectChange change = begin(progress);
    if (done > change.project().history.total)
        fail("there is no edit {}; the history has {}", done, change.project().history.total);
    return change.moveHistoryTo(done);
}

}  // namespace stipple
