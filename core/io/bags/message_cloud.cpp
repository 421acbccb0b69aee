#include "core/io/bags/message_cloud.h"

#include "core/io/table/binary_block.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

constexpr std::uint32_t mostFields = 1024;
constexpr std::uint32_t widestRecord = 4096;

/// By sensor_msgs/PointField's numbers, which start at 1. The last is a boolean.
constexpr Scalar fieldTypes[] = {Scalar::Int8,  Scalar::UInt8,  Scalar::Int16,   Scalar::UInt16,
                                 Scalar::Int32, Scalar::UInt32, Scalar::Float32, Scalar::Float64,
                                 Scalar::Int64, Scalar::UInt64, Scalar::UInt8};

Layout::Encoding encodingFor(bool bigEndian) {
    return bigEndian ? Layout::Encoding::BigEndian : Layout::Encoding::LittleEndian;
}

void addPosition(Layout& layout) {
    for (const char* axis : {"x", "y", "z"}) layout.add(axis, Scalar::Float32);
}

Field readField(MessageReader& reader) {
    Field field{.name = reader.text()};
    field.position = reader.read<std::uint32_t>();
    const auto type = reader.read<std::uint8_t>();
    if (type < 1 || type > std::size(fieldTypes))
        fail("the field \"{}\" has the unknown type {}", excerpt(field.name), type);
    field.type = fieldTypes[type - 1];
    // Old drivers leave the count at 0.
    field.count = std::max(reader.read<std::uint32_t>(), 1U);
    return field;
}

}  // namespace

MessageCloud::MessageCloud(StoredMessage message, CloudMessage kind, double logTime,
                           const SourceOptions& options)
    : Cloud(message.file->path()),
      message_(std::move(message)),
      header_{std::llround(std::clamp(logTime, 0.0, 9e9) * 1e6) * 1000} {
    Layout layout;
    try {
        MessageReader reader(message_);
        const std::uint64_t start = reader.rest().position();
        const MessageHeader stated = reader.header();
        // A simulation's clock does start at 0.
        stamped_ = stated.nanoseconds != 0 || logTime < 1;
        header_ = {stamped_ ? stated.nanoseconds : header_.nanoseconds, stated.frame};
        layout = kind == CloudMessage::Livox ? readLivox(reader) : readPointCloud2(reader);
        dataOffset_ -= start;
    } catch (const Error& error) {
        failFor(error);
    }
    describe(std::move(layout), rows_ * rowRecords_, options);
}

void MessageCloud::failFor(const Error& error) const {
    failIn(path(), "the cloud at {:.3f} s cannot be read: {}", header_.time(), error.what());
}

Layout MessageCloud::readPointCloud2(MessageReader& reader) {
    Layout layout;
    rows_ = reader.read<std::uint32_t>();
    rowRecords_ = reader.read<std::uint32_t>();
    const auto fields = reader.read<std::uint32_t>();
    if (fields > mostFields) fail("it claims {} fields, and the limit is {}", fields, mostFields);
    for (std::uint32_t i = 0; i < fields; ++i) layout.fields.push_back(readField(reader));
    layout.encoding = encodingFor(reader.read<std::uint8_t>() != 0);
    layout.width = reader.read<std::uint32_t>();
    rowBytes_ = reader.read<std::uint32_t>();
    const ByteReader data = reader.blob();
    dataOffset_ = data.position();
    dataSize_ = data.left();

    if (rows_ * rowRecords_ == 0) {
        // Filters publish clouds that have not even fields.
        layout = {};
        addPosition(layout);
        return layout;
    }
    if (layout.width == 0 || layout.width > widestRecord)
        fail("its point_step is {}, and must be from 1 to {}", layout.width, widestRecord);
    for (const Field& field : layout.fields) {
        if (field.position + field.count * sizeOf(field.type) > layout.width)
            fail("the field \"{}\" ends beyond the point_step of {}", excerpt(field.name), layout.width);
    }
    // Where the data leaves no room for padding, a wrong row_step cannot mislead.
    const std::uint64_t packedRow = rowRecords_ * layout.width;
    if (rows_ == 1 || (dataSize_ % rows_ == 0 && dataSize_ / rows_ == packedRow)) rowBytes_ = packedRow;
    if (rowBytes_ < packedRow || dataSize_ < packedRow || (dataSize_ - packedRow) / rowBytes_ < rows_ - 1) {
        fail("{} x {} points of {} bytes, with a row_step of {}, do not fit its {} bytes of data",
             rowRecords_, rows_, layout.width, rowBytes_, dataSize_);
    }
    if (rows_ > 1) layout.imageWidth = rowRecords_;
    return layout;
}

Layout MessageCloud::readLivox(MessageReader& reader) {
    // Some drivers stamp the header by the computer's clock, and give the base by the sensor's.
    const double base = (static_cast<double>(reader.read<std::uint64_t>()) - header_.nanoseconds) * 1e-9;
    if (std::abs(base) < 1) timeBase_ = base;
    // The count again, the sensor's number and three spare bytes.
    reader.read<std::uint32_t>();
    reader.read<std::uint32_t>();
    rowRecords_ = reader.read<std::uint32_t>();
    dataOffset_ = reader.rest().position();
    dataSize_ = reader.rest().left();

    Layout layout{.encoding = encodingFor(reader.bigEndian())};
    layout.add("offset_time", Scalar::UInt32);
    addPosition(layout);
    layout.add("reflectivity", Scalar::UInt8);
    // The first drivers had no tag.
    if (reader.aligned() || dataSize_ != rowRecords_ * (layout.width + 1) || dataSize_ == 0)
        layout.add("tag", Scalar::UInt8);
    layout.add("line", Scalar::UInt8);
    // CDR pads every point but the last.
    const std::uint64_t padding = reader.aligned() ? 1 : 0;
    layout.width += padding;
    rowBytes_ = rowRecords_ * layout.width;
    if (dataSize_ + padding < rowBytes_ || dataSize_ > rowBytes_ + 8 * padding)
        fail("{} of Livox's points would take {} bytes, and it has {}", rowRecords_, rowBytes_, dataSize_);
    return layout;
}

ByteReader MessageCloud::openPoints() const try {
    return ByteReader(MessageReader(message_).rest()).skip(dataOffset_).part(dataSize_);
} catch (const Error& error) {
    failFor(error);
}

void MessageCloud::visit(std::uint32_t count, const BlockVisitor& visitor) const {
    if (count == 0) return;
    ByteReader data = openPoints();
    const std::uint64_t width = layout().width, padding = rowBytes_ - rowRecords_ * width;
    std::string gathered;
    const auto nextBlock = [&](std::uint64_t first, std::uint64_t end) -> std::string_view {
        if (padding == 0 && data.left() >= (end - first) * width) return data.bytes((end - first) * width);
        gathered.clear();
        for (std::uint64_t record = first, run = 0; record < end; record += run) {
            if (record > 0 && record % rowRecords_ == 0) data.skip(padding);
            run = std::min(end - record, rowRecords_ - record % rowRecords_);
            gathered += data.bytes(std::min(run * width, data.left()));
        }
        gathered.resize((end - first) * width);
        return gathered;
    };
    for (std::uint64_t first = 0; first < count; first += blockRecords) {
        std::string_view block;
        try {
            block = nextBlock(first, std::min<std::uint64_t>(first + blockRecords, count));
        } catch (const Error& error) {
            failFor(error);
        }
        visitBinaryRecords(block, layout(), visitor);
    }
}

void MessageCloud::rewrite(std::span<const Field>, const BlockWriter&, OutputFile&) const {
    failIn(path(), "bags are read only; choose another format with --format");
}

}  // namespace stipple
