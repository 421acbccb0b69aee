#include <nlohmann/json.hpp>

#include <algorithm>

#include "core/boxes/box_files.h"
#include "core/boxes/object_boxes.h"
#include "core/io/classes/attribute_json.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

/// `object`, an id, or `class` with `instance`.
std::optional<Label> readObject(const ScriptState& state, Fields& fields) {
    if (const auto id = fields.optional("object"))
        return labelOfObject(state.project.snapshot(), id->whole(UINT64_MAX >> 11));
    if (!fields.optional("class")) return std::nullopt;
    const LabelMatch match = readMatch(fields);
    return makeLabel(match.classId, match.instance.value_or(0));
}

Label requiredObject(const ScriptState& state, Fields& fields) {
    const auto object = readObject(state, fields);
    if (!object) fail("`object` is missing, or `class` and `instance`");
    return *object;
}

std::uint32_t readScan(const ScriptState& state, const Argument& field) {
    return static_cast<std::uint32_t>(field.whole(state.project.info().scans.size() - 1));
}

Work fitBoxes(ScriptState& state, Fields& fields) {
    return commandWork(state, command::FitBoxes{readObject(state, fields)});
}

Work clearBoxes(ScriptState& state, Fields& fields) {
    return commandWork(state, command::ClearBoxes{readObject(state, fields)});
}

Work box(ScriptState& state, Fields& fields) {
    command::SetBox set{requiredObject(state, fields), readScan(state, fields["scan"])};
    const auto angle = [&](const char* name) {
        const auto field = fields.optional(name);
        return field ? field->number() : 0;
    };
    if (!fields.mentions("centre")) fail("`centre` is missing; null takes the set box away");
    if (const auto centre = fields.optional("centre"))
        set.box = Cuboid::of(centre->vec3(), fields["size"].vec3(),
                             {angle("yaw"), angle("pitch"), angle("roll")}, state.project.frame());
    return commandWork(state, set);
}

Work labelBoxes(ScriptState& state, Fields& fields) {
    const auto ground = fields.optional("ground");
    return commandWork(state, command::LabelBoxes{readObject(state, fields), readMode(fields["mode"]),
                                                  ground && ground->boolean()});
}

Work importBoxes(ScriptState& state, Fields& fields) {
    return commandWork(state, command::ImportBoxes{fields["file"].text()});
}

Work declareAttribute(ScriptState& state, Fields& fields) {
    Schema schema = *state.project.schema();
    const auto known = std::ranges::find(schema.attributes, fields["name"].text(), &AttributeInfo::name);
    if (fields.mentions("type") && !fields.optional("type")) {
        if (known != schema.attributes.end()) schema.attributes.erase(known);
    } else {
        const AttributeInfo declared = readAttributeInfo(fields);
        (known == schema.attributes.end() ? schema.attributes.emplace_back() : *known) = declared;
    }
    return commandWork(state, command::SetClasses{schema});
}

Work attribute(ScriptState& state, Fields& fields) {
    command::SetAttribute set{{requiredObject(state, fields)}, fields["name"].text()};
    if (!fields.mentions("value")) fail("`value` is missing; null clears it");
    if (const auto value = fields.optional("value")) set.value = attributeValueFrom(value->json());
    if (const auto scan = fields.optional("scan")) set.fromScan = readScan(state, *scan);
    return commandWork(state, set);
}

Work objects(ScriptState& state, Fields&) {
    return
        [&state](Reply& reply) { reply.update(Reply::parse(objectsAsJson(state.project, state.progress))); };
}

}  // namespace

Operations objectOperations() {
    return {
        {"fit-boxes", fitBoxes},     {"clear-boxes", clearBoxes},   {"box", box},
        {"label-boxes", labelBoxes}, {"import-boxes", importBoxes}, {"declare-attribute", declareAttribute},
        {"attribute", attribute},    {"objects", objects}};
}

}  // namespace stipple
