#include <algorithm>

#include "core/commands/perform.h"
#include "core/edit/project_change.h"
#include "core/io/text/cells.h"
#include "core/project/class_ids.h"

namespace stipple {
namespace {

constexpr std::size_t longestName = 1000;

void requireSound(const Schema& schema) {
    if (schema.unlabelledIds.empty()) fail("one class id must mean unlabelled");
    std::set<ClassId> ids;
    for (const ClassInfo& info : schema.classes) {
        if (!ids.insert(info.id).second) fail("class id {} occurs twice", info.id);
        if (info.digit && (*info.digit < 0 || *info.digit > 9)) fail("a class's digit is from 0 to 9");
    }
    for (const AttributeInfo& attribute : schema.attributes) {
        if (trimmed(attribute.name).empty() || schema.findAttribute(attribute.name) != &attribute)
            fail("each attribute needs a name of its own");
    }
}

std::string describeChange(const ClassInfo& before, const ClassInfo& after) {
    if (before.name != after.name) return fmt::format("renamed {} to {}", before.name, after.name);
    return fmt::format("{} {}", before.colour != after.colour ? "recoloured" : "changed", after.name);
}

/// The new label of each that occurs in a class that moves. An object keeps its number unless that is taken.
std::map<Label, Label> movedLabels(const std::map<ClassId, ClassId>& moved, const Schema& schema,
                                   InstanceNumbers& numbers) {
    const std::set<Label> present = numbers.inUse();
    std::set<Label> taken;
    for (const Label label : present) {
        if (!moved.contains(classOf(label))) taken.insert(label);
    }
    std::map<Label, Label> mapping;
    for (const Label label : present) {
        if (!moved.contains(classOf(label))) continue;
        const ClassId to = moved.at(classOf(label));
        Label becomes = makeLabel(to, schema.isUnlabelled(to) ? 0 : instanceOf(label));
        if (instanceOf(becomes) != 0 && taken.contains(becomes)) becomes = numbers.take(to);
        numbers.reserve(*taken.insert(mapping[label] = becomes).first);
    }
    return mapping;
}

Outcome setClasses(const CommandContext& context, ProjectChange& change, const Schema& schema,
                   std::map<ClassId, ClassId> moved, const std::string& detail) {
    requireSound(schema);
    std::erase_if(moved, [](const auto& move) { return move.first == move.second; });
    const std::map<Label, Label> mapping = movedLabels(moved, schema, change.numbers());
    for (const auto& [from, to] : mapping) {
        if (context.workspace.locked.contains(classOf(from)))
            fail("{} is locked", change.project().schema->describe(classOf(from)).name);
    }
    change.put(entryOf(schema), detail);
    if (mapping.empty()) return {change.edit("classes")};
    context.editor.project().requireComplete();
    change.movesObjects(mapping);
    const PointQuery query =
        queryLabels(context.editor.project(), {}, [&](Label label) { return mapping.contains(label); });
    return {change.edit("classes", std::nullopt, query.nodes,
                        rewriteOf(query, [&](Label label) { return mapping.at(label); }))};
}

}  // namespace

Outcome perform(const CommandContext& context, const command::PutClass& put) {
    ProjectChange change = context.editor.begin(context.progress);
    Schema schema = *change.project().schema;
    std::set<ClassId> inUse;
    for (const auto& [id, points] : change.project().counts->total().byClass()) inUse.insert(id);
    const ClassId last = schema.classes.empty() ? 0 : schema.classes.back().id;
    const ClassId id = put.id ? *put.id : freeClassId(schema, inUse, put.near.value_or(last));
    const bool isNew = schema.find(id) == nullptr;
    if (isNew && !put.name && !inUse.contains(id)) fail("there is no class {}; a new one needs a name", id);
    if (put.name && (trimmed(*put.name).empty() || put.name->size() > longestName))
        fail("a class's name takes 1 to {} bytes", longestName);

    const ClassInfo before = schema.describe(id);
    const ClassInfo after{.id = id,
                          .name = put.name.value_or(before.name),
                          .colour = put.colour.value_or(before.colour),
                          .group = put.group.value_or(before.group),
                          .countable = put.countable.value_or(before.countable),
                          .digit = put.digit ? *put.digit : before.digit};
    if (isNew) schema.classes.push_back(after);
    for (ClassInfo& info : schema.classes) {
        if (info.id == id) {
            info = after;
        } else if (info.digit == after.digit) {
            info.digit.reset();
        }
    }
    Outcome outcome = setClasses(context, change, schema, {},
                                 isNew ? "added " + after.name : describeChange(before, after));
    outcome.target = makeLabel(id);
    return outcome;
}

Outcome perform(const CommandContext& context, const command::DeleteClass& deletion) {
    ProjectChange change = context.editor.begin(context.progress);
    Schema schema = *change.project().schema;
    const std::string name = schema.describe(deletion.id).name;
    if (schema.isUnlabelled(deletion.id)) fail("{} means unlabelled, and cannot be deleted", name);
    if (std::erase_if(schema.classes, [&](const ClassInfo& info) { return info.id == deletion.id; }) == 0)
        fail("there is no class {}", deletion.id);
    if (deletion.into && !schema.find(*deletion.into) && !schema.isUnlabelled(*deletion.into))
        fail("there is no other class {} for the points of {}", *deletion.into, name);
    if (const auto points = change.project().counts->total().byClass()[deletion.id];
        points > 0 && !deletion.into)
        fail("{} has {} points; say which class they are to become", name, points);
    if (schema.initialClass == deletion.id)
        schema.initialClass = deletion.into.value_or(classOf(schema.deletedLabel()));
    return setClasses(context, change, schema, {{deletion.id, deletion.into.value_or(deletion.id)}},
                      "deleted " + name);
}

Outcome perform(const CommandContext& context, const command::SetClasses& set) {
    ProjectChange change = context.editor.begin(context.progress);
    return setClasses(context, change, set.schema, set.moved, "changed the class list");
}

}  // namespace stipple
