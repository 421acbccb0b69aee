#include "core/columns/column_files.h"

#include <array>
#include <bit>

#include "core/base/file.h"
#include "core/store/codec.h"

namespace stipple {
namespace {

/// A file starts with the key, and then has one of these for each node.
struct Entry {
    /// Zero for a node that is not built.
    std::uint64_t offset = 0;
    std::uint64_t type = 0;
    double unit = 0;
    std::uint64_t checksum = 0;
};

std::uint64_t entryOffset(std::size_t place) {
    return sizeof(std::uint64_t) + place * sizeof(Entry);
}

template <typename Value>
Value readAt(const File& file, std::uint64_t offset) {
    Value value{};
    file.read(offset, std::as_writable_bytes(std::span(&value, 1)));
    return value;
}

template <typename Value>
void writeAt(const File& file, std::uint64_t offset, const Value& value) {
    file.write(offset, std::as_bytes(std::span(&value, 1)));
}

/// It covers the node's geometry, so that values never pass for those of other points.
std::uint64_t checksumOf(const ColumnValues& values, const Node& node, std::uint64_t key) {
    const std::array<std::uint64_t, 5> parts{stipple::checksumOf(values.bytes()), values.type(),
                                             std::bit_cast<std::uint64_t>(values.unit()), node.checksum, key};
    return stipple::checksumOf(std::as_bytes(std::span(parts)));
}

}  // namespace

Path ColumnFiles::fileOf(NodeId node) const {
    return folder_ / fmt::format("{:05}.column", segmentOf(node));
}

bool ColumnFiles::hasFileOf(NodeId node) const {
    std::error_code unreadable;
    return std::filesystem::is_regular_file(fileOf(node), unreadable);
}

std::optional<ColumnValues> ColumnFiles::read(const Forest& forest, NodeId node) const try {
    if (!hasFileOf(node)) return std::nullopt;
    const File file(fileOf(node), File::Mode::Read);
    const auto entry = readAt<Entry>(file, entryOffset(placeOf(node)));
    if (entry.offset == 0) return std::nullopt;
    auto values = ColumnValues::blank(entry.type, forest.node(node).points, entry.unit);
    if (!values) return std::nullopt;
    file.read(entry.offset, values->bytes());
    if (checksumOf(*values, forest.node(node), key_) != entry.checksum) return std::nullopt;
    return values;
} catch (const Error&) {
    return std::nullopt;
}

void ColumnFiles::write(const Forest& forest, NodeId node, const ColumnValues& values) const {
    const std::uint64_t checksum = checksumOf(values, forest.node(node), key_);
    const std::uint64_t tableEnd = entryOffset(forest.segment(node).nodes.size());
    const std::lock_guard lock(writing_);
    File file(fileOf(node), hasFileOf(node) ? File::Mode::Update : File::Mode::Create);
    if (file.size() < tableEnd || readAt<std::uint64_t>(file, 0) != key_) {
        file = File(fileOf(node), File::Mode::Create);
        writeAt(file, 0, key_);
    }
    const Entry entry{std::max(file.size(), tableEnd), values.type(), values.unit(), checksum};
    file.write(entry.offset, values.bytes());
    writeAt(file, entryOffset(placeOf(node)), entry);
}

}  // namespace stipple
