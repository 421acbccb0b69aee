#include "core/io/output/cloud_writers.h"

#include <fmt/format.h>

#include "core/io/arrays/npy.h"
#include "core/io/formats/headers.h"
#include "core/io/output/record_encoder.h"

namespace stipple {
namespace {

using Batch = ConvertedPoints::Batch;
enum class Dialect { Pcd, Ply, Text };

/// Open3D drops a PLY property of any other type than these four.
Scalar widelyReadPlyType(Scalar type) {
    if (type == Scalar::UInt8 || isFloat(type)) return type;
    return type == Scalar::UInt32 ? Scalar::Float64 : Scalar::Int32;
}

RecordEncoder usualColumns(const ConvertedPoints& points, Dialect dialect, Scalar coordinateType,
                           const Vec3& origin) {
    RecordEncoder columns;
    for (int axis = 0; axis < 3; ++axis)
        columns.add(axisFieldNames[axis], coordinateType, coordinateValue(axis, origin[axis]));
    if (points.hasIntensity()) columns.add("intensity", Scalar::Float32, intensityValue());
    if (points.hasColour() && dialect == Dialect::Pcd) {
        columns.add("rgb", Scalar::UInt32, fromRecord([](const Record& record) { return record.colour; }));
    } else if (points.hasColour()) {
        for (int i = 0; i < 3; ++i) columns.add(channelFieldNames[i], Scalar::UInt8, channelValue(i));
    }
    const Scalar labelType = dialect == Dialect::Ply ? Scalar::Int32 : Scalar::UInt32;
    columns.add("label", labelType, classValue());
    if (points.withInstances()) columns.add("instance", labelType, instanceValue());
    for (std::size_t i = 0; i < points.carriedFields().size(); ++i) {
        const Field& field = points.carriedFields()[i];
        columns.add(field.name, dialect == Dialect::Ply ? widelyReadPlyType(field.type) : field.type,
                    carriedValue(i));
    }
    return columns;
}

void writeBinary(const ConvertedPoints& points, Dialect dialect, const Vec3& origin, OutputFile& out) {
    const bool floats = points.summary().fitsFloat() || origin != Vec3{};
    const RecordEncoder columns =
        usualColumns(points, dialect, floats ? Scalar::Float32 : Scalar::Float64, origin);
    const std::string remark =
        origin == Vec3{} ? "" : fmt::format("origin {} {} {}", origin.x, origin.y, origin.z);
    out.append(
        (dialect == Dialect::Pcd ? pcdHeader : plyHeader)(columns.layout, points.summary().count, remark));
    points.forEachBatch([&](const Batch& batch) { out.append(columns.encode(batch)); });
}

}  // namespace

void writePcd(const ConvertedPoints& points, const Vec3& origin, OutputFile& out) {
    writeBinary(points, Dialect::Pcd, origin, out);
}

void writePly(const ConvertedPoints& points, const Vec3& origin, OutputFile& out) {
    writeBinary(points, Dialect::Ply, origin, out);
}

void writeNpy(const ConvertedPoints& points, OutputFile& out) {
    const RecordEncoder columns = usualColumns(
        points, Dialect::Text, points.summary().fitsFloat() ? Scalar::Float32 : Scalar::Float64, {});
    out.append(
        NpyArray{.rowAxes = {points.summary().count}, .layout = columns.layout, .structured = true}.header());
    points.forEachBatch([&](const Batch& batch) { out.append(columns.encode(batch)); });
}

void writeText(const ConvertedPoints& points, char separator, OutputFile& out) {
    const RecordEncoder columns = usualColumns(points, Dialect::Text, Scalar::Float64, {});
    std::string text = separator == ' ' ? "# " : "";
    for (const Field& field : columns.layout.fields) text += field.name + separator;
    text.back() = '\n';
    out.append(text);
    points.forEachBatch([&](const Batch& batch) {
        text.clear();
        for (std::size_t row = 0; row < batch.records.size(); ++row) {
            for (std::size_t column = 0; column < columns.values.size(); ++column) {
                const double value = columns.values[column](batch, row);
                // The fewest digits that give the same number of its type back.
                if (columns.layout.fields[column].type == Scalar::Float32) {
                    fmt::format_to(std::back_inserter(text), "{}{}", static_cast<float>(value), separator);
                } else {
                    fmt::format_to(std::back_inserter(text), "{}{}", value, separator);
                }
            }
            text.back() = '\n';
        }
        out.append(text);
    });
}

void writeBin(const ConvertedPoints& points, const Vec3& origin, OutputFile& scan, OutputFile& labels) {
    RecordEncoder records, words;
    for (int axis = 0; axis < 3; ++axis)
        records.add(axisFieldNames[axis], Scalar::Float32, coordinateValue(axis, origin[axis]));
    records.add("remission", Scalar::Float32, intensityValue());
    words.add("label", Scalar::UInt32, fromRecord([](const Record& record) { return record.label; }));
    points.forEachBatch([&](const Batch& batch) {
        scan.append(records.encode(batch));
        labels.append(words.encode(batch));
    });
}

}  // namespace stipple
