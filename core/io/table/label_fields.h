#pragma once

#include <optional>

#include "core/io/source.h"
#include "core/io/table/block.h"

namespace stipple {

/// The field that Stipple adds for classes too large for the file's own class field.
inline constexpr std::string_view fullClassName = "full_class";

/// Where a record keeps its label.
struct LabelFields {
    /// Without an instance field, a value past 16 bits is a whole label, packed as SemanticKITTI packs it.
    std::optional<Field> classId;
    /// Counts only where its value is beyond `classId`, so that other programs may go on editing that.
    std::optional<Field> fullClass;
    std::optional<Field> instance;
    /// KITTI-360 stores class * 1000 + instance.
    bool instanceIncludesClass = false;
    /// What an export calls the fields that it has to add.
    std::string addedClassName = "label", addedInstanceName = "instance";

    /// The fields that the options name, or else the usual ones.
    static LabelFields find(const Path& file, const Layout& layout, const SourceOptions& options);

    /// Whether the fields have KITTI-360's names.
    bool mayCountByClass() const { return classId && instance && plainName(classId->name) == "semantic"; }

    /// A negative or missing class is `unlabelled`. Throws for a value that is no id.
    void read(const Path& file, const Block& block, Label unlabelled, std::span<Label> labels) const;
};

inline constexpr unsigned kitti360InstanceStep = 1000;

/// Whether KITTI-360 could give a point this class and this value of its instance field.
bool isKitti360Instance(double classId, double instance);

}  // namespace stipple
