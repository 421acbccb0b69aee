#include "core/io/classes/attribute_json.h"

#include <nlohmann/json.hpp>

namespace stipple {

using Json = nlohmann::json;

AttributeInfo readAttributeInfo(Fields& fields) {
    constexpr std::size_t mostChoices = 1000;
    const auto isSet = [&](const char* name) {
        const auto field = fields.optional(name);
        return field && field->boolean();
    };
    AttributeInfo info{.name = fields["name"].text(),
                       .type = static_cast<AttributeInfo::Type>(
                           fields["type"].choice({"yes-no", "choice", "number", "text"})),
                       .perScan = isSet("per_scan"),
                       .required = isSet("required")};
    if (info.type == AttributeInfo::Type::Choice) {
        for (const Argument& choice : fields["choices"].list(1, mostChoices))
            info.choices.push_back(choice.text());
    }
    if (const auto classes = fields.optional("classes")) {
        for (const Argument& id : classes->list(0, classIdCount))
            info.classes.push_back(static_cast<ClassId>(id.whole(UINT16_MAX)));
    }
    return info;
}

Json jsonOf(const AttributeInfo& attribute) {
    constexpr std::array types{"yes-no", "choice", "number", "text"};
    Json json{{"name", attribute.name},
              {"type", types.at(static_cast<std::size_t>(attribute.type))},
              {"per_scan", attribute.perScan},
              {"required", attribute.required}};
    if (attribute.type == AttributeInfo::Type::Choice) json["choices"] = attribute.choices;
    if (!attribute.classes.empty()) json["classes"] = attribute.classes;
    return json;
}

AttributeValue attributeValueFrom(const Json& json) {
    if (json.is_null()) return {};
    if (json.is_boolean()) return json.get<bool>();
    if (json.is_number()) return json.get<double>();
    return json.is_string() ? json.get<std::string>() : json.dump();
}

Json jsonOf(const AttributeValue& value) {
    if (const auto* yes = std::get_if<bool>(&value)) return *yes;
    if (const auto* number = std::get_if<double>(&value)) return *number;
    const auto* text = std::get_if<std::string>(&value);
    return text != nullptr ? Json(*text) : Json();
}

}  // namespace stipple
