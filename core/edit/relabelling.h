#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/model/play.h"
#include "core/project/instance_numbers.h"

namespace stipple {

/// An edit that finds its points by their labels. To split an object by a shape, label with `from` and a new
/// instance.
struct Relabelling {
    /// Its name in the history.
    std::string tool = "relabel";
    std::vector<LabelMatch> from;
    /// With none, the points become unlabelled.
    std::optional<ClassId> toClass;
    /// With none, objects stay apart: each keeps its instance, or gets a free one if that is taken.
    std::optional<InstanceId> toInstance;
    ScanWindow scans;

    /// For one object, or to remap a whole class.
    static Relabelling changeClass(const LabelMatch& from, ClassId to);
    static Relabelling mergeObjects(const std::vector<Label>& objects, Label into);
    /// From `scan` on, the object becomes a new one.
    static Relabelling splitAtScan(Label object, std::uint32_t scan);
    static Relabelling deleteObject(Label object);
};

/// The new label of each that occurs and matches.
std::map<Label, Label> mappingOf(const Relabelling& relabelling, const Project::Snapshot& project,
                                 InstanceNumbers& numbers);

}  // namespace stipple
