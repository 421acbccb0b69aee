#include "ui/view/gpu/node_buffers.h"

#include <algorithm>
#include <utility>

#include "ui/view/gpu/gl.h"

namespace stipple::ui {
namespace {

/// About ten milliseconds of uploading.
constexpr std::size_t bytesPerUpdate = std::size_t{48} << 20;

struct Attribute {
    Label label = 0;
    std::uint32_t stateAndScan = 0;
};

PointState ownState(const DrawItem& item, std::uint32_t slot) {
    return item.states ? (*item.states)[slot] : PointState::Default;
}

/// Several drivers convert an attribute on the CPU unless its values lie a multiple of four bytes apart.
template <typename Value>
std::vector<std::uint32_t> widened(std::span<const Value> values) {
    return {values.begin(), values.end()};
}

/// A column that an item may have, and where shaders/points.vert takes it, at four bytes a point.
struct ExtraColumn {
    std::shared_ptr<const void> source;
    std::span<const std::byte> bytes;
    GLuint location = 0;
};

std::array<ExtraColumn, 3> extrasOf(const DrawItem& item) {
    using Bytes = std::span<const std::byte>;
    return {{{item.colours, item.colours ? std::as_bytes(std::span(*item.colours)) : Bytes(), 4},
             {item.normals, item.normals ? item.normals->bytes() : Bytes(), 6},
             {item.spacings, item.spacings ? item.spacings->bytes() : Bytes(), 7}}};
}

std::size_t columnBytes(const DrawItem& item) {
    return item.geometry->points() * sizeof(std::uint32_t);
}

/// x, y, z and the intensity. The cloud's own RGB is left out: it comes as an item's colours.
constexpr int geometryColumns = 4;

std::size_t bytesOf(const DrawItem& item) {
    std::size_t bytes = geometryColumns * columnBytes(item) + item.geometry->points() * sizeof(Attribute);
    for (const ExtraColumn& extra : extrasOf(item)) bytes += extra.source ? columnBytes(item) : 0;
    return bytes;
}

}  // namespace

SlotRange dirtyRange(const DrawItem& before, const DrawItem& after) {
    if (before.labels == after.labels && before.states == after.states) return {};
    const auto same = [&](std::uint32_t slot) {
        return before.labels->labels[slot] == after.labels->labels[slot] &&
               ownState(before, slot) == ownState(after, slot);
    };
    SlotRange range{0, static_cast<std::uint32_t>(after.labels->labels.size())};
    while (range.begin < range.end && same(range.begin)) ++range.begin;
    while (range.begin < range.end && same(range.end - 1)) --range.end;
    return range;
}

bool NodeBuffers::update(const std::vector<DrawItem>& items) {
    ++frame_;
    for (const DrawItem& item : items) {
        const auto found = entries_.find(item.node);
        if (found == entries_.end()) continue;
        found->second.lastFrame = frame_;
        uploadAttributes(found->second, item, dirtyRange(found->second.uploaded, item));
        uploadExtras(found->second, item);
        used_ += bytesOf(item) - std::exchange(found->second.bytes, bytesOf(item));
    }
    std::size_t uploaded = 0;
    for (const DrawItem& item : items) {
        if (entries_.contains(item.node)) continue;
        if (uploaded > bytesPerUpdate) return false;
        if (!makeRoom(bytesOf(item))) break;
        Entry& entry = entries_[item.node] = create(item);
        entry.lastFrame = frame_;
        used_ += entry.bytes;
        uploaded += entry.bytes;
    }
    return true;
}

bool NodeBuffers::bind(NodeId node) const {
    const auto found = entries_.find(node);
    if (found != entries_.end()) glBindVertexArray(found->second.vertexArray);
    return found != entries_.end();
}

void NodeBuffers::clear() {
    while (!entries_.empty()) destroy(entries_.begin()->first);
}

NodeBuffers::Entry NodeBuffers::create(const DrawItem& item) {
    const NodeGeometry& geometry = *item.geometry;
    Entry entry{.bytes = bytesOf(item)};
    glGenVertexArrays(1, &entry.vertexArray);
    glBindVertexArray(entry.vertexArray);

    glGenBuffers(1, &entry.geometry);
    glBindBuffer(GL_ARRAY_BUFFER, entry.geometry);
    const std::size_t column = columnBytes(item);
    glBufferData(GL_ARRAY_BUFFER, geometryColumns * column, nullptr, GL_STATIC_DRAW);
    glBufferSubData(GL_ARRAY_BUFFER, 0, 3 * column, geometry.axis(0));
    glBufferSubData(GL_ARRAY_BUFFER, 3 * column, column,
                    widened<std::uint16_t>({geometry.intensity(), geometry.points()}).data());
    for (int location = 0; location < geometryColumns; ++location)
        glVertexAttribIPointer(location, 1, location < 3 ? GL_INT : GL_UNSIGNED_INT, 0,
                               bufferOffset(location * column));

    glGenBuffers(1, &entry.attributes);
    glBindBuffer(GL_ARRAY_BUFFER, entry.attributes);
    glBufferData(GL_ARRAY_BUFFER, geometry.points() * sizeof(Attribute), nullptr, GL_DYNAMIC_DRAW);
    glVertexAttribIPointer(5, 2, GL_UNSIGNED_INT, 0, nullptr);
    for (const int location : {0, 1, 2, 3, 5}) glEnableVertexAttribArray(location);
    uploadAttributes(entry, item, {0, geometry.points()});
    uploadExtras(entry, item);
    return entry;
}

void NodeBuffers::uploadExtras(Entry& entry, const DrawItem& item) {
    const std::array<ExtraColumn, 3> columns = extrasOf(item);
    for (std::size_t place = 0; place < columns.size(); ++place) {
        const ExtraColumn& column = columns[place];
        Extra& extra = entry.extras[place];
        if (column.source ? extra.source.lock() == column.source : extra.buffer == 0) continue;
        extra.source = column.source;
        glBindVertexArray(entry.vertexArray);
        if (!column.source) {
            glDisableVertexAttribArray(column.location);
            glDeleteBuffers(1, &extra.buffer);
            extra.buffer = 0;
            continue;
        }
        if (extra.buffer == 0) glGenBuffers(1, &extra.buffer);
        glBindBuffer(GL_ARRAY_BUFFER, extra.buffer);
        const bool narrow = column.bytes.size() < columnBytes(item);
        const std::vector<std::uint32_t> wide =
            narrow ? widened<std::uint8_t>(
                         {reinterpret_cast<const std::uint8_t*>(column.bytes.data()), column.bytes.size()})
                   : std::vector<std::uint32_t>();
        glBufferData(GL_ARRAY_BUFFER, columnBytes(item),
                     narrow ? static_cast<const void*>(wide.data()) : column.bytes.data(), GL_STATIC_DRAW);
        glVertexAttribIPointer(column.location, 1, GL_UNSIGNED_INT, 0, nullptr);
        glEnableVertexAttribArray(column.location);
    }
}

void NodeBuffers::uploadAttributes(Entry& entry, const DrawItem& item, SlotRange range) {
    entry.uploaded.labels = item.labels;
    entry.uploaded.states = item.states;
    if (range.size() == 0) return;
    std::vector<Attribute> attributes(range.size());
    for (const ScanRun& run : item.labels->runs) {
        const std::uint32_t end = std::min(run.range.end, range.end);
        for (std::uint32_t slot = std::max(run.range.begin, range.begin); slot < end; ++slot) {
            attributes[slot - range.begin] = {
                item.labels->labels[slot], static_cast<std::uint32_t>(ownState(item, slot)) | run.scan << 8};
        }
    }
    glBindBuffer(GL_ARRAY_BUFFER, entry.attributes);
    glBufferSubData(GL_ARRAY_BUFFER, range.begin * sizeof(Attribute), range.size() * sizeof(Attribute),
                    attributes.data());
}

void NodeBuffers::destroy(NodeId node) {
    const Entry& entry = entries_.at(node);
    glDeleteVertexArrays(1, &entry.vertexArray);
    for (const unsigned buffer : {entry.geometry, entry.attributes}) glDeleteBuffers(1, &buffer);
    for (const Extra& extra : entry.extras) glDeleteBuffers(1, &extra.buffer);
    used_ -= entry.bytes;
    entries_.erase(node);
}

bool NodeBuffers::makeRoom(std::size_t bytes) {
    while (used_ + bytes > capacity_) {
        const auto oldest =
            std::ranges::min_element(entries_, {}, [](const auto& entry) { return entry.second.lastFrame; });
        if (oldest == entries_.end() || oldest->second.lastFrame == frame_) return false;
        destroy(oldest->first);
    }
    return true;
}

}  // namespace stipple::ui
