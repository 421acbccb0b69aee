#include "core/model/schema.h"

#include <algorithm>

namespace stipple {

bool AttributeInfo::appliesTo(ClassId id) const {
    return classes.empty() || std::ranges::count(classes, id) > 0;
}

const AttributeInfo* Schema::findAttribute(const std::string& attribute) const {
    const auto found = std::ranges::find(attributes, attribute, &AttributeInfo::name);
    return found == attributes.end() ? nullptr : &*found;
}

bool Schema::isUnlabelled(ClassId id) const {
    return std::ranges::find(unlabelledIds, id) != unlabelledIds.end();
}

const ClassInfo* Schema::find(ClassId id) const {
    const auto found = std::ranges::find(classes, id, &ClassInfo::id);
    return found == classes.end() ? nullptr : &*found;
}

ClassInfo Schema::describe(ClassId id) const {
    if (const ClassInfo* known = find(id)) return *known;
    return {.id = id, .name = "class " + std::to_string(id), .colour = distinctColour(id), .group = "other"};
}

}  // namespace stipple
