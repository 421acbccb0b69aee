#include "core/commands/perform.h"
#include "core/edit/project_change.h"
#include "core/select/scan_records.h"

namespace stipple {
namespace {

Label labelOfRecord(const command::SetScanLabels& set, std::uint32_t index, Label was) {
    const ClassId classId = set.classes.empty() ? classOf(was) : set.classes[index];
    if (!set.instances.empty()) return makeLabel(classId, set.instances[index]);
    // Under another class, the number would make the point part of a stranger.
    return classId == classOf(was) ? was : makeLabel(classId);
}

}  // namespace

Outcome perform(const CommandContext& context, const command::SetScanLabels& set) {
    const Project& project = context.editor.project();
    auto& records = project.derived<ScanRecords>();
    const std::vector<NodeId> nodes = records.nodesOf(set.scan);
    if (set.mode == Mode::Delete) fail("the mode is overwrite, no-overwrite or update");
    for (const std::size_t size : {set.classes.size(), set.instances.size(), set.where.size()}) {
        if (const std::size_t wanted = project.info().scans[set.scan].records; size != 0 && size != wanted)
            fail("scan {} has {} records, but {} values were given", set.scan, wanted, size);
    }
    ProjectChange change = context.editor.begin(context.progress);
    const Relabeller rule({.mode = set.mode}, context.workspace.locked, *change.project().schema,
                          *change.project().counts);
    return {change.edit("array", std::nullopt, nodes, [&](NodeAccess& node) {
        const ScanRecords::Part part = records.partOf(set.scan, node.id(), node.labels());
        std::vector<Label> labels = part.indices.empty() ? std::vector<Label>() : node.labels().labels;
        std::uint32_t slot = part.firstSlot;
        for (const std::uint32_t index : part.indices) {
            Label& label = labels[slot++];
            if ((set.where.empty() || set.where[index] != 0) && rule.admits(label))
                label = labelOfRecord(set, index, label);
        }
        return labels;
    })};
}

}  // namespace stipple
