#pragma once

// Attributes as class files, scripts, the store and box files all write them.

#include <nlohmann/json_fwd.hpp>

#include "core/io/text/fields.h"
#include "core/model/object_table.h"
#include "core/model/schema.h"

namespace stipple {

/// `name`, `type`, `choices`, `classes`, `per_scan` and `required`.
AttributeInfo readAttributeInfo(Fields& fields);
nlohmann::json jsonOf(const AttributeInfo& attribute);

/// Null, true or false, a number or a text. A list or an object becomes its text.
AttributeValue attributeValueFrom(const nlohmann::json& json);
nlohmann::json jsonOf(const AttributeValue& value);

}  // namespace stipple
