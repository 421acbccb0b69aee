#include "core/io/formats/las/las_fields.h"

#include <algorithm>
#include <bit>

namespace stipple {
namespace {

constexpr std::size_t waveformBytes = 29;

/// An extra bytes descriptor, and offsets in it.
constexpr std::size_t descriptorSize = 192, typeAt = 2, optionsAt = 3, nameAt = 4, nameSize = 32,
                      noDataAt = 40, scaleAt = 112, offsetAt = 136;
constexpr std::uint8_t hasNoData = 1, hasScale = 8, hasOffset = 16;

/// Data types 1 to 10. Types 11 to 30 are pairs and triples of them, and 0 is bytes of no type.
constexpr Scalar extraTypes[] = {Scalar::UInt8,   Scalar::Int8,   Scalar::UInt16, Scalar::Int16,
                                 Scalar::UInt32,  Scalar::Int32,  Scalar::UInt64, Scalar::Int64,
                                 Scalar::Float32, Scalar::Float64};

/// Appends one byte that holds several fields.
void addBits(Layout& layout, std::initializer_list<std::pair<const char*, std::uint8_t>> parts) {
    for (const auto& [name, mask] : parts) {
        layout.fields.push_back({.name = name,
                                 .type = Scalar::UInt8,
                                 .position = layout.width,
                                 .scale = 1.0 / (1 << std::countr_zero(mask)),
                                 .mask = mask});
    }
    ++layout.width;
}

std::string descriptor(std::size_t type, std::size_t options, const std::string& name) {
    std::string bytes(descriptorSize, '\0');
    bytes[typeAt] = static_cast<char>(type);
    bytes[optionsAt] = static_cast<char>(options);
    name.copy(&bytes[nameAt], nameSize - 1);
    return bytes;
}

}  // namespace

Layout standardLayout(int format) {
    Layout layout;
    for (const char* axis : {"x", "y", "z"}) layout.add(axis, Scalar::Int32);
    layout.add("intensity", Scalar::UInt16);
    if (format < firstExtendedFormat) {
        addBits(layout, {{"return_number", 0x07},
                         {"number_of_returns", 0x38},
                         {"scan_direction_flag", 0x40},
                         {"edge_of_flight_line", 0x80}});
        addBits(layout,
                {{"classification", 0x1F}, {"synthetic", 0x20}, {"key_point", 0x40}, {"withheld", 0x80}});
        layout.add("scan_angle_rank", Scalar::Int8);
        layout.add("user_data", Scalar::UInt8);
    } else {
        addBits(layout, {{"return_number", 0x0F}, {"number_of_returns", 0xF0}});
        addBits(layout, {{"synthetic", 0x01},
                         {"key_point", 0x02},
                         {"withheld", 0x04},
                         {"overlap", 0x08},
                         {"scan_channel", 0x30},
                         {"scan_direction_flag", 0x40},
                         {"edge_of_flight_line", 0x80}});
        layout.add("classification", Scalar::UInt8);
        layout.add("user_data", Scalar::UInt8);
        layout.add("scan_angle", Scalar::Int16).scale = 0.006;
    }
    layout.add("point_source_id", Scalar::UInt16);
    if (format != 0 && format != 2) layout.add("gps_time", Scalar::Float64);
    if (format == 2 || format == 3 || format == 5 || format == 7 || format == 8 || format == 10) {
        for (const char* channel : {"red", "green", "blue"}) layout.add(channel, Scalar::UInt16);
    }
    if (format == 8 || format == 10) layout.add("infrared", Scalar::UInt16);
    if (hasWaveform(format)) layout.width += waveformBytes;
    return layout;
}

bool hasWaveform(int format) {
    return format == 4 || format == 5 || format >= 9;
}

bool addExtraFields(std::string_view descriptors, std::size_t recordLength, Layout& layout) {
    for (; descriptors.size() >= descriptorSize; descriptors.remove_prefix(descriptorSize)) {
        const std::size_t type = load<std::uint8_t>(&descriptors[typeAt]),
                          options = load<std::uint8_t>(&descriptors[optionsAt]);
        const Scalar scalar = type == 0 ? Scalar::UInt8 : extraTypes[(type - 1) % 10];
        const std::size_t count = type == 0 ? options : (type + 9) / 10;
        if (type > 30 || layout.width + count * sizeOf(scalar) > recordLength) return false;
        const std::string_view name = descriptors.substr(nameAt, nameSize);
        Field& field = layout.add(std::string(name.substr(0, name.find('\0'))), scalar, count);
        if (type != 0 && (options & hasScale) != 0) field.scale = load<double>(&descriptors[scaleAt]);
        if (type != 0 && (options & hasOffset) != 0) field.offset = load<double>(&descriptors[offsetAt]);
        if (type != 0 && (options & hasNoData) != 0) {
            // It is stored in the widest type of its kind.
            const char* bytes = &descriptors[noDataAt];
            const double stored =
                isFloat(scalar) ? load<double>(bytes) : static_cast<double>(load<std::int64_t>(bytes));
            field.noData = stored * field.scale + field.offset;
        }
    }
    return descriptors.empty();
}

std::string describeExtraFields(std::size_t undescribed, std::span<const Field> fields) {
    std::string bytes;
    for (std::size_t done = 0; done < undescribed; done += 255) {
        bytes += descriptor(0, std::min<std::size_t>(undescribed - done, 255),
                            "undescribed" + std::to_string(done));
    }
    for (const Field& field : fields) {
        bytes += descriptor(std::ranges::find(extraTypes, field.type) - extraTypes + 1, 0, field.name);
    }
    return bytes;
}

}  // namespace stipple
