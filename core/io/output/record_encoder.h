#pragma once

#include "core/io/output/converted_points.h"

namespace stipple {

/// A field's value for one record of a batch.
using FieldValue = std::function<double(const ConvertedPoints::Batch&, std::size_t)>;

template <typename OfRecord>
FieldValue fromRecord(OfRecord ofRecord) {
    return [ofRecord](const ConvertedPoints::Batch& batch, std::size_t row) -> double {
        return ofRecord(batch.records[row]);
    };
}

FieldValue coordinateValue(int axis, double origin = 0);
/// Channels 0, 1 and 2 are red, green and blue.
FieldValue channelValue(int number, double factor = 1);
FieldValue carriedValue(std::size_t field, double shift = 0);
FieldValue intensityValue();
FieldValue classValue();
FieldValue instanceValue();

inline constexpr const char* axisFieldNames[] = {"x", "y", "z"};
inline constexpr const char* channelFieldNames[] = {"red", "green", "blue"};

/// The record of a new file, and where each field's value comes from. A field with no value is zero.
struct RecordEncoder {
    Layout layout;
    std::vector<FieldValue> values;

    void add(const std::string& name, Scalar type, FieldValue value);
    /// Does nothing unless the layout has the field.
    void set(std::string_view name, FieldValue value);
    std::string encode(const ConvertedPoints::Batch& batch) const;
};

}  // namespace stipple
