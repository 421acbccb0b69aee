#include "core/project/instance_numbers.h"

#include "core/model/object_table.h"

namespace stipple {

Numbering numberingOf(const ProjectInfo& info) {
    const SourceOptions& reading = info.options;
    const bool oneColumn = !reading.instanceField.empty() && reading.instanceField != "none" &&
                           reading.instanceForm != InstanceForm::Kitti360;
    return oneColumn ? Numbering::AcrossClasses : Numbering::ByClass;
}

InstanceNumbers::InstanceNumbers(const Project::Snapshot& project, Numbering numbering)
    : numbering_(numbering) {
    for (const auto& [label, points] : project.counts->total().entries()) reserve(label);
    for (const auto& [id, object] : project.objects->records()) {
        if (object->label != 0) reserve(object->label);
    }
}

bool InstanceNumbers::isFree(Label label) const {
    const auto group = instances_.find(groupOf(classOf(label)));
    return group == instances_.end() || !group->second.contains(instanceOf(label));
}

void InstanceNumbers::reserve(Label label) {
    inUse_.insert(inUse_.end(), label);
    std::set<InstanceId>& instances = instances_[groupOf(classOf(label))];
    if (instanceOf(label) != 0) instances.insert(instances.end(), instanceOf(label));
}

Label InstanceNumbers::take(ClassId classId) {
    const std::set<InstanceId>& taken = instances_[groupOf(classId)];
    InstanceId instance = taken.empty() ? 1 : *taken.rbegin() + 1;
    if (instance == 0) {
        // Once every number is taken in some class, one that is free in this class must do.
        const bool full = taken.size() == UINT16_MAX;
        const auto isTaken = [&] {
            return full ? inUse_.contains(makeLabel(classId, instance)) : taken.contains(instance);
        };
        for (instance = 1; instance != 0 && isTaken();) ++instance;
        if (instance == 0) fail("class {} has no free instance: all {} are in use", classId, UINT16_MAX);
    }
    reserve(makeLabel(classId, instance));
    return makeLabel(classId, instance);
}

Label InstanceNumbers::keepOrTake(Label wanted) {
    if (inUse_.contains(wanted)) return take(classOf(wanted));
    reserve(wanted);
    return wanted;
}

}  // namespace stipple
