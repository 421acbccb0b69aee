#pragma once

// The commands for boxes and attributes. An object is named by its label; none means every object.

#include <optional>
#include <string>

#include "core/base/error.h"
#include "core/edit/label_rule.h"
#include "core/model/object_table.h"

namespace stipple::command {

/// In the scans in play. Boxes that are set or read stay.
struct FitBoxes {
    std::optional<Label> object;
};

/// Sets a key frame, in the world, or with no box takes it away. A label with no instance starts an object of
/// its class.
struct SetBox {
    Label object = 0;
    std::uint32_t scan = 0;
    std::optional<Cuboid> box;
};

/// Takes away boxes of every origin, in all scans.
struct ClearBoxes {
    std::optional<Label> object;
};

/// Gives the points in play inside each box its object's label.
struct LabelBoxes {
    std::optional<Label> object;
    Mode mode = Mode::Overwrite;
    bool withGround = false;
};

/// Adds the tracks of a box file as new objects.
struct ImportBoxes {
    Path path;
};

/// From a scan on, or else for the whole object.
struct SetAttribute {
    std::vector<Label> objects;
    std::string name;
    AttributeValue value;
    std::optional<std::uint32_t> fromScan;
};

}  // namespace stipple::command
