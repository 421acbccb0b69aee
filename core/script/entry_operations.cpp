#include <nlohmann/json.hpp>

#include <algorithm>
#include <charconv>

#include "core/edit/class_list.h"
#include "core/io/schema_file.h"
#include "core/script/arguments.h"
#include "core/script/operation.h"

namespace stipple {
namespace {

Rgb readColour(const Argument& field) {
    const std::string text = field.text();
    const char* end = text.data() + text.size();
    Rgb colour = 0;
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, colour, 16).ptr != end)
        field.reject("a colour such as \"#ff8000\"");
    return colour;
}

Work putClass(ScriptState& state, Fields& fields) {
    command::PutClass put;
    if (const auto id = fields.optional("class")) put.id = readClass(*id);
    if (const auto name = put.id ? fields.optional("name") : fields["name"]) put.name = name->text();
    if (const auto colour = fields.optional("colour")) put.colour = readColour(*colour);
    if (const auto group = fields.optional("group")) put.group = group->text();
    if (const auto countable = fields.optional("countable")) put.countable = countable->boolean();
    if (fields.mentions("digit")) put.digit.emplace();
    if (const auto digit = fields.optional("digit")) put.digit = static_cast<int>(digit->whole(9));
    return commandWork(state, put);
}

Work deleteClass(ScriptState& state, Fields& fields) {
    command::DeleteClass deletion{readClass(fields["class"])};
    if (fields.mentions("to")) deletion.into = classOf(state.project.schema()->deletedLabel());
    if (const auto to = fields.optional("to")) deletion.into = readClass(*to);
    return commandWork(state, deletion);
}

/// The listed classes come first, in that order.
void reorder(Schema& schema, const Argument& order) {
    auto next = schema.classes.begin();
    for (const Argument& item : order.list(0, classIdCount)) {
        const auto found = std::ranges::find(next, schema.classes.end(), readClass(item), &ClassInfo::id);
        if (found == schema.classes.end()) item.reject("the id of a class, each once");
        std::rotate(next++, found, found + 1);
    }
}

Work classes(ScriptState& state, Fields& fields) {
    const auto load = fields.optional("load"), order = fields.optional("order"),
               moves = fields.optional("move");
    command::SetClasses set{load ? withAttributesOf(*state.project.schema(), loadSchema(load->text()))
                                 : *state.project.schema()};
    for (const Argument& move : moves ? moves->list(0, classIdCount) : std::vector<Argument>()) {
        const std::vector<Argument> ends = move.list(2, 2);
        set.moved[readClass(ends[0])] = readClass(ends[1]);
    }
    // Without a new list, the classes move with their points.
    const auto follow = [&](ClassId& id) { id = !load && set.moved.contains(id) ? set.moved.at(id) : id; };
    for (ClassInfo& info : set.schema.classes) follow(info.id);
    std::ranges::for_each(set.schema.unlabelledIds, follow);
    follow(set.schema.initialClass);
    for (AttributeInfo& attribute : set.schema.attributes) std::ranges::for_each(attribute.classes, follow);
    if (order) reorder(set.schema, *order);
    return [&state, set, changes = load || order || moves](Reply& reply) {
        if (changes) runAndReply(state, set, reply);
        const Reply schema = Reply::parse(toJson(*state.project.schema()));
        reply["classes"] = schema["classes"];
        reply["unlabelled"] = schema["unlabelled"];
    };
}

std::uint32_t readRemarkId(const Argument& field) {
    return static_cast<std::uint32_t>(field.whole(UINT32_MAX));
}

Work remark(ScriptState& state, Fields& fields) {
    const auto resolved = fields.optional("resolved");
    if (const auto id = fields.optional("remark")) {
        command::ChangeRemark change{readRemarkId(*id)};
        if (const auto text = fields.optional("text")) change.text = text->text();
        if (resolved) change.resolved = resolved->boolean();
        return commandWork(state, change);
    }
    const std::size_t scans = state.project.info().scans.size();
    const auto scan = scans == 1 ? fields.optional("scan") : fields["scan"];
    return commandWork(
        state, command::AddRemark{{.text = fields["text"].text(),
                                   .scan = static_cast<std::uint32_t>(scan ? scan->whole(scans - 1) : 0),
                                   .position = fields["position"].vec3(),
                                   .resolved = resolved && resolved->boolean()}});
}

Work deleteRemark(ScriptState& state, Fields& fields) {
    return commandWork(state, command::DeleteRemark{readRemarkId(fields["remark"])});
}

Work remarks(ScriptState& state, Fields&) {
    return [&state](Reply& reply) {
        const auto all = state.project.remarks();
        Reply& list = reply["remarks"] = Reply::array();
        for (const Remark& one : *all) {
            list.push_back({{"remark", one.id},
                            {"text", one.text},
                            {"scan", one.scan},
                            {"position", {one.position.x, one.position.y, one.position.z}},
                            {"resolved", one.resolved},
                            {"author", one.author},
                            {"time", one.time}});
        }
    };
}

Work frame(ScriptState& state, Fields& fields) {
    WorldFrame wanted = state.project.frame();
    const auto unit = fields.optional("metres_per_unit"),
               heightUnit = fields.optional("metres_per_height_unit");
    const auto up = fields.optional("up");
    if (unit) wanted.metresPerUnit = wanted.metresPerHeightUnit = unit->number();
    if (heightUnit) wanted.metresPerHeightUnit = heightUnit->number();
    if (up) wanted.up = up->vec3();
    return [&state, wanted, changes = unit || heightUnit || up](Reply& reply) {
        if (changes) runAndReply(state, command::SetFrame{wanted}, reply);
        reply["metres_per_unit"] = wanted.metresPerUnit;
        reply["metres_per_height_unit"] = wanted.metresPerHeightUnit;
        reply["up"] = {wanted.up.x, wanted.up.y, wanted.up.z};
    };
}

}  // namespace

Operations entryOperations() {
    return {{"class", putClass},  {"delete-class", deleteClass},   {"classes", classes}, {"remark", remark},
            {"remarks", remarks}, {"delete-remark", deleteRemark}, {"frame", frame}};
}

}  // namespace stipple
