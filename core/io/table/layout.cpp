#include "core/io/table/layout.h"

#include <cmath>
#include <limits>

#include "core/io/text/cells.h"

namespace stipple {

std::size_t sizeOf(Scalar type) {
    return visitScalar(type, [](auto zero) { return sizeof zero; });
}

double Field::capacity() const {
    if (mask != 0) return mask;
    const double largest = visitScalar(type, []<typename Value>(Value) {
        using Limits = std::numeric_limits<Value>;
        return Limits::is_integer ? static_cast<double>(Limits::max()) : std::ldexp(1.0, Limits::digits);
    });
    return noData == largest ? largest - 1 : largest;
}

Field& Layout::add(std::string name, Scalar type, std::size_t count) {
    fields.push_back({.name = std::move(name), .type = type, .count = count, .position = width});
    width += count * (encoding == Encoding::Text ? 1 : sizeOf(type));
    return fields.back();
}

const Field* Layout::find(std::initializer_list<std::string_view> names) const {
    for (const std::string_view name : names) {
        const std::string wanted = plainName(name);
        for (const Field& field : fields) {
            if (field.count > 0 && plainName(field.name) == wanted) return &field;
        }
    }
    return nullptr;
}

std::string Layout::fieldNames() const {
    std::string names;
    for (const Field& field : fields) names += (names.empty() ? "" : ", ") + excerpt(field.name);
    return names;
}

std::string plainName(std::string_view name) {
    std::string plain = lowerCase(name.substr(0, name.find_first_of("([")));
    if (plain.starts_with("scalar_")) plain.erase(0, 7);
    // Bytes beyond ASCII are letters of other scripts.
    std::erase_if(plain, [](unsigned char c) { return c < 0x80 && !isDigit(c) && (c < 'a' || c > 'z'); });
    return plain;
}

}  // namespace stipple
