#include <algorithm>
#include <charconv>
#include <nlohmann/json.hpp>
#include <set>

#include "core/io/classes/attribute_json.h"
#include "core/io/schema_file.h"
#include "core/io/text/cells.h"
#include "core/io/text/json_depth.h"

namespace stipple {
namespace {

using Json = nlohmann::json;

constexpr std::pair<std::string_view, std::string_view> presets[] = {
#include "class_presets.inc"
};

ClassId toClassId(const Json& value) {
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() >= classIdCount) {
        fail("a class id is a whole number from 0 to 65535, not {}", excerpt(value.dump()));
    }
    return value.get<ClassId>();
}

Rgb toColour(const std::string& text) {
    Rgb colour = 0;
    const char* end = text.data() + text.size();
    if (text.size() != 7 || text[0] != '#' || std::from_chars(&text[1], end, colour, 16).ptr != end) {
        fail("a colour is written #rrggbb, not \"{}\"", excerpt(text));
    }
    return colour;
}

std::optional<int> toDigit(const Json& value) {
    if (value.is_null()) return std::nullopt;
    if (!value.is_number_unsigned() || value.get<std::uint64_t>() > 9)
        fail("a class's digit is a whole number from 0 to 9, not {}", excerpt(value.dump()));
    return value.get<int>();
}

ClassInfo toClass(const Json& json) {
    const ClassId id = toClassId(json.at("id"));
    return {.id = id,
            .name = json.at("name"),
            .colour = json.contains("colour") ? toColour(json["colour"]) : distinctColour(id),
            .group = json.value("group", ""),
            .countable = json.value("countable", false),
            .digit = toDigit(json.value("digit", Json()))};
}

}  // namespace

std::string toJson(const Schema& schema) {
    nlohmann::ordered_json json{
        {"name", schema.name}, {"unlabelled", schema.unlabelledIds}, {"initial", schema.initialClass}};
    json["classes"] = nlohmann::ordered_json::array();
    for (const ClassInfo& info : schema.classes) {
        json["classes"].push_back({{"id", info.id},
                                   {"name", info.name},
                                   {"colour", fmt::format("#{:06x}", info.colour)},
                                   {"group", info.group},
                                   {"countable", info.countable}});
        if (info.digit) json["classes"].back()["digit"] = *info.digit;
    }
    for (const AttributeInfo& attribute : schema.attributes)
        json["attributes"].emplace_back(jsonOf(attribute));
    return json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Schema schemaFromJson(const std::string& text) try {
    checkJsonDepth(text);
    const Json json = Json::parse(text, nullptr, true, true);
    Schema schema{.name = json.value("name", "")};
    std::set<ClassId> ids;
    for (const Json& entry : json.at("classes")) {
        const ClassId id = schema.classes.emplace_back(toClass(entry)).id;
        if (!ids.insert(id).second) fail("class id {} occurs twice", id);
    }
    if (json.contains("unlabelled")) {
        schema.unlabelledIds.clear();
        for (const Json& id : json["unlabelled"]) schema.unlabelledIds.push_back(toClassId(id));
        if (schema.unlabelledIds.empty()) fail("\"unlabelled\" needs at least one id");
    }
    for (const Json& entry : json.value("attributes", Json::array())) {
        Fields fields(Argument(entry, "attributes"));
        const AttributeInfo attribute = readAttributeInfo(fields);
        if (schema.findAttribute(attribute.name) != nullptr)
            fail("the attribute \"{}\" occurs twice", excerpt(attribute.name));
        schema.attributes.push_back(attribute);
    }
    if (json.contains("initial")) {
        schema.initialClass = toClassId(json["initial"]);
    } else {
        const auto real = std::ranges::find_if(
            schema.classes, [&](const ClassInfo& info) { return !schema.isUnlabelled(info.id); });
        if (real != schema.classes.end()) schema.initialClass = real->id;
    }
    return schema;
} catch (const Json::exception& error) {
    fail("not a valid class file: {}", causeOf(error));
}

std::vector<std::string> presetNames() {
    std::vector<std::string> names;
    for (const auto& [name, json] : presets) names.emplace_back(name);
    return names;
}

std::optional<Schema> findPreset(std::string_view name) {
    for (const auto& [presetName, json] : presets) {
        if (presetName == lowerCase(name)) return schemaFromJson(std::string(json));
    }
    return std::nullopt;
}

}  // namespace stipple
