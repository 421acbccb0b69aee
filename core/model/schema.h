#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/model/colour.h"
#include "core/model/label.h"

namespace stipple {

struct ClassInfo {
    ClassId id = 0;
    std::string name;
    Rgb colour = 0;
    std::string group;
    /// Its points form objects, such as cars, which should carry instances.
    bool countable = false;
    /// The number key that chooses it, from 0 to 9.
    std::optional<int> digit;

    bool operator==(const ClassInfo&) const = default;
};

/// Something that can be said of an object, such as that it is parked.
struct AttributeInfo {
    enum class Type { YesNo, Choice, Number, Text };

    std::string name;
    Type type = Type::YesNo;
    std::vector<std::string> choices;
    /// Empty for all classes.
    std::vector<ClassId> classes;
    /// It may change from a scan on. Otherwise it holds for the whole object.
    bool perScan = false;
    bool required = false;

    bool operator==(const AttributeInfo&) const = default;
    bool appliesTo(ClassId id) const;
};

/// The classes of a project.
struct Schema {
    std::string name;
    /// In the order that the user sees them.
    std::vector<ClassInfo> classes;
    /// Never empty. The delete mode writes the first.
    std::vector<ClassId> unlabelledIds{0};
    /// The active class of a new project.
    ClassId initialClass = 0;
    std::vector<AttributeInfo> attributes;

    bool operator==(const Schema&) const = default;
    bool isUnlabelled(ClassId id) const;
    Label deletedLabel() const { return makeLabel(unlabelledIds.front()); }
    /// Null for an id outside the schema.
    const ClassInfo* find(ClassId id) const;
    const AttributeInfo* findAttribute(const std::string& attribute) const;
    /// An id outside the schema gets a generated name and colour.
    ClassInfo describe(ClassId id) const;
};

}  // namespace stipple
