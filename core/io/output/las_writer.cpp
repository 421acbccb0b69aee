#include <algorithm>

#include "core/io/formats/formats.h"
#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/las_header.h"
#include "core/io/output/cloud_writers.h"
#include "core/io/output/record_encoder.h"

namespace stipple {
namespace {

using Batch = ConvertedPoints::Batch;

std::optional<LasHeader> sourceHeader(const ConvertedPoints& points) {
    const Cloud& cloud = points.firstCloud();
    if (!formatOf(cloud.path()).starts_with("la")) return std::nullopt;
    return LasHeader(File(cloud.path(), File::Mode::Read));
}

/// A LAS source keeps its point format, but for waveforms and colour, and its grid and coordinate system.
LasHeader newLasHeader(const ConvertedPoints& points, const std::optional<LasHeader>& original) {
    const ConvertedPoints::Summary& summary = points.summary();
    const Box bounds = summary.bounds.empty() ? Box{{}, {}} : summary.bounds;
    const double side = std::max(bounds.longestSide(), 1e-3);
    // A tenth of a millimetre, finer for a small thing, and coarser only if 32 bits would not reach.
    const double step = std::pow(
        10, std::max(std::ceil(std::log10(side / 4e9)), std::min(-4.0, std::floor(std::log10(side / 1e6)))));
    Vec3 scale{step, step, step}, offset = bounds.centre();
    for (int axis = 0; axis < 3; ++axis)
        offset[axis] = std::round(offset[axis] / (step * 1e4)) * (step * 1e4);

    if (!original) return {points.hasColour() ? 7 : 6, summary.count, scale, offset};
    const LasHeader& source = *original;
    constexpr int plain[] = {0, 1, 2, 3, 1, 3, 6, 7, 8, 6, 8}, coloured[] = {2, 3, 2, 3, 3, 3, 7, 7, 8, 7, 8};
    bool sameGrid = !points.placed() && points.oneGrid();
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

void setLasIntensity(const ConvertedPoints::Summary& summary, ExportJob& job, RecordEncoder& columns) {
    constexpr double largest = 65535;
    const double low = summary.lowestIntensity, high = std::max(summary.highestIntensity, 1.0f);
    const bool asItIs = summary.wholeIntensities && low == 0 && high <= largest;
    const double factor = asItIs ? 1 : largest / (high - low);
    columns.set("intensity", fromRecord([=](const Record& record) {
                    return std::isfinite(record.intensity) ? (record.intensity - low) * factor : 0;
                }));
    if (asItIs) return;
    columns.add("source_intensity", Scalar::Float32, intensityValue());
    job.note(
        "Intensity is stretched to the 16 bits of LAS; its own values are in the extra field "
        "\"source_intensity\".");
}

void setLasLabels(const ConvertedPoints::Summary& summary, ExportJob& job, RecordEncoder& columns) {
    const double capacity = columns.layout.find({"classification"})->capacity();
    columns.set("classification", fromRecord([=](const Record& record) {
                    return classOf(record.label) <= capacity ? classOf(record.label) : 0;
                }));
    if (summary.largestClass > capacity) {
        columns.add(std::string(fullClassName), Scalar::UInt16, classValue());
        job.note(fmt::format("Classes above {} do not fit LAS, and are in the extra field \"{}\".", capacity,
                             fullClassName));
    }
    if (summary.hasInstances) columns.add("instance", Scalar::UInt16, instanceValue());
}

bool fits(const ConvertedPoints::Span& values, const Field& field) {
    if (isFloat(field.type)) return true;
    const bool hasSign = field.type == Scalar::Int8 || field.type == Scalar::Int16;
    const double highest = field.capacity() * field.scale;
    return values.lowest >= (hasSign ? -highest - field.scale : 0) && values.highest <= highest &&
           (values.whole || (field.mask == 0 && field.scale != 1));
}

/// A field goes into the standard one of its name if all its values fit there, and otherwise into extra
/// bytes.
void setCarriedFields(const ConvertedPoints& points, double timeShift, ExportJob& job,
                      RecordEncoder& columns) {
    for (std::size_t i = 0; i < points.carriedFields().size(); ++i) {
        const Field& field = points.carriedFields()[i];
        const Field* standard = columns.layout.find({field.name});
        if (!standard) {
            columns.add(field.name, field.type, carriedValue(i));
        } else if (standard->name != "classification" && fits(points.summary().carried[i], *standard)) {
            columns.set(field.name, carriedValue(i, standard->name == "gps_time" ? timeShift : 0));
        } else {
            job.note(fmt::format(
                "LAS's own \"{0}\" cannot hold that field, so it is in the extra field \"source_{0}\".",
                field.name));
            columns.add("source_" + field.name, field.type, carriedValue(i));
        }
    }
}

/// The bounds of the points as they are stored.
Box onGrid(Box bounds, const LasHeader& header) {
    for (int axis = 0; axis < 3; ++axis) {
        const double scale = header.scale()[axis], offset = header.offset()[axis];
        for (Vec3* corner : {&bounds.min, &bounds.max})
            (*corner)[axis] = std::rint(((*corner)[axis] - offset) / scale) * scale + offset;
    }
    return bounds;
}

}  // namespace

void writeLas(const ConvertedPoints& points, ExportJob& job, OutputFile& out) {
    const std::optional<LasHeader> source = sourceHeader(points);
    LasHeader header = newLasHeader(points, source);
    RecordEncoder columns{header.layout()};
    const std::size_t standardFields = columns.layout.fields.size();
    columns.values.resize(standardFields);
    for (const char* name : {"return_number", "number_of_returns"})
        columns.set(name, fromRecord([](const Record&) { return 1; }));
    const double timeShift = source ? source->shiftToAdjustedTime() : 0;
    if (timeShift != 0)
        job.note("LAS 1.4 has no time offset, so the GPS times are given as adjusted standard time.");
    setCarriedFields(points, timeShift, job, columns);
    for (int i = 0; i < 3; ++i) {
        columns.set(axisFieldNames[i], coordinateValue(i));
        columns.set(channelFieldNames[i], channelValue(i, 257));
    }
    setLasIntensity(points.summary(), job, columns);
    setLasLabels(points.summary(), job, columns);
    header.addFields(points.firstCloud().path(), std::span(columns.layout.fields).subspan(standardFields));

    out.append(header.bytes());
    const FieldValue& returnNumber =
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
    header.setSummary(onGrid(points.summary().bounds, header), pointsByReturn);
    out.overwrite(0, header.bytes());
}

}  // namespace stipple
