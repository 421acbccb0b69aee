#include "core/io/formats/las/laz_layout.h"

#include <algorithm>

#include "core/base/parallel.h"
#include "core/io/formats/las/laszip.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr std::size_t evlrHeader = 60;

}  // namespace

const Vlr& laszipVlr(const Path& file, const LasHeader& header) {
    const auto found = std::ranges::find_if(header.vlrs, &Vlr::isLaszip);
    if (found == header.vlrs.end() || found->content().size() < 16)
        failIn(file, "damaged: its compression is not described");
    return *found;
}

// Compressed points start with the offset of their table of chunks, or with -1 if that offset ends the file.
std::uint64_t chunkTableOf(const File& file, const LasHeader& header) {
    const auto offsetAt = [&](std::uint64_t at) {
        return load<std::uint64_t>(readBytes(file, at, at + 8).data());
    };
    std::uint64_t table = offsetAt(header.pointOffset());
    if (table == ~std::uint64_t{0}) table = offsetAt(file.size() - 8);
    if (table < header.pointOffset() || table > file.size() - 8)
        failIn(file.path(), "truncated: its table of chunks is missing");
    if (load<std::uint32_t>(readBytes(file, table, table + 4).data()) != 0)
        failIn(file.path(), "damaged: its table of chunks is not where it says");
    const std::uint64_t chunks = load<std::uint32_t>(readBytes(file, table + 4, table + 8).data());
    const std::uint64_t chunkSize =
        load<std::uint32_t>(&laszipVlr(file.path(), header).content()[lazChunkPointsAt]);
    // A point costs at least a hundredth of a bit.
    const std::uint64_t most =
        std::min(chunkSize == varyingChunks ? header.points() : chunks * chunkSize, 800 * file.size());
    if (header.points() > most || chunks > file.size()) {
        failIn(file.path(), "truncated: the header claims {} points, but the file holds at most {}",
               header.points(), most);
    }
    return table;
}

std::size_t chunksInRound(const LasHeader& header) {
    constexpr std::size_t mostBytes = 128 << 20;
    return std::clamp<std::size_t>(mostBytes / (lazChunkPoints * header.recordLength()), 1,
                                   2 * threadCount());
}

LasHeader uncompressedHeader(LasHeader header) {
    std::erase_if(header.vlrs, [](const Vlr& vlr) { return vlr.isLaszip() || vlr.user() == "copc"; });
    header.setCompressed(false);
    return header;
}

KeptEvlrs::KeptEvlrs(const File& file, const LasHeader& header) : file_(file) {
    auto [start, count] = header.evlrs();
    for (; count > 0; --count) {
        if (start < header.pointOffset() || start > file.size() - evlrHeader)
            failIn(file.path(), "truncated: its extended records are missing");
        const std::string head = readBytes(file, start, start + evlrHeader);
        const std::uint64_t end = start + evlrHeader + std::min(load<std::uint64_t>(&head[20]), file.size());
        if (Vlr(head).user() != "copc") ranges_.emplace_back(start, end);
        start = end;
    }
}

void KeptEvlrs::appendTo(OutputFile& out, bool retireFields) const {
    for (const auto& [start, end] : ranges_) {
        Vlr head(readBytes(file_, start, start + evlrHeader));
        if (retireFields && head.describesExtraBytes()) store(&head.bytes[Vlr::idAt], Vlr::supersededId);
        out.append(head.bytes);
        out.copy(file_, start + evlrHeader, end);
    }
}

}  // namespace stipple
