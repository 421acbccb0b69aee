#include "core/edit/label_rule.h"

namespace stipple {

Relabeller::Relabeller(const LabelRule& rule, const std::set<ClassId>& locked, const Schema& schema,
                       const LabelCounts& counts)
    : target_(rule.target), from_(rule.from) {
    if (rule.mode == Mode::Delete) {
        target_ = schema.deletedLabel();
    } else if (rule.keepInstance) {
        target_ = makeLabel(classOf(rule.target));
        keptBits_ = makeLabel(0, UINT16_MAX);
    } else if (rule.needsInstance()) {
        // Only a preview comes here: an edit has its number by now.
        target_ = makeLabel(classOf(rule.target), counts.total().freeInstance(classOf(rule.target)));
    } else if (rule.pending) {
        target_ = makeLabel(classOf(rule.target), rule.pending->instance);
    }
    if (rule.mode == Mode::NoOverwrite) spared_.set();
    for (const ClassId id : schema.unlabelledIds) spared_[id] = rule.mode == Mode::Update;
    for (const ClassId id : locked) spared_[id] = true;
}

}  // namespace stipple
