#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/model/schema.h"

namespace stipple {

/// Stipple's own class file, which is also the form that a project stores. Reading throws Error.
std::string toJson(const Schema& schema);
Schema schemaFromJson(const std::string& text);

/// The schemas that ship with Stipple, by lower-case name, such as "semantickitti".
std::vector<std::string> presetNames();
std::optional<Schema> findPreset(std::string_view name);

/// A preset by its name, or a class file: Stipple's JSON, SemanticKITTI's YAML or point_labeler's XML.
Schema loadSchema(const Path& fileOrPreset);

/// What an export turns each class into.
struct ClassMap {
    std::map<ClassId, ClassId> ids;
    /// For a new id, the old class whose name and colour it takes. May be incomplete.
    std::map<ClassId, ClassId> namesakes;
};

/// The `learning_map` of a YAML class file, or a YAML or JSON file that is itself a map from id to id.
ClassMap loadClassMap(const Path& file);
/// The `learning_map_inv` of a YAML class file, or a file that is itself a map from id to id.
std::map<ClassId, ClassId> loadIncomingClassMap(const Path& file);

}  // namespace stipple
