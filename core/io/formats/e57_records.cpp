#include "core/io/formats/e57_records.h"

#include <algorithm>
#include <bit>
#include <pugixml.hpp>

#include "core/io/poses/pose_file.h"
#include "core/io/table/layout.h"
#include "core/io/text/cells.h"

namespace stipple {
namespace {

using Kind = E57Field::Kind;

constexpr std::size_t mostFields = 128, mostScans = 65'535, mostHeldBytes = 256 << 20;
constexpr std::size_t sectionHeaderSize = 32, packetHeaderSize = 4;
constexpr char dataPacket = 1;

/// An element with no text is 0.
double numberIn(const pugi::xml_node& element, double absent = 0) {
    if (!element) return absent;
    return parseNumber(trimmed(element.text().get())).value_or(0) *
               parseNumber(element.attribute("scale").value()).value_or(1) +
           parseNumber(element.attribute("offset").value()).value_or(0);
}

E57Field fieldOf(const Path& file, const pugi::xml_node& element, const pugi::xml_node& scan) {
    const auto attribute = [&](const char* key, double absent) {
        return parseNumber(element.attribute(key).value()).value_or(absent);
    };
    const std::string name = element.name(), type = element.attribute("type").value();
    E57Field field{.name = name.substr(name.find(':') + 1)};
    if (type == "Float") {
        field.bits = std::string_view(element.attribute("precision").value()) == "single" ? 32 : 64;
    } else if (type == "Integer" || type == "ScaledInteger") {
        field.kind = Kind::Integer;
        field.minimum = element.attribute("minimum").as_llong(INT64_MIN);
        const std::int64_t maximum = element.attribute("maximum").as_llong(INT64_MAX);
        if (maximum < field.minimum) failIn(file, "damaged: the range of {} is empty", excerpt(name));
        field.bits = static_cast<int>(
            std::bit_width(static_cast<std::uint64_t>(maximum) - static_cast<std::uint64_t>(field.minimum)));
        field.scale = attribute("scale", 1);
        field.offset = attribute("offset", 0);
    } else if (type == "String") {
        field.kind = Kind::Text;
    } else {
        failIn(file, "its points have a field {} of the type \"{}\", which is not read", excerpt(name),
               excerpt(type));
    }
    const pugi::xml_node limits = scan.child("colorLimits");
    field.lowest = numberIn(limits.child((name + "Minimum").c_str()),
                            attribute("minimum", 0) * field.scale + field.offset);
    field.highest = numberIn(limits.child((name + "Maximum").c_str()),
                             attribute("maximum", 0) * field.scale + field.offset);
    return field;
}

Pose poseOf(const Path& file, const pugi::xml_node& pose) {
    const pugi::xml_node turn = pose.child("rotation"), shift = pose.child("translation");
    const std::array quaternion{numberIn(turn.child("x")), numberIn(turn.child("y")),
                                numberIn(turn.child("z")), numberIn(turn.child("w"), 1)};
    const Vec3 position{numberIn(shift.child("x")), numberIn(shift.child("y")), numberIn(shift.child("z"))};
    // Some programs write four zeros for no turn.
    const bool unturned = std::ranges::count(quaternion, 0.0) == 4;
    const Pose placed = poseFromQuaternion(position, unturned ? std::array{0.0, 0.0, 0.0, 1.0} : quaternion);
    if (!(placed * Vec3{1, 1, 1}).finite()) failIn(file, "damaged: a scan's pose is not finite");
    return placed;
}

E57Scan scanOf(const E57Pages& file, const pugi::xml_node& element) {
    const pugi::xml_node points = element.child("points");
    E57Scan scan{.records = points.attribute("recordCount").as_ullong(),
                 .offset = points.attribute("fileOffset").as_ullong(),
                 .pose = poseOf(file.path(), element.child("pose"))};
    std::uint64_t bits = 0;
    for (const pugi::xml_node& field : points.child("prototype").children()) {
        if (field.type() == pugi::node_element)
            bits += scan.fields.emplace_back(fieldOf(file.path(), field, element)).bits;
        if (scan.fields.size() > mostFields)
            failIn(file.path(), "its points have more than {} fields", mostFields);
    }
    if (const std::uint64_t room = 8 * file.size() / std::max<std::uint64_t>(bits, 1); scan.records > room)
        failIn(file.path(), "truncated: a scan claims {} points, but the file holds at most {}", scan.records,
               room);
    return scan;
}

/// The lowest bit comes first. Nine bytes must be readable.
std::uint64_t bitsAt(const char* bytes, int shift, int bits) {
    std::uint64_t word = load<std::uint64_t>(bytes) >> shift;
    if (shift > 0) word |= std::uint64_t{load<std::uint8_t>(bytes + 8)} << (64 - shift);
    return bits == 64 ? word : word & ((std::uint64_t{1} << bits) - 1);
}

double valueOf(std::uint64_t stored, const E57Field& field) {
    if (field.kind == Kind::Float)
        return field.bits == 64 ? std::bit_cast<double>(stored)
                                : std::bit_cast<float>(static_cast<std::uint32_t>(stored));
    return static_cast<double>(static_cast<std::int64_t>(stored + field.minimum)) * field.scale +
           field.offset;
}

}  // namespace

E57Contents describeE57(const E57Pages& file) {
    const std::string xml = file.xml();
    pugi::xml_document document;
    if (const auto parsed = document.load_buffer(xml.data(), xml.size()); !parsed)
        failIn(file.path(), "damaged: its XML is faulty: {}", parsed.description());
    const pugi::xml_node root = document.child("e57Root");
    E57Contents contents;
    std::uint64_t records = 0;
    for (const pugi::xml_node& element : root.child("data3D").children("vectorChild")) {
        records += contents.scans.emplace_back(scanOf(file, element)).records;
        if (contents.scans.size() > mostScans) failIn(file.path(), "it has more than {} scans", mostScans);
        if (records > 8 * file.size())
            failIn(file.path(), "damaged: its scans claim more points than it has bits");
    }
    if (root.child("images2D").child("vectorChild")) contents.passedOver.emplace_back("its images");
    if (!trimmed(root.child("coordinateMetadata").text().get()).empty())
        contents.passedOver.emplace_back("its coordinate system");
    return contents;
}

E57Records::E57Records(const E57Pages& file, const E57Scan& scan)
    : file_(file),
      scan_(scan),
      next_(scan.offset),
      streams_(scan.fields.size()),
      values_(scan.fields.size()) {
    const std::string header = file.take(next_, sectionHeaderSize);
    if (header[0] != 1) failIn(file.path(), "damaged: a scan's points are not where its XML says");
    sectionLeft_ = load<std::uint64_t>(&header[8]);
    next_ = load<std::uint64_t>(&header[16]);
}

void E57Records::readPacket() {
    const std::string header = file_.take(next_, packetHeaderSize);
    const std::size_t size = load<std::uint16_t>(&header[2]) + 1;
    if (size < packetHeaderSize || size > sectionLeft_)
        failIn(file_.path(), "damaged: a scan has fewer than the {} points that it claims", scan_.records);
    sectionLeft_ -= size;
    const std::string packet = file_.take(next_, size - packetHeaderSize);
    if (header[0] != dataPacket) return;
    std::size_t at = 2 + 2 * streams_.size(), held = 0;
    if (at > packet.size() || load<std::uint16_t>(packet.data()) != streams_.size())
        failIn(file_.path(), "damaged: a packet does not have the fields of its scan");
    for (std::size_t i = 0; i < streams_.size(); ++i) {
        const std::size_t length = load<std::uint16_t>(&packet[2 + 2 * i]);
        if (length > packet.size() - at)
            failIn(file_.path(), "damaged: a field runs past the end of its packet");
        if (scan_.fields[i].bits > 0) streams_[i].bytes.append(packet, at, length);
        at += length;
        held += streams_[i].bytes.size();
    }
    if (held > mostHeldBytes)
        failIn(file_.path(), "the fields of a point lie more than {} MB apart", mostHeldBytes >> 20);
}

const std::vector<std::vector<double>>& E57Records::read(std::size_t count) {
    constexpr std::size_t overread = 9;
    for (std::size_t i = 0; i < streams_.size(); ++i) {
        const E57Field& field = scan_.fields[i];
        auto& [bytes, used] = streams_[i];
        while (8 * bytes.size() < used + count * field.bits) readPacket();
        bytes.append(overread, '\0');
        values_[i].resize(field.kind == Kind::Text ? 0 : count);
        for (double& value : values_[i]) {
            value = valueOf(bitsAt(&bytes[used / 8], static_cast<int>(used % 8), field.bits), field);
            used += field.bits;
        }
        bytes.resize(bytes.size() - overread);
        if (used / 8 < bytes.size() / 2) continue;
        bytes.erase(0, used / 8);
        used %= 8;
    }
    return values_;
}

}  // namespace stipple
