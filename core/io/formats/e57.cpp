// All the scans of an E57 file as one cloud, each placed by its pose. A record has every field that some scan
// has.

#include <algorithm>
#include <cmath>

#include "core/io/formats/e57_records.h"
#include "core/io/formats/formats.h"
#include "core/io/table/binary_block.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

using Values = std::vector<double>;

/// A field of Stipple's, and the one that says where it is invalid.
struct KnownField {
    std::string_view e57, name;
    Scalar type;
    std::string_view invalid;
};

constexpr KnownField knownFields[] = {{"intensity", "intensity", Scalar::Float32, "isIntensityInvalid"},
                                      {"colorRed", "red", Scalar::UInt8, "isColorInvalid"},
                                      {"colorGreen", "green", Scalar::UInt8, "isColorInvalid"},
                                      {"colorBlue", "blue", Scalar::UInt8, "isColorInvalid"},
                                      {"normalX", "nx", Scalar::Float32},
                                      {"normalY", "ny", Scalar::Float32},
                                      {"normalZ", "nz", Scalar::Float32},
                                      {"rowIndex", "row", Scalar::Float32},
                                      {"columnIndex", "column", Scalar::Float32},
                                      {"returnIndex", "return_index", Scalar::Float32},
                                      {"returnCount", "return_count", Scalar::Float32},
                                      {"timeStamp", "time", Scalar::Float64, "isTimeStampInvalid"}};

/// Nothing for those that go into the position, or that only qualify another.
std::optional<KnownField> keptAs(const E57Field& field) {
    const std::string& name = field.name;
    if (name.starts_with("cartesian") || name.starts_with("spherical") || name.ends_with("Invalid") ||
        field.kind == E57Field::Kind::Text)
        return std::nullopt;
    const auto* known = std::ranges::find(knownFields, name, &KnownField::e57);
    return known != std::end(knownFields) ? *known : KnownField{name, name, Scalar::Float64};
}

/// Some records of one scan.
struct Columns {
    const E57Scan& scan;
    const std::vector<Values>& values;

    /// Null where the scan lacks it.
    const Values* operator[](std::string_view name) const {
        const std::size_t number =
            std::ranges::find(scan.fields, name, &E57Field::name) - scan.fields.begin();
        return number < values.size() && !values[number].empty() ? &values[number] : nullptr;
    }
};

/// An invalid record keeps its place, and has no position.
std::vector<Vec3> positionsOf(const Path& file, const Columns& columns) {
    const bool cartesian = columns["cartesianX"] != nullptr;
    const Values* first = columns[cartesian ? "cartesianX" : "sphericalRange"];
    const Values* second = columns[cartesian ? "cartesianY" : "sphericalAzimuth"];
    const Values* third = columns[cartesian ? "cartesianZ" : "sphericalElevation"];
    const Values* invalid = columns[cartesian ? "cartesianInvalidState" : "sphericalInvalidState"];
    if (!first || !second || !third)
        failIn(file, "no x, y, z fields: a scan has no coordinates of either kind");
    std::vector<Vec3> positions(first->size(), {std::nan(""), std::nan(""), std::nan("")});
    for (std::size_t row = 0; row < positions.size(); ++row) {
        if (invalid && (*invalid)[row] != 0) continue;
        const double a = (*first)[row], b = (*second)[row], c = (*third)[row];
        positions[row] =
            columns.scan.pose *
            (cartesian ? Vec3{a, b, c}
                       : Vec3{std::cos(c) * std::cos(b), std::cos(c) * std::sin(b), std::sin(c)} * a);
    }
    return positions;
}

double colourLevel(double value, const E57Field& field) {
    const double range = field.highest - field.lowest;
    const double level = range > 0 ? 255 * (value - field.lowest) / range : value;
    return level > 0 ? std::min(level, 255.0) : 0;
}

class E57Cloud final : public Cloud {
public:
    E57Cloud(const Path& path, const SourceOptions& options) : Cloud(path) {
        E57Contents contents = describeE57(E57Pages(path));
        scans_ = std::move(contents.scans);
        Layout layout{.passedOver = std::move(contents.passedOver)};
        for (const char* axis : {"x", "y", "z"}) layout.add(axis, Scalar::Float64);
        if (scans_.size() > 1) layout.add(stationName, Scalar::UInt16);
        std::uint64_t records = 0;
        for (const E57Scan& scan : scans_) {
            records += scan.records;
            for (const E57Field& field : scan.fields) addField(field, layout);
        }
        describe(std::move(layout), records, options);
    }

    void visit(std::uint32_t count, const BlockVisitor& visitor) const override {
        const E57Pages file(path());
        std::string records;
        for (std::size_t station = 0; station < scans_.size() && count > 0; ++station) {
            const E57Scan& scan = scans_[station];
            std::uint64_t left = std::min<std::uint64_t>(scan.records, count);
            if (left == 0) continue;
            count -= left;
            for (E57Records reader(file, scan); left > 0;) {
                const std::size_t rows = std::min<std::uint64_t>(left, blockRecords);
                left -= rows;
                encode({scan, reader.read(rows)}, station, records);
                visitBinaryRecords(records, layout(), visitor);
            }
        }
    }

    void rewrite(std::span<const Field>, const BlockWriter&, OutputFile&) const override {
        failIn(path(), "E57 is read only");
    }

private:
    static constexpr const char* stationName = "station";

    void addField(const E57Field& field, Layout& layout) const {
        constexpr std::size_t mostFields = 256;
        const std::string text = "the text field " + excerpt(field.name);
        if (field.kind == E57Field::Kind::Text && std::ranges::count(layout.passedOver, text) == 0)
            layout.passedOver.push_back(text);
        if (const auto kept = keptAs(field);
            kept && std::ranges::count(layout.fields, kept->name, &Field::name) == 0)
            layout.add(std::string(kept->name), kept->type);
        if (layout.fields.size() + layout.passedOver.size() > mostFields)
            failIn(path(), "its scans have more than {} fields among them", mostFields);
    }

    /// What a scan lacks, or marks as invalid, is NaN or black.
    void encode(const Columns& columns, std::size_t station, std::string& records) const {
        const std::vector<Vec3> positions = positionsOf(path(), columns);
        const std::size_t width = layout().width;
        records.assign(positions.size() * width, '\0');
        for (std::size_t row = 0; row < positions.size(); ++row) store(&records[row * width], positions[row]);
        for (const Field& field : std::span(layout().fields).subspan(3)) {
            const auto own = std::ranges::find_if(columns.scan.fields, [&](const E57Field& each) {
                const auto kept = keptAs(each);
                return kept && kept->name == field.name;
            });
            const Values* values = own == columns.scan.fields.end() ? nullptr : columns[own->name];
            const Values* invalid = values ? columns[keptAs(*own).value_or(KnownField{}).invalid] : nullptr;
            for (std::size_t row = 0; row < positions.size(); ++row) {
                const bool valid = values && !(invalid && (*invalid)[row] != 0);
                double value = valid ? (*values)[row] : std::nan("");
                if (field.type == Scalar::UInt8) value = valid ? colourLevel(value, *own) : 0;
                if (field.type == Scalar::UInt16) value = static_cast<double>(station);
                storeField(&records[row * width], field, value);
            }
        }
    }

    std::vector<E57Scan> scans_;
};

}  // namespace

std::unique_ptr<Cloud> openE57(const Path& file, const SourceOptions& options, const Progress& progress) {
    // The first edition's records are those that pdal made of the file.
    if (options.edition == Edition::First) return openScannerFile(file, options, progress);
    return std::make_unique<E57Cloud>(file, options);
}

}  // namespace stipple
