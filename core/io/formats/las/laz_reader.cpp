#include "core/io/formats/las/laz_reader.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/laszip.h"
#include "core/io/formats/las/laz_layout.h"
#include "core/io/table/binary_block.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

/// Whether two descriptions have the same coder and the same parts in a record. The parts' versions may
/// differ, but version 0, which is no compression, cannot stand among the others.
bool sameCompression(std::string_view given, std::string_view usual) {
    constexpr std::size_t coderBytes = 4, partCountAt = 32, firstPart = 34, partBytes = 6, versionAt = 4;
    const auto same = [&](std::size_t at, std::size_t bytes) {
        return given.substr(at, bytes) == usual.substr(at, bytes);
    };
    if (given.size() != usual.size() || !same(0, coderBytes) || !same(partCountAt, 2)) return false;
    for (std::size_t at = firstPart; at < given.size(); at += partBytes) {
        if (!same(at, versionAt) || load<std::uint16_t>(&given[at + versionAt]) == 0) return false;
    }
    return true;
}

std::size_t layersOf(const LasHeader& header) {
    // Nine for the point, and one each for the colour, the near infrared, the waveform and every extra byte.
    constexpr std::array<std::size_t, 5> byFormat{9, 10, 11, 10, 12};
    return byFormat.at(header.format() - firstExtendedFormat) + header.recordLength() -
           standardLayout(header.format()).width;
}

/// No coder starts a layer with the highest number, from which the decoder would run off its tables.
bool layersCanStart(std::string_view chunk, const LasHeader& header) {
    const std::size_t sizesAt = header.recordLength() + sizeof(std::uint32_t);
    std::size_t start = sizesAt + sizeof(std::uint32_t) * layersOf(header);
    for (std::size_t layer = 0, layers = layersOf(header); layer < layers; ++layer) {
        if (chunk.substr(start).starts_with("\xff\xff\xff\xff")) return false;
        start += load<std::uint32_t>(&chunk[sizesAt + sizeof(std::uint32_t) * layer]);
    }
    return true;
}

}  // namespace

LazReader::LazReader(const Path& file, const LasHeader& header) : file_(file), header_(header) {
    if (header.points() == 0) return;
    const File opened(file, File::Mode::Read);
    tablePlace_ = chunkTableOf(opened, header);
    const KeptEvlrs present(opened, header);
    const Vlr usual = describeCompression(header);
    if (std::ranges::count_if(header.vlrs, &Vlr::isLaszip) > 1 ||
        !sameCompression(laszipVlr(file, header).content(), usual.content()))
        failIn(file, "damaged: its compression is not that of point format {}", header.format());
}

bool LazReader::layered() const {
    return header_.format() >= firstExtendedFormat;
}

// It starts with its first record as it is, its number of records and the sizes of its layers.
LazReader::Chunk LazReader::layeredChunkAfter(const File& file, const Chunk& before) const {
    const std::uint64_t numbersAt = before.endByte + header_.recordLength();
    const std::uint64_t layersAt = numbersAt + sizeof(std::uint32_t) * (1 + layersOf(header_));
    if (layersAt > tablePlace_)
        failIn(file_, "truncated: the header claims {} points, but the file holds {}", header_.points(),
               before.end);
    const std::string numbers = readBytes(file, numbersAt, layersAt);
    std::uint64_t points = load<std::uint32_t>(&laszipVlr(file_, header_).content()[lazChunkPointsAt]);
    if (points == varyingChunks) points = load<std::uint32_t>(numbers.data());
    Chunk chunk{before.end, before.end + points, before.endByte, layersAt};
    for (std::size_t at = sizeof(std::uint32_t); at < numbers.size(); at += sizeof(std::uint32_t))
        chunk.endByte += load<std::uint32_t>(&numbers[at]);
    if (points == 0 || chunk.endByte > std::min(tablePlace_, chunk.firstByte + INT32_MAX))
        failIn(file_, "damaged: the chunk at byte {} has impossible sizes", chunk.firstByte);
    return chunk;
}

LazReader::Chunk LazReader::chunkWith(std::uint64_t record) const {
    if (!layered()) {
        const std::uint64_t first = record / lazChunkPoints * lazChunkPoints;
        return {first, first + lazChunkPoints};
    }
    const std::lock_guard lock(mutex_);
    if (found_.empty() || found_.back().end <= record) {
        const File file(file_, File::Mode::Read);
        Chunk chunk =
            found_.empty() ? Chunk{.endByte = header_.pointOffset() + sizeof tablePlace_} : found_.back();
        while (chunk.end <= record) chunk = found_.emplace_back(layeredChunkAfter(file, chunk));
    }
    return *std::ranges::upper_bound(found_, record, {}, &Chunk::end);
}

std::string LazReader::decode(const Chunk& chunk, std::uint64_t first, std::uint64_t end) const {
    if (!layered()) return decodeLazRecords(file_, header_, first, end - first);
    const std::string bytes = readBytes(File(file_, File::Mode::Read), chunk.firstByte, chunk.endByte);
    if (!layersCanStart(bytes, header_))
        failIn(file_, "damaged: the chunk at byte {} cannot be decompressed", chunk.firstByte);
    std::string records = decodeLazChunk(file_, header_, bytes, end - chunk.first);
    records.erase(0, (first - chunk.first) * header_.recordLength());
    return records;
}

void LazReader::visit(std::uint64_t first, std::uint64_t count, const Layout& layout,
                      const BlockVisitor& visitor) const {
    const std::uint64_t end = first + count;
    // A cloud's fingerprint is of its first block, so blocks must not end where chunks do.
    const std::size_t blockBytes = blockRecords * layout.width;
    std::string waiting;
    for (std::uint64_t next = first; next < end;) {
        std::vector<Chunk> chunks;
        while (chunks.size() < chunksInRound(header_) && next < end)
            next = chunks.emplace_back(chunkWith(next)).end;
        std::vector<std::string> decoded(chunks.size());
        parallelFor(chunks.size(), [&](std::size_t place) {
            const Chunk& chunk = chunks[place];
            decoded[place] = decode(chunk, std::max(first, chunk.first), std::min(end, chunk.end));
        });
        for (const std::string& records : decoded) {
            waiting += records;
            const std::size_t whole = waiting.size() / blockBytes * blockBytes;
            visitBinaryRecords(std::string_view(waiting).substr(0, whole), layout, visitor);
            waiting.erase(0, whole);
        }
    }
    visitBinaryRecords(waiting, layout, visitor);
}

}  // namespace stipple
