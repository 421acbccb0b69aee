#pragma once

#include <set>

#include "core/project/project.h"

namespace stipple {

enum class Numbering {
    /// A new instance is free in its class.
    ByClass,
    /// A new instance is free in every class, so that no two things share a number.
    AcrossClasses
};

/// Across classes where the source keeps all instances in one column.
Numbering numberingOf(const ProjectInfo& info);

/// Gives out instances. An object that has only boxes holds its number too.
class InstanceNumbers {
public:
    InstanceNumbers(const Project::Snapshot& project, Numbering numbering);

    /// Those of all points and objects, and those given out since.
    const std::set<Label>& inUse() const { return inUse_; }
    /// Whether no object has its instance: in its class or, by the numbering, in any.
    bool isFree(Label label) const;
    void reserve(Label label);
    /// One above the highest in use or, once that is the last, the lowest free one. Throws Error when there
    /// is none.
    Label take(ClassId classId);
    /// The label itself while no object has it, and else a new one of its class.
    Label keepOrTake(Label wanted);

private:
    ClassId groupOf(ClassId classId) const { return numbering_ == Numbering::ByClass ? classId : 0; }

    Numbering numbering_;
    std::set<Label> inUse_;
    /// By class, or all under 0.
    std::map<ClassId, std::set<InstanceId>> instances_;
};

}  // namespace stipple
