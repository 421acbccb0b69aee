#include "core/assist/proposal.h"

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

std::size_t Proposal::addObject(Label object) {
    objects_.push_back(object);
    return objects_.size() - 1;
}

std::vector<NodeId> Proposal::nodes() const {
    std::set<NodeId> nodes;
    for (const auto& [label, points] : byLabel_)
        std::ranges::copy(points.nodes(), std::inserter(nodes, nodes.end()));
    for (const auto& [node, parts] : parts_) nodes.insert(node);
    return {nodes.begin(), nodes.end()};
}

std::vector<Label> Proposal::rewritten(NodeAccess& node, const Relabeller& relabeller, Mode mode,
                                       std::span<const Label> objects) const {
    const std::vector<Label>& before = node.labels().labels;
    std::vector<Label> labels = before;
    const auto give = [&](const Slots& slots, Label label) {
        for (const std::uint32_t slot : slots) {
            if (relabeller.admits(before[slot]))
                labels[slot] = mode == Mode::Delete ? relabeller.target() : label;
        }
    };
    for (const auto& [label, points] : byLabel_) give(points.slotsIn(node.id()), label);
    if (const auto parts = parts_.find(node.id()); parts != parts_.end()) {
        for (const Part& part : parts->second) give(part.slots, objects[part.object]);
    }
    return labels;
}

Selection Proposal::changes(const Project& project, const Workspace& workspace, Mode mode,
                            Progress& progress) const {
    const Relabeller relabeller({mode}, workspace.locked, *project.schema(), *project.counts());
    std::vector<Label> objects = objects_;
    for (Label& object : objects) {
        if (instanceOf(object) == 0) object = makeLabel(classOf(object), UINT16_MAX);
    }
    const auto changedIn = [&](NodeAccess& node) {
        const std::vector<Label> labels = rewritten(node, relabeller, mode, objects);
        const std::vector<Label>& before = node.labels().labels;
        Slots slots;
        for (std::uint32_t slot = 0; slot < labels.size(); ++slot) {
            if (labels[slot] != before[slot]) slots.push_back(slot);
        }
        return slots;
    };
    return select(project, {nodes(), changedIn}, progress);
}

EditResult Proposal::apply(Editor& editor, const Workspace& workspace, Mode mode, const std::string& tool,
                           Progress& progress) const {
    ProjectChange change = editor.begin(progress);
    const Relabeller relabeller({mode}, workspace.locked, *change.project().schema, *change.project().counts);
    std::vector<Label> objects = objects_;
    if (!objects.empty()) {
        for (const auto& [label, points] : byLabel_) change.numbers().reserve(label);
    }
    for (Label& object : objects) {
        if (instanceOf(object) == 0) object = change.numbers().take(classOf(object));
    }
    return change.edit(tool, std::nullopt, nodes(),
                       [&](NodeAccess& node) { return rewritten(node, relabeller, mode, objects); });
}

}  // namespace stipple
