#include "ui/session/session_state.h"

namespace stipple::ui {
namespace {

constexpr Box everywhere{{-infinity, -infinity, -infinity}, {infinity, infinity, infinity}};

}  // namespace

std::optional<Label> SessionState::object() const {
    return selected || instanceOf(rule.target) == 0 ? selected : rule.target;
}

std::vector<Label> SessionState::highlighted() const {
    std::vector<Label> labels = alsoSelected;
    if (selected) labels.insert(labels.begin(), *selected);
    return labels;
}

void SessionState::aimAt(Label target) {
    rule.target = target;
    rule.pending.reset();
}

void SessionState::select(std::optional<Label> label) {
    selected = label;
    alsoSelected.clear();
    if (label && instanceOf(*label) != 0) aimAt(*label);
}

LabelRule SessionState::strokeRule() const {
    if (!splitting) {
        LabelRule next = rule;
        if (next.newInstance) next.pending.reset();
        return next;
    }
    return {.target = makeLabel(classOf(*object())), .from = matchOf(*object()), .newInstance = true};
}

void SessionState::clear(Filter filter) {
    workspace.play.clear(filter);
    if (filter != Filter::Window) return;
    scans.setScope(ScanScope::Drive);
    scans.setStride(1);
}

void SessionState::resizeBrush(double steps) {
    brushRadius = std::clamp(brushRadius * std::pow(1.2, steps), 1.0, 400.0);
}

Interval SessionState::clip(int axis) const {
    const Box box = workspace.play.clip.value_or(everywhere);
    return {box.min[axis], box.max[axis]};
}

void SessionState::setClip(int axis, const Interval& limits) {
    Box box = workspace.play.clip.value_or(everywhere);
    box.min[axis] = limits.low;
    box.max[axis] = limits.high;
    workspace.play.clip = box == everywhere ? std::nullopt : std::optional(box);
}

}  // namespace stipple::ui
