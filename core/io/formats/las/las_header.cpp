#include "core/io/formats/las/las_header.h"

#include <algorithm>
#include <limits>

#include "core/io/formats/las/las_fields.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

/// Offsets in the public header block.
namespace at {
constexpr std::size_t globalEncoding = 6, major = 24, minor = 25, software = 58, headerSize = 94,
                      pointOffset = 96, vlrCount = 100, format = 104, recordLength = 105, legacyPoints = 107,
                      legacyByReturn = 111, scale = 131, offset = 155, bounds = 179, waveformStart = 227,
                      evlrStart = 235, evlrCount = 243, points = 247, byReturn = 255, timeOffset = 391;
}

constexpr std::size_t smallestHeader = 227, newestHeader = 375, vlrHeader = 54, evlrHeader = 60;
constexpr std::uint32_t mostEvlrs = 1000;
constexpr std::size_t largestHeader = 256 << 20;
constexpr std::uint8_t compressedBit = 0x80;
constexpr std::uint16_t standardTimeBit = 1, wktBit = 16, timeOffsetBit = 64;

std::string bytesBeforePoints(const File& file) {
    const Path& path = file.path();
    const std::string start = readBytes(file, 0, std::min(file.size(), smallestHeader));
    if (!start.starts_with("LASF")) failIn(path, "not a LAS file: it does not start with LASF");
    if (start.size() < smallestHeader || LasHeader::lengthOf(start) > file.size())
        failIn(path, "truncated: it ends inside its header");
    const std::size_t size = load<std::uint16_t>(&start[at::headerSize]);
    const std::size_t end = LasHeader::lengthOf(start);
    if (size < smallestHeader || size > end || end > largestHeader)
        failIn(path, "damaged: its header's sizes are impossible");
    return readBytes(file, 0, end);
}

}  // namespace

Vlr::Vlr(std::string_view user, std::uint16_t id, std::string_view content) : bytes(vlrHeader, '\0') {
    user.copy(&bytes[2], 16);
    store(&bytes[18], id);
    store(&bytes[20], static_cast<std::uint16_t>(content.size()));
    bytes += content;
}

std::string_view Vlr::user() const {
    const std::string_view padded = std::string_view(bytes).substr(2, 16);
    return padded.substr(0, padded.find('\0'));
}

std::uint16_t Vlr::id() const {
    return load<std::uint16_t>(&bytes[18]);
}

std::string_view Vlr::content() const {
    return std::string_view(bytes).substr(vlrHeader);
}

LasHeader::LasHeader(const File& file) : LasHeader(file.path(), bytesBeforePoints(file)) {
    readExtendedDescriptions(file);
}

LasHeader::LasHeader(const Path& path, const std::string& all) {
    const std::size_t size = load<std::uint16_t>(&all.at(at::headerSize)), end = all.size();
    fixed_ = all.substr(0, size);
    std::size_t next = size;
    for (std::uint32_t left = get<std::uint32_t>(at::vlrCount); left > 0; --left) {
        const std::size_t length =
            next + vlrHeader > end ? end : vlrHeader + load<std::uint16_t>(&all[next + 20]);
        if (next + length > end) failIn(path, "damaged: its variable-length records run into its points");
        vlrs.emplace_back(all.substr(next, length));
        next += length;
    }
    gap_ = all.substr(next);
    if (format() > lastPointFormat) failIn(path, "unknown point format {}", format());
    if (recordLength() < standardLayout(format()).width) {
        failIn(path, "damaged: records of {} bytes are too short for point format {}", recordLength(),
               format());
    }
    if (!scale().finite() || !offset().finite() || scale().x * scale().y * scale().z == 0) {
        failIn(path, "damaged: its scale is zero, or its scale or offset is not finite");
    }
}

LasHeader::LasHeader(int format, std::uint64_t points, const Vec3& scale, const Vec3& offset)
    : fixed_(newestHeader, '\0') {
    fixed_.replace(0, 4, "LASF").replace(at::software, 7, "Stipple");
    store<std::uint16_t>(&fixed_[at::globalEncoding], format >= firstExtendedFormat ? wktBit : 0);
    fixed_[at::major] = 1;
    fixed_[at::minor] = 4;
    store<std::uint16_t>(&fixed_[at::headerSize], newestHeader);
    fixed_[at::format] = static_cast<char>(format);
    store<std::uint16_t>(&fixed_[at::recordLength], standardLayout(format).width);
    if (format < firstExtendedFormat && points <= std::numeric_limits<std::uint32_t>::max()) {
        store<std::uint32_t>(&fixed_[at::legacyPoints], points);
    }
    store(&fixed_[at::points], points);
    store(&fixed_[at::scale], scale);
    store(&fixed_[at::offset], offset);
}

std::size_t LasHeader::lengthOf(std::string_view start) {
    return load<std::uint32_t>(&start[at::pointOffset]);
}

int LasHeader::format() const {
    return get<std::uint8_t>(at::format) & 0x3F;
}

bool LasHeader::compressed() const {
    return (get<std::uint8_t>(at::format) & compressedBit) != 0;
}

bool LasHeader::hasExtendedCounts() const {
    return get<std::uint8_t>(at::minor) >= 4 && fixed_.size() >= newestHeader;
}

std::uint64_t LasHeader::points() const {
    const auto extended = hasExtendedCounts() ? get<std::uint64_t>(at::points) : 0;
    return extended != 0 ? extended : get<std::uint32_t>(at::legacyPoints);
}

std::size_t LasHeader::recordLength() const {
    return get<std::uint16_t>(at::recordLength);
}

std::uint64_t LasHeader::pointOffset() const {
    std::uint64_t size = fixed_.size() + gap_.size();
    for (const Vlr& vlr : vlrs) size += vlr.bytes.size();
    return size;
}

Vec3 LasHeader::scale() const {
    return {get<double>(at::scale), get<double>(at::scale + 8), get<double>(at::scale + 16)};
}

Vec3 LasHeader::offset() const {
    return {get<double>(at::offset), get<double>(at::offset + 8), get<double>(at::offset + 16)};
}

std::pair<std::uint64_t, std::uint32_t> LasHeader::evlrs() const {
    if (!hasExtendedCounts()) return {};
    return {get<std::uint64_t>(at::evlrStart), get<std::uint32_t>(at::evlrCount)};
}

void LasHeader::readExtendedDescriptions(const File& file) {
    auto [start, count] = evlrs();
    for (count = std::min(count, mostEvlrs); count > 0 && start < file.size() - evlrHeader; --count) {
        const std::string head = readBytes(file, start, start + evlrHeader);
        const auto length = load<std::uint64_t>(&head[20]);
        start += evlrHeader;
        if (length > file.size() - start) return;
        const Vlr kind(head);
        if ((kind.describesProjection() || kind.describesExtraBytes()) &&
            length <= std::numeric_limits<std::uint16_t>::max()) {
            extended_.emplace_back(kind.user(), kind.id(), readBytes(file, start, start + length));
            if (kind.describesExtraBytes()) extendedFieldPlaces_.push_back(start - evlrHeader);
        }
        start += length;
    }
}

Box LasHeader::bounds() const {
    Box box;
    for (int axis = 0; axis < 3; ++axis) {
        box.max[axis] = get<double>(at::bounds + 16 * axis);
        box.min[axis] = get<double>(at::bounds + 16 * axis + 8);
    }
    return box;
}

std::vector<Vlr> LasHeader::descriptions() const {
    std::vector<Vlr> all = vlrs;
    all.insert(all.end(), extended_.begin(), extended_.end());
    return all;
}

double LasHeader::shiftToAdjustedTime() const {
    if (get<std::uint8_t>(at::minor) < 5 || (get<std::uint16_t>(at::globalEncoding) & timeOffsetBit) == 0)
        return 0;
    return get<std::uint16_t>(at::timeOffset) * 1e6 - 1e9;
}

Layout LasHeader::layout() const {
    Layout layout = standardLayout(format());
    for (int axis = 0; axis < 3; ++axis) {
        layout.fields[axis].scale = scale()[axis];
        layout.fields[axis].offset = offset()[axis];
    }
    for (const Vlr& vlr : std::ranges::any_of(vlrs, &Vlr::describesExtraBytes) ? vlrs : extended_) {
        if (vlr.describesExtraBytes()) addExtraFields(vlr.content(), recordLength(), layout);
    }
    layout.width = recordLength();
    return layout;
}

void LasHeader::setCompressed(bool compressed) {
    fixed_[at::format] = static_cast<char>(format() | (compressed ? compressedBit : 0));
}

void LasHeader::setEvlrs(std::uint64_t start, std::uint32_t count) {
    if (!hasExtendedCounts()) return;
    store(&fixed_[at::evlrStart], count == 0 ? 0 : start);
    store(&fixed_[at::evlrCount], count);
}

void LasHeader::shiftTail(std::int64_t bytes) {
    const auto shift = [&](std::size_t place) {
        if (const auto start = get<std::uint64_t>(place); start != 0) store(&fixed_[place], start + bytes);
    };
    if (get<std::uint8_t>(at::minor) >= 3) shift(at::waveformStart);
    if (hasExtendedCounts()) shift(at::evlrStart);
}

void LasHeader::setSummary(const Box& bounds, std::span<const std::uint64_t, 15> pointsByReturn) {
    for (int axis = 0; axis < 3 && !bounds.empty(); ++axis) {
        store(&fixed_[at::bounds + 16 * axis], std::array{bounds.max[axis], bounds.min[axis]});
    }
    for (std::size_t i = 0; i < pointsByReturn.size(); ++i) {
        store(&fixed_[at::byReturn + 8 * i], pointsByReturn[i]);
        if (i < 5 && get<std::uint32_t>(at::legacyPoints) != 0)
            store<std::uint32_t>(&fixed_[at::legacyByReturn + 4 * i], pointsByReturn[i]);
    }
}

void LasHeader::adoptReference(const LasHeader& other) {
    store<std::uint16_t>(&fixed_[at::globalEncoding],
                         other.get<std::uint16_t>(at::globalEncoding) & (standardTimeBit | wktBit));
    std::ranges::copy_if(other.descriptions(), std::back_inserter(vlrs), &Vlr::describesProjection);
}

void LasHeader::addFields(const Path& file, std::span<const Field> fields) {
    if (fields.empty()) return;
    if (std::ranges::none_of(vlrs, &Vlr::describesExtraBytes))
        std::ranges::copy_if(extended_, std::back_inserter(vlrs), &Vlr::describesExtraBytes);
    Layout described = standardLayout(format());
    Vlr* last = nullptr;
    for (Vlr& vlr : vlrs) {
        if (!vlr.describesExtraBytes()) continue;
        if (!addExtraFields(vlr.content(), recordLength(), described)) {
            failIn(
                file,
                "its extra bytes are described wrongly, so no field can be added; export to another format");
        }
        last = &vlr;
    }
    if (!last) last = &vlrs.emplace_back("LASF_Spec", 4, "");
    last->bytes += describeExtraFields(recordLength() - described.width, fields);

    std::size_t length = recordLength();
    for (const Field& field : fields) length += sizeOf(field.type);
    if (std::max(length, last->content().size()) > std::numeric_limits<std::uint16_t>::max()) {
        failIn(file, "has too many extra bytes");
    }
    store<std::uint16_t>(&last->bytes[20], last->content().size());
    store<std::uint16_t>(&fixed_[at::recordLength], length);
}

void LasHeader::retireExtendedFields(OutputFile& copy, std::int64_t shift) const {
    std::string id(sizeof Vlr::supersededId, '\0');
    store(id.data(), Vlr::supersededId);
    for (const std::uint64_t place : extendedFieldPlaces_) copy.overwrite(place + shift + Vlr::idAt, id);
}

std::string LasHeader::bytes() const {
    std::string all = fixed_;
    store<std::uint32_t>(&all[at::pointOffset], pointOffset());
    store<std::uint32_t>(&all[at::vlrCount], vlrs.size());
    for (const Vlr& vlr : vlrs) all += vlr.bytes;
    return all + gap_;
}

}  // namespace stipple
