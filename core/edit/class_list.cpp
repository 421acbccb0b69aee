#include "core/edit/class_list.h"

#include <algorithm>

#include "core/project/class_ids.h"

namespace stipple {

ClassInfo classAfter(const Schema& schema, ClassId neighbour, const PointsByClass& points) {
    std::set<ClassId> taken;
    for (const auto& [used, count] : points) taken.insert(used);
    const ClassId id = freeClassId(schema, taken, neighbour);
    ClassInfo added{.id = id, .name = fmt::format("class {}", id), .colour = distinctColour(id)};
    if (const ClassInfo* beside = schema.find(neighbour); beside && !schema.isUnlabelled(neighbour)) {
        added.group = beside->group;
        added.countable = beside->countable;
    }
    for (int place = 1; place <= 10 && !added.digit; ++place) {
        if (std::ranges::count(schema.classes, std::optional(place % 10), &ClassInfo::digit) == 0)
            added.digit = place % 10;
    }
    return added;
}

void renumberClass(Schema& schema, ClassId from, ClassId to) {
    if (const ClassInfo* owner = schema.find(to); owner && to != from)
        fail("{} has the id {}", owner->name, to);
    for (ClassInfo& info : schema.classes) {
        if (info.id == from) info.id = to;
    }
    std::ranges::replace(schema.unlabelledIds, from, to);
    if (schema.initialClass == from) schema.initialClass = to;
    for (AttributeInfo& attribute : schema.attributes) std::ranges::replace(attribute.classes, from, to);
}

Schema withAttributesOf(const Schema& before, Schema list) {
    for (const AttributeInfo& attribute : before.attributes) {
        if (list.findAttribute(attribute.name) == nullptr) list.attributes.push_back(attribute);
    }
    return list;
}

void giveDigit(Schema& schema, ClassId id, std::optional<int> digit) {
    for (ClassInfo& info : schema.classes) {
        if (info.id == id) {
            info.digit = digit;
        } else if (info.digit == digit) {
            info.digit.reset();
        }
    }
}

void setUnlabelled(Schema& schema, ClassId id, bool unlabelled) {
    if (schema.isUnlabelled(id) == unlabelled) return;
    if (unlabelled) return schema.unlabelledIds.push_back(id);
    if (schema.unlabelledIds.size() == 1) fail("one class must stand for no label");
    std::erase(schema.unlabelledIds, id);
}

Schema emptied(const Schema& schema) {
    Schema empty{.classes = schema.classes,
                 .unlabelledIds = schema.unlabelledIds,
                 .initialClass = schema.unlabelledIds.front()};
    std::erase_if(empty.classes, [&](const ClassInfo& info) { return !schema.isUnlabelled(info.id); });
    return empty;
}

std::vector<std::string> changesOfMeaning(const Schema& before, const Schema& after,
                                          const PointsByClass& points) {
    const auto meaning = [](const Schema& schema, ClassId id) {
        return schema.isUnlabelled(id) ? "unlabelled" : '"' + schema.describe(id).name + '"';
    };
    std::vector<std::string> changes;
    for (const auto& [id, count] : points) {
        if (meaning(before, id) != meaning(after, id))
            changes.push_back(fmt::format("The points of id {}, now {}, will be {}.", id, meaning(before, id),
                                          meaning(after, id)));
    }
    return changes;
}

}  // namespace stipple
