#include "core/assist/proposal.h"

#include "core/edit/preview.h"
#include "core/edit/project_change.h"

namespace stipple {

void Proposal::add(std::span<const Sample> samples, std::span<const std::optional<Label>> labels) {
    std::map<Label, Samples> groups;
    for (std::size_t place = 0; place < samples.size(); ++place) {
        if (labels[place]) groups[*labels[place]].push_back(samples[place]);
    }
    for (const auto& [label, group] : groups)
        byLabel_[label].combine(Selection::Combine::Add, selectionOf(group));
}

Selection Proposal::changes(const Project& project, const Workspace& workspace, Mode mode,
                            Progress& progress) const {
    Selection all;
    for (const auto& [label, points] : byLabel_) {
        all.combine(Selection::Combine::Add,
                    wouldChange(project, workspace, std::make_shared<const Selection>(points), {mode, label},
                                progress));
    }
    return all;
}

EditResult Proposal::apply(Editor& editor, const Workspace& workspace, Mode mode, const std::string& tool,
                           Progress& progress) const {
    ProjectChange change = editor.begin(progress);
    const Relabeller relabeller({mode}, workspace.locked, *change.project().schema, *change.project().counts);
    std::map<Label, Label> written;
    std::map<NodeId, std::vector<Label>> labelsByNode;
    for (const auto& [label, points] : byLabel_) {
        Label& becomes = written[label] = mode == Mode::Delete ? relabeller.target() : label;
        if (numberAtCommit_ && instanceOf(becomes) != 0) becomes = change.numbers().take(classOf(label));
        for (const NodeId node : points.nodes()) labelsByNode[node].push_back(label);
    }
    std::vector<NodeId> nodes;
    nodes.reserve(labelsByNode.size());
    for (const auto& [node, labels] : labelsByNode) nodes.push_back(node);
    return change.edit(tool, std::nullopt, nodes, [&](NodeAccess& node) {
        std::vector<Label> labels = node.labels().labels;
        for (const Label label : labelsByNode.at(node.id())) {
            const Label becomes = written.at(label);
            for (const std::uint32_t slot : byLabel_.at(label).slotsIn(node.id())) {
                if (relabeller.admits(labels[slot])) labels[slot] = becomes;
            }
        }
        return labels;
    });
}

}  // namespace stipple
