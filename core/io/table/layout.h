#pragma once

// One description of a record for every format, binary or text.

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/model/geometry.h"

namespace stipple {

enum class Scalar { Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64 };

/// Calls `visit` with a zero of the C++ type.
template <typename Visit>
auto visitScalar(Scalar type, Visit&& visit) {
    switch (type) {
        case Scalar::Int8: return visit(std::int8_t{});
        case Scalar::UInt8: return visit(std::uint8_t{});
        case Scalar::Int16: return visit(std::int16_t{});
        case Scalar::UInt16: return visit(std::uint16_t{});
        case Scalar::Int32: return visit(std::int32_t{});
        case Scalar::UInt32: return visit(std::uint32_t{});
        case Scalar::Int64: return visit(std::int64_t{});
        case Scalar::UInt64: return visit(std::uint64_t{});
        case Scalar::Float32: return visit(float{});
        case Scalar::Float64: break;
    }
    return visit(double{});
}

std::size_t sizeOf(Scalar type);
constexpr bool isFloat(Scalar type) {
    return type == Scalar::Float32 || type == Scalar::Float64;
}

template <typename Value>
Value load(const char* bytes) {
    Value value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

template <typename Value>
void store(char* bytes, Value value) {
    std::memcpy(bytes, &value, sizeof value);
}

struct Field {
    std::string name;
    Scalar type = Scalar::Float32;
    /// Elements, of which Stipple uses the first.
    std::size_t count = 1;
    /// Its first byte in a binary record, or its first column in a row of text.
    std::size_t position = 0;
    /// The value is the stored number times `scale`, plus `offset`.
    double scale = 1;
    double offset = 0;
    /// Where not 0, its bits of a byte that it shares.
    std::uint8_t mask = 0;
    /// The value that stands for none.
    std::optional<double> noData;

    /// Every whole number from 0 to this can be stored.
    double capacity() const;
};

struct Layout {
    enum class Encoding { LittleEndian, BigEndian, Text };

    Encoding encoding = Encoding::LittleEndian;
    std::vector<Field> fields;
    /// Of a record, in bytes or columns.
    std::size_t width = 0;
    /// For records that are the pixels of an image, how many a row has.
    std::uint64_t imageWidth = 0;
    /// The fields' names with commas between them, where only their values suggested those.
    std::string guessedColumns;
    /// Where a PCD header says that the sensor was.
    Pose viewpoint;
    /// What else the file holds that is not read, such as "its images".
    std::vector<std::string> passedOver;

    /// Appends a field to the record.
    Field& add(std::string name, Scalar type, std::size_t count = 1);
    /// The field with the first of `names` that occurs, compared by plainName(), or null.
    const Field* find(std::initializer_list<std::string_view> names) const;
    /// For a message.
    std::string fieldNames() const;
};

/// A field's name without what only spells it: letter case, punctuation, a unit in brackets and
/// CloudCompare's "scalar_".
std::string plainName(std::string_view name);

}  // namespace stipple
