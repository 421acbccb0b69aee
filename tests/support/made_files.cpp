#include "tests/support/made_files.h"

#include <fmt/format.h>

#include <bit>
#include <cmath>

namespace stipple::test {
namespace {

constexpr std::size_t pageSize = 1024, pageContent = 1020;

std::string littleEndian(std::uint64_t value, int bytes) {
    std::string text;
    for (int i = 0; i < bytes; ++i) text += static_cast<char>(value >> 8 * i);
    return text;
}

std::uint64_t physical(std::uint64_t logical) {
    return logical / pageContent * pageSize + logical % pageContent;
}

bool isInteger(const E57Column& column) {
    return column.minimum <= column.maximum;
}

std::string streamOf(const E57Column& column) {
    const int width =
        isInteger(column) ? static_cast<int>(std::bit_width(0ULL + column.maximum - column.minimum)) : 64;
    std::string bytes((column.values.size() * width + 7) / 8, '\0');
    std::size_t at = 0;
    for (const double value : column.values) {
        const std::uint64_t bits = isInteger(column) ? std::llround(value / column.scale) - column.minimum
                                                     : std::bit_cast<std::uint64_t>(value);
        for (int bit = 0; bit < width; ++bit, ++at)
            bytes[at / 8] = static_cast<char>(bytes[at / 8] | (bits >> bit & 1) << at % 8);
    }
    return bytes;
}

std::string packetsOf(const E57Station& station, std::size_t piece) {
    std::vector<std::string> streams;
    streams.reserve(station.columns.size());
    for (const E57Column& column : station.columns) streams.push_back(streamOf(column));
    std::string packets;
    for (std::size_t at = 0;; at += piece) {
        std::string body = littleEndian(streams.size(), 2), content;
        for (const std::string& stream : streams) {
            const std::string part = stream.substr(std::min(at, stream.size()), piece);
            body += littleEndian(part.size(), 2);
            content += part;
        }
        if (content.empty()) return packets;
        // Readers must pass over an empty packet.
        if (at == piece) packets += littleEndian(2, 2) + littleEndian(3, 2);
        body += content;
        body.resize((body.size() + 3) / 4 * 4);
        packets += littleEndian(1, 2) + littleEndian(body.size() + 3, 2) + body;
    }
}

}  // namespace

std::string npyFile(const std::string& type, const std::string& shape, const std::string& content,
                    bool fortran) {
    const std::string header = fmt::format("{{'descr': {}, 'fortran_order': {}, 'shape': {}, }}\n", type,
                                           fortran ? "True" : "False", shape);
    return "\x93NUMPY" + littleEndian(1, 2) + littleEndian(header.size(), 2) + header + content;
}

std::string e57File(const std::vector<E57Station>& stations, std::size_t piece) {
    std::string logical(48, '\0');
    std::string xml =
        R"(<?xml version="1.0" encoding="UTF-8"?><e57Root type="Structure" xmlns="http://www.astm.org/COMMIT/E57/2010-e57-v1.0">)"
        R"(<formatName type="String">ASTM E57 3D Imaging Data File</formatName><guid type="String">made</guid>)"
        R"(<versionMajor type="Integer">1</versionMajor><versionMinor type="Integer">0</versionMinor>)"
        R"(<data3D type="Vector" allowHeterogeneousChildren="1">)";
    for (const E57Station& station : stations) {
        xml += fmt::format(
            R"(<vectorChild type="Structure"><guid type="String">{1}</guid>{0})"
            R"(<points type="CompressedVector" fileOffset="{1}" recordCount="{2}"><prototype type="Structure">)",
            station.xml, physical(logical.size()), station.columns[0].values.size());
        for (const E57Column& column : station.columns) {
            xml += isInteger(column)
                       ? fmt::format(
                             R"(<{0} type="{4}Integer" minimum="{1}" maximum="{2}" scale="{3}">{1}</{0}>)",
                             column.name, column.minimum, column.maximum, column.scale,
                             column.scale == 1 ? "" : "Scaled")
                       : fmt::format(R"(<{} type="Float"/>)", column.name);
        }
        xml += R"(</prototype><codecs type="Vector" allowHeterogeneousChildren="1"/></points></vectorChild>)";
        const std::string packets = packetsOf(station, piece);
        logical += littleEndian(1, 8) + littleEndian(32 + packets.size(), 8) +
                   littleEndian(physical(logical.size() + 32), 8) + littleEndian(0, 8) + packets;
    }
    xml += "</data3D></e57Root>";
    const std::size_t pages = (logical.size() + xml.size() + pageContent - 1) / pageContent;
    logical.replace(0, 48,
                    "ASTM-E57" + littleEndian(1, 8) + littleEndian(pages * pageSize, 8) +
                        littleEndian(physical(logical.size()), 8) + littleEndian(xml.size(), 8) +
                        littleEndian(pageSize, 8));
    (logical += xml).resize(pages * pageContent);
    std::string file;
    for (std::size_t page = 0; page < pages; ++page)
        file += logical.substr(page * pageContent, pageContent) + "crc.";
    return withE57Checksums(file);
}

std::string withE57Checksums(std::string file) {
    for (std::size_t start = 0; start + pageSize <= file.size(); start += pageSize) {
        std::uint32_t crc = UINT32_MAX;
        for (const unsigned char byte : file.substr(start, pageContent)) {
            crc ^= byte;
            for (int bit = 0; bit < 8; ++bit) crc = (crc & 1) != 0 ? crc >> 1 ^ 0x82F63B78 : crc >> 1;
        }
        for (int i = 0; i < 4; ++i) file[start + pageContent + i] = static_cast<char>(~crc >> (24 - 8 * i));
    }
    return file;
}

}  // namespace stipple::test
