#include "core/io/output/cloud_writers.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/formats/headers.h"
#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/las_header.h"
#include "core/io/table/binary_block.h"

namespace stipple {
namespace {

using Batch = ConvertedPoints::Batch;
/// A field's value for one record of a batch.
using Value = std::function<double(const Batch&, std::size_t)>;

template <typename OfRecord>
Value fromRecord(OfRecord ofRecord) {
    return [ofRecord](const Batch& batch, std::size_t row) -> double { return ofRecord(batch.records[row]); };
}

Value coordinate(int axis) {
    return fromRecord([axis](const Record& record) { return record.position[axis]; });
}

/// Channels 0, 1 and 2 are red, green and blue.
Value channel(int number, double factor) {
    return fromRecord(
        [=](const Record& record) { return (record.colour >> 8 * (2 - number) & 0xFF) * factor; });
}

Value carried(std::size_t field) {
    return [field](const Batch& batch, std::size_t row) { return batch.carried[field][row]; };
}

double intensityOf(const Record& record) {
    return record.intensity;
}
double classIdOf(const Record& record) {
    return classOf(record.label);
}
double instanceIdOf(const Record& record) {
    return instanceOf(record.label);
}

constexpr const char* axisNames[] = {"x", "y", "z"};
constexpr const char* channelNames[] = {"red", "green", "blue"};

/// The record of a new file, and where each field's value comes from. A field with no value is zero.
struct Columns {
    Layout layout;
    std::vector<Value> values;

    void add(const std::string& name, Scalar type, Value value) {
        layout.add(name, type);
        values.push_back(std::move(value));
    }

    /// Returns whether the layout has the field.
    bool set(std::string_view name, Value value) {
        const Field* field = layout.find({name});
        if (field) values[field - layout.fields.data()] = std::move(value);
        return field != nullptr;
    }

    std::string encode(const Batch& batch) const {
        std::string bytes(batch.records.size() * layout.width, '\0');
        for (std::size_t column = 0; column < values.size(); ++column) {
            for (std::size_t row = 0; values[column] && row < batch.records.size(); ++row) {
                storeField(&bytes[row * layout.width], layout.fields[column], values[column](batch, row));
            }
        }
        return bytes;
    }
};

Columns usualColumns(const ConvertedPoints& points, Scalar coordinateType, bool packedColour) {
    Columns columns;
    for (int axis = 0; axis < 3; ++axis) columns.add(axisNames[axis], coordinateType, coordinate(axis));
    if (points.firstCloud().intensityField())
        columns.add("intensity", Scalar::Float32, fromRecord(intensityOf));
    if (points.hasColour() && packedColour) {
        columns.add("rgb", Scalar::UInt32, fromRecord([](const Record& record) { return record.colour; }));
    } else if (points.hasColour()) {
        for (int i = 0; i < 3; ++i) columns.add(channelNames[i], Scalar::UInt8, channel(i, 1));
    }
    columns.add("label", Scalar::UInt32, fromRecord(classIdOf));
    columns.add("instance", Scalar::UInt32, fromRecord(instanceIdOf));
    for (std::size_t i = 0; i < points.carriedFields().size(); ++i) {
        columns.add(points.carriedFields()[i].name, points.carriedFields()[i].type, carried(i));
    }
    return columns;
}

void writeBinary(const ConvertedPoints& points, bool packedColour, decltype(pcdHeader) header,
                 OutputFile& out) {
    const Columns columns =
        usualColumns(points, points.summary().fitsFloat() ? Scalar::Float32 : Scalar::Float64, packedColour);
    out.append(header(columns.layout, points.summary().count));
    points.forEachBatch([&](const Batch& batch) { out.append(columns.encode(batch)); });
}

/// A LAS source keeps its point format, but for waveforms and colour, and its grid and coordinate system.
LasHeader newLasHeader(const ConvertedPoints& points) {
    const ConvertedPoints::Summary& summary = points.summary();
    const Box bounds = summary.bounds.empty() ? Box{{}, {}} : summary.bounds;
    const double side = std::max(bounds.longestSide(), 1e-3);
    // A tenth of a millimetre, finer for a small thing, and coarser only if 32 bits would not reach.
    const double step = std::pow(
        10, std::max(std::ceil(std::log10(side / 4e9)), std::min(-4.0, std::floor(std::log10(side / 1e6)))));
    Vec3 scale{step, step, step}, offset = bounds.centre();
    for (int axis = 0; axis < 3; ++axis)
        offset[axis] = std::round(offset[axis] / (step * 1e4)) * (step * 1e4);

    const Cloud& cloud = points.firstCloud();
    if (!formatOf(cloud.path()).starts_with("la"))
        return {points.hasColour() ? 7 : 6, summary.count, scale, offset};
    const LasHeader source(File(cloud.plainFile(), File::Mode::Read));
    constexpr int plain[] = {0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8}, coloured[] = {2, 3, 2, 3, 3, 3, 7, 7, 8, 7, 8};
    bool sameGrid = !points.placed();
    for (int axis = 0; axis < 3; ++axis) {
        const double reach =
            std::max(bounds.max[axis] - source.offset()[axis], source.offset()[axis] - bounds.min[axis]);
        sameGrid =
            sameGrid && reach / std::abs(source.scale()[axis]) < std::numeric_limits<std::int32_t>::max();
    }
    LasHeader header((points.hasColour() ? coloured : plain)[source.format()], summary.count,
                     sameGrid ? source.scale() : scale, sameGrid ? source.offset() : offset);
    header.adoptReference(source);
    return header;
}

void setLasIntensity(const ConvertedPoints::Summary& summary, ExportJob& job, Columns& columns) {
    constexpr double largest = 65535;
    const double low = summary.lowestIntensity, high = std::max(summary.highestIntensity, 1.0f);
    const bool fits = summary.wholeIntensities && low == 0 && high <= largest;
    const double factor = fits ? 1 : largest / (high - low);
    columns.set("intensity", fromRecord([=](const Record& record) {
                    return std::isfinite(record.intensity) ? (record.intensity - low) * factor : 0;
                }));
    if (fits) return;
    columns.add("source_intensity", Scalar::Float32, fromRecord(intensityOf));
    job.note(
        "Intensity is stretched to the 16 bits of LAS; its own values are in the extra field "
        "\"source_intensity\".");
}

void setLasLabels(const ConvertedPoints::Summary& summary, ExportJob& job, Columns& columns) {
    const double capacity = columns.layout.find({"classification"})->capacity();
    columns.set("classification", fromRecord([=](const Record& record) {
                    return classIdOf(record) <= capacity ? classIdOf(record) : 0;
                }));
    if (summary.largestClass > capacity) {
        columns.add(std::string(fullClassName), Scalar::UInt16, fromRecord(classIdOf));
        job.note(fmt::format("Classes above {} do not fit LAS, and are in the extra field \"{}\".", capacity,
                             fullClassName));
    }
    if (summary.hasInstances) columns.add("instance", Scalar::UInt16, fromRecord(instanceIdOf));
}

}  // namespace

void writePcd(const ConvertedPoints& points, OutputFile& out) {
    writeBinary(points, true, pcdHeader, out);
}

void writePly(const ConvertedPoints& points, OutputFile& out) {
    writeBinary(points, false, plyHeader, out);
}

void writeText(const ConvertedPoints& points, char separator, OutputFile& out) {
    const Columns columns = usualColumns(points, Scalar::Float64, false);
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

void writeLas(const ConvertedPoints& points, ExportJob& job, OutputFile& out) {
    LasHeader header = newLasHeader(points);
    Columns columns{header.layout()};
    const std::size_t standardFields = columns.layout.fields.size();
    columns.values.resize(standardFields);
    for (const char* name : {"return_number", "number_of_returns"})
        columns.set(name, fromRecord([](const Record&) { return 1; }));
    for (std::size_t i = 0; i < points.carriedFields().size(); ++i) {
        const Field& field = points.carriedFields()[i];
        if (!columns.set(field.name, carried(i))) columns.add(field.name, field.type, carried(i));
    }
    for (int i = 0; i < 3; ++i) {
        columns.set(axisNames[i], coordinate(i));
        columns.set(channelNames[i], channel(i, 257));
    }
    setLasIntensity(points.summary(), job, columns);
    setLasLabels(points.summary(), job, columns);
    header.addFields(points.firstCloud().path(), std::span(columns.layout.fields).subspan(standardFields));

    out.append(header.bytes());
    const Value& returnNumber =
        columns.values[columns.layout.find({"return_number"}) - columns.layout.fields.data()];
    std::array<std::uint64_t, 15> pointsByReturn{};
    points.forEachBatch([&](const Batch& batch) {
        out.append(columns.encode(batch));
        for (std::size_t row = 0; row < batch.records.size(); ++row) {
            const double number = returnNumber(batch, row);
            if (number >= 1 && number <= pointsByReturn.size())
                ++pointsByReturn[static_cast<std::size_t>(number) - 1];
        }
    });
    header.setSummary(points.summary().bounds, pointsByReturn);
    const std::string finished = header.bytes();
    out.file().write(0, std::as_bytes(std::span(finished)));
}

void writeBin(const ConvertedPoints& points, const Vec3& origin, OutputFile& scan, OutputFile& labels) {
    Columns records, words;
    for (int axis = 0; axis < 3; ++axis) {
        records.add(axisNames[axis], Scalar::Float32, coordinate(axis));
        records.layout.fields.back().offset = origin[axis];
    }
    records.add("remission", Scalar::Float32, fromRecord(intensityOf));
    words.add("label", Scalar::UInt32, fromRecord([](const Record& record) { return record.label; }));
    points.forEachBatch([&](const Batch& batch) {
        scan.append(records.encode(batch));
        labels.append(words.encode(batch));
    });
}

}  // namespace stipple
