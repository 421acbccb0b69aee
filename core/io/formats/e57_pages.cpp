#include "core/io/formats/e57_pages.h"

#include <algorithm>

#include "core/io/table/layout.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr std::size_t headerSize = 48, checksumSize = 4, largestPage = 1 << 20, largestXml = 64 << 20;

/// For CRC-32C. Row k is for a byte that k others follow, so that eight can be taken at once.
constexpr auto crcTable = [] {
    std::array<std::array<std::uint32_t, 256>, 8> table{};
    for (std::uint32_t byte = 0; byte < 256; ++byte) {
        std::uint32_t crc = byte;
        for (auto& row : table) {
            for (int bit = 0; bit < 8; ++bit) crc = crc >> 1 ^ (crc & 1) * 0x82F63B78;
            row[byte] = crc;
        }
    }
    return table;
}();

std::uint32_t crcOf(std::string_view bytes) {
    std::uint32_t crc = UINT32_MAX;
    for (; bytes.size() >= 8; bytes.remove_prefix(8)) {
        const std::uint64_t word = load<std::uint64_t>(bytes.data()) ^ std::exchange(crc, 0);
        for (int i = 0; i < 8; ++i) crc ^= crcTable[7 - i][word >> 8 * i & 0xFF];
    }
    for (const unsigned char byte : bytes) crc = crc >> 8 ^ crcTable[0][(crc ^ byte) & 0xFF];
    return ~crc;
}

}  // namespace

E57Pages::E57Pages(const Path& path) : file_(path, File::Mode::Read), size_(file_.size()) {
    const std::string header = readBytes(file_, 0, std::min<std::uint64_t>(size_, headerSize));
    if (!header.starts_with("ASTM-E57")) failIn(path, "not an E57 file: it does not start as one");
    if (header.size() < headerSize) failIn(path, "truncated: it ends within its header");
    if (const auto claimed = load<std::uint64_t>(&header[16]); claimed > size_)
        failIn(path, "truncated: the header claims {} bytes, but the file holds {}", claimed, size_);
    xmlOffset_ = load<std::uint64_t>(&header[24]);
    xmlSize_ = load<std::uint64_t>(&header[32]);
    pageSize_ = load<std::uint64_t>(&header[40]);
    if (pageSize_ < headerSize || pageSize_ > largestPage)
        failIn(path, "damaged: its header claims pages of {} bytes", pageSize_);
}

std::string E57Pages::xml() const {
    if (xmlSize_ > largestXml) failIn(path(), "its XML is longer than {} MB", largestXml >> 20);
    std::uint64_t offset = xmlOffset_;
    return take(offset, xmlSize_);
}

std::string E57Pages::take(std::uint64_t& offset, std::size_t count) const {
    const std::uint64_t content = pageSize_ - checksumSize, within = offset % pageSize_;
    const std::uint64_t start = offset - within, pages = (within + count + content - 1) / content;
    if (offset > size_ || within > content || pages * pageSize_ > size_ - start)
        failIn(path(), "damaged: it refers to bytes past its end");
    const std::string raw = readBytes(file_, start, start + pages * pageSize_);
    std::string bytes;
    for (std::size_t at = 0; at < raw.size(); at += pageSize_) {
        const std::string_view page = std::string_view(raw).substr(at, content);
        std::uint32_t stated = 0;
        for (const unsigned char byte : raw.substr(at + content, checksumSize)) stated = stated << 8 | byte;
        if (crcOf(page) != stated)
            failIn(path(), "damaged: the page at byte {} fails its checksum", start + at);
        bytes += page;
    }
    offset = start + (within + count) / content * pageSize_ + (within + count) % content;
    return bytes.substr(within, count);
}

}  // namespace stipple
