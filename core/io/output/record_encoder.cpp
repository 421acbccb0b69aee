#include "core/io/output/record_encoder.h"

#include "core/io/table/binary_block.h"

namespace stipple {

FieldValue coordinateValue(int axis, double origin) {
    return fromRecord([=](const Record& record) { return record.position[axis] - origin; });
}

FieldValue channelValue(int number, double factor) {
    return fromRecord(
        [=](const Record& record) { return (record.colour >> 8 * (2 - number) & 0xFF) * factor; });
}

FieldValue carriedValue(std::size_t field, double shift) {
    return [=](const ConvertedPoints::Batch& batch, std::size_t row) {
        const double value = batch.carried[field][row];
        return shift == 0 ? value : value + shift;
    };
}

FieldValue intensityValue() {
    return fromRecord([](const Record& record) { return record.intensity; });
}

FieldValue classValue() {
    return fromRecord([](const Record& record) { return classOf(record.label); });
}

FieldValue instanceValue() {
    return fromRecord([](const Record& record) { return instanceOf(record.label); });
}

void RecordEncoder::add(const std::string& name, Scalar type, FieldValue value) {
    layout.add(name, type);
    values.push_back(std::move(value));
}

void RecordEncoder::set(std::string_view name, FieldValue value) {
    if (const Field* field = layout.find({name})) values[field - layout.fields.data()] = std::move(value);
}

std::string RecordEncoder::encode(const ConvertedPoints::Batch& batch) const {
    std::string bytes(batch.records.size() * layout.width, '\0');
    for (std::size_t column = 0; column < values.size(); ++column) {
        for (std::size_t row = 0; values[column] && row < batch.records.size(); ++row) {
            storeField(&bytes[row * layout.width], layout.fields[column], values[column](batch, row));
        }
    }
    return bytes;
}

}  // namespace stipple
