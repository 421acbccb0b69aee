#include "core/io/table/label_fields.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace stipple {
namespace {

std::optional<Field> chooseField(const Path& file, const Layout& layout, const std::string& chosen,
                                 std::initializer_list<std::string_view> usual, bool mayLack = false) {
    if (chosen == "none") return std::nullopt;
    const Field* field = chosen.empty() ? layout.find(usual) : layout.find({chosen});
    if (field) return *field;
    if (!chosen.empty() && !mayLack)
        failIn(file, "no field is named \"{}\"; it has {}", chosen, layout.fieldNames());
    return std::nullopt;
}

/// Programs mark "none" with a negative number, NaN or the largest value of the type.
bool isAbsent(double value) {
    return !(value >= 0 && value < std::numeric_limits<float>::max()) ||
           value == std::numeric_limits<std::uint32_t>::max() ||
           value == std::numeric_limits<std::int32_t>::max();
}

std::uint32_t toId(const Path& file, const Field& field, double value, double largest, const char* flag) {
    if (value > largest || static_cast<std::uint32_t>(value) != value) {
        failIn(file,
               "field \"{}\" holds {}, and ids are whole numbers up to 65535; name another field, or none, "
               "with {}",
               field.name, value, flag);
    }
    return static_cast<std::uint32_t>(value);
}

}  // namespace

bool isKitti360Instance(double classId, double instance) {
    // Its first classes, such as road, have no objects.
    constexpr double firstCountable = 11;
    if (classId > 0 && classId < firstCountable) return instance == classId * kitti360InstanceStep;
    return classId < 0 || std::floor(instance / kitti360InstanceStep) == classId;
}

LabelFields LabelFields::find(const Path& file, const Layout& layout, const SourceOptions& options) {
    // A project's reading names fields that some scans lack, or that its first export will add.
    const bool mayLack = options.edition >= Edition::Second;
    LabelFields fields;
    fields.classId = chooseField(file, layout, options.labelField,
                                 {"label", "classification", "semantic", "semantic_label", "semantic_id",
                                  "semantic_class", "class", "class_id", "labels", "label_id"},
                                 mayLack);
    fields.instance = chooseField(file, layout, options.instanceField,
                                  {"instance", "instance_id", "instance_label", "instances"}, mayLack);
    if (fields.classId) fields.fullClass = chooseField(file, layout, "", {fullClassName});
    if (mayLack && !options.labelField.empty()) fields.addedClassName = options.labelField;
    if (mayLack && !options.instanceField.empty()) fields.addedInstanceName = options.instanceField;
    return fields;
}

void LabelFields::read(const Path& file, const Block& block, Label unlabelled,
                       std::span<Label> labels) const {
    std::ranges::fill(labels, unlabelled);
    if (!classId && !instance) return;
    constexpr double largestId = classIdCount - 1;
    std::vector<double> values(labels.size());
    const auto forEachId = [&](const Field& field, double largest, const char* flag, auto use) {
        block.get(field, values);
        for (std::size_t row = 0; row < values.size(); ++row) {
            if (!isAbsent(values[row]) && values[row] != field.noData)
                use(labels[row], toId(file, field, values[row], largest, flag));
        }
    };
    if (classId) {
        const double largest = instance ? largestId : std::numeric_limits<Label>::max();
        forEachId(*classId, largest, "--label-field", [](Label& label, std::uint32_t id) { label = id; });
    }
    if (fullClass) {
        const double capacity = classId->capacity();
        forEachId(*fullClass, largestId, "--label-field", [&](Label& label, std::uint32_t id) {
            if (id > capacity) label = id;
        });
    }
    if (instance) {
        const double largest = instanceIncludesClass ? largestId * kitti360InstanceStep : largestId;
        forEachId(*instance, largest, "--instance-field", [&](Label& label, std::uint32_t id) {
            label = makeLabel(classOf(label), instanceIncludesClass ? id % kitti360InstanceStep : id);
        });
    }
}

}  // namespace stipple
