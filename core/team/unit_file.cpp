#include "core/team/unit_file.h"

#include <algorithm>
#include <cstring>

#include "core/base/file.h"

namespace stipple {
namespace {

constexpr std::string_view magic = "Stipple unit 1\n";
constexpr std::size_t columnsInAScan = 3;

void putNumber(std::string& bytes, std::uint64_t number) {
    bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void putPiece(std::string& bytes, std::string_view piece) {
    putNumber(bytes, piece.size());
    bytes += piece;
}

std::uint64_t takeNumber(std::string_view& bytes) {
    std::uint64_t number = 0;
    if (bytes.size() < sizeof number) fail("it ends too early");
    std::memcpy(&number, bytes.data(), sizeof number);
    bytes.remove_prefix(sizeof number);
    return number;
}

std::string_view takePiece(std::string_view& bytes) {
    const std::uint64_t size = takeNumber(bytes);
    if (size > bytes.size()) fail("it ends too early");
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

/// In blobs of a size that the store's codec takes.
std::string packed(std::span<const std::uint32_t> values, Blob (*pack)(std::span<const std::uint32_t>)) {
    constexpr std::size_t mostInABlob = 1 << 20;
    std::string bytes;
    for (std::size_t first = 0; first < values.size(); first += mostInABlob) {
        const Blob blob = pack(values.subspan(first, std::min(mostInABlob, values.size() - first)));
        putPiece(bytes, {reinterpret_cast<const char*>(blob.data()), blob.size()});
    }
    return bytes;
}

std::vector<std::uint32_t> unpacked(const UnitFile& file, std::size_t column, std::size_t size,
                                    std::vector<std::uint32_t> (*unpack)(BlobView)) try {
    if (column >= file.columns.size()) fail("it lacks a scan");
    std::vector<std::uint32_t> values;
    for (std::string_view rest = file.columns[column]; !rest.empty() && values.size() <= size;) {
        const std::string_view piece = takePiece(rest);
        std::vector<std::uint32_t> some = unpack(std::as_bytes(std::span(piece)));
        if (values.empty()) {
            values = std::move(some);
        } else {
            values.insert(values.end(), some.begin(), some.end());
        }
    }
    if (values.size() != size) fail("its labels do not fit the unit's points");
    return values;
} catch (const Error& error) {
    failIn(file.path, "damaged: {}", error.what());
}

std::uint64_t sumOf(std::string_view bytes) {
    return checksumOf(std::as_bytes(std::span(bytes)));
}

/// Before the whole is read, as a foreign file may be of any size.
void requireMagic(const Path& file) {
    if (std::error_code unreadable; !is_regular_file(file, unreadable)) return;
    const File opened(file, File::Mode::Read);
    std::string head(std::min<std::uint64_t>(opened.size(), magic.size()), '\0');
    opened.read(0, std::as_writable_bytes(std::span(head)));
    if (!magic.starts_with(head)) failIn(file, "not a file of a work unit, as this Stipple writes them");
}

}  // namespace

UnitFile UnitFile::read(const Path& file, const std::string& kind) {
    requireMagic(file);
    const std::string bytes = readWhole(file);
    constexpr std::size_t number = sizeof(std::uint64_t);
    if (bytes.size() < magic.size() + 2 * number)
        failIn(file, "only partly copied: it has {} bytes", bytes.size());
    std::string_view rest = std::string_view(bytes).substr(magic.size());
    if (const std::uint64_t size = takeNumber(rest); bytes.size() < size)
        failIn(file, "only partly copied: it has {} of its {} bytes", bytes.size(), size);
    std::string_view end = rest.substr(rest.size() - number);
    rest.remove_suffix(number);
    const std::uint64_t sum = takeNumber(end);
    if (sum != sumOf(std::string_view(bytes).substr(0, bytes.size() - number)))
        failIn(file, "damaged: it fails its checksum");

    UnitFile unit{.path = file, .digest = fmt::format("{:016x}", sum)};
    std::string_view header;
    try {
        header = takePiece(rest);
        while (!rest.empty()) unit.columns.emplace_back(takePiece(rest));
    } catch (const Error& error) {
        failIn(file, "damaged: {}", error.what());
    }
    unit.header = parseTeamJson(header, file, "its header");
    if (unit.header["kind"] != kind) failIn(file, "a file of a work unit, but not its {}", kind);
    return unit;
}

std::string UnitFile::bytes() {
    std::string body;
    putPiece(body, textOfJson(header));
    for (const std::string& column : columns) putPiece(body, column);
    std::string all(magic);
    putNumber(all, magic.size() + body.size() + 2 * sizeof(std::uint64_t));
    all += body;
    const std::uint64_t sum = sumOf(all);
    putNumber(all, sum);
    digest = fmt::format("{:016x}", sum);
    return all;
}

void appendScan(UnitFile& start, const UnitScan& scan) {
    start.header["points"].push_back(scan.indices.size());
    start.columns.push_back(packed(scan.indices, packIndices));
    start.columns.push_back(packed(scan.owned, packChange));
    start.columns.push_back(packed(scan.labels, packChange));
}

UnitScan scanOf(const UnitFile& start, std::size_t place) {
    const auto points = start.header.at("points").at(place).get<std::size_t>();
    return {unpacked(start, columnsInAScan * place, points, unpackIndices),
            unpacked(start, columnsInAScan * place + 1, points, unpackChange),
            unpacked(start, columnsInAScan * place + 2, points, unpackChange)};
}

void appendLabels(UnitFile& handIn, std::span<const Label> atStart, std::vector<Label> now) {
    std::ranges::transform(now, atStart, now.begin(), std::bit_xor());
    handIn.columns.push_back(packed(now, packChange));
}

std::vector<Label> labelsOf(const UnitFile& handIn, std::size_t place, std::span<const Label> atStart) {
    std::vector<Label> labels = unpacked(handIn, place, atStart.size(), unpackChange);
    std::ranges::transform(labels, atStart, labels.begin(), std::bit_xor());
    return labels;
}

HandInId HandInId::of(const UnitFile& handIn) {
    return readingJson(handIn.path, [&] {
        return HandInId{handIn.header.at("unit"), handIn.header.at("version"), handIn.digest};
    });
}

std::optional<HandInId> HandInId::named(const Path& file) {
    const std::string name = file.filename().string();
    std::vector<std::string> parts{""};
    for (const char letter : file.stem().string())
        letter == '-' ? void(parts.emplace_back()) : parts.back().push_back(letter);
    if (parts.size() != 4) return std::nullopt;
    const auto numberIn = [](const std::string& text) {
        return static_cast<std::uint32_t>(std::strtoul(text.c_str(), nullptr, 10));
    };
    const HandInId id{numberIn(parts[1]), numberIn(parts[2]), parts[3]};
    return id.fileName() == name ? std::optional(id) : std::nullopt;
}

std::string HandInId::fileName() const {
    return fmt::format("unit-{:04}-{}-{}.handin", unit, version, digest);
}

std::map<std::string, std::uint32_t> lineageOf(const UnitFile& handIn) {
    return readingJson(handIn.path, [&] {
        auto lineage = handIn.header.value("after", std::map<std::string, std::uint32_t>());
        lineage[handIn.header.at("sitting")] = handIn.header.at("version");
        return lineage;
    });
}

bool areRivals(const UnitFile& first, const UnitFile& second) {
    const auto includes = [](const UnitFile& later, const UnitFile& earlier) {
        const auto ofEarlier = lineageOf(earlier);
        const std::string sitting = earlier.header.at("sitting");
        return lineageOf(later)[sitting] >= ofEarlier.at(sitting);
    };
    return !includes(first, second) && !includes(second, first);
}

std::string startFileName(std::uint32_t unit) {
    return fmt::format("unit-{:04}.start", unit);
}

}  // namespace stipple
