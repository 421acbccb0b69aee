#include "core/io/arrays/zip.h"

#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>

#include "core/io/table/layout.h"
#include "core/io/text/cells.h"
#include "core/io/text/line_reader.h"

namespace stipple {
namespace {

constexpr std::uint32_t localMark = 0x04034b50, centralMark = 0x02014b50, endMark = 0x06054b50,
                        wideLocatorMark = 0x07064b50;
constexpr std::size_t localSize = 30, centralSize = 46, endSize = 22, wideLocatorSize = 20, wideEndSize = 56;
constexpr std::uint16_t deflateMethod = 8;
constexpr std::size_t mostMembers = 10'000, largestDirectory = 16 << 20, pieceSize = 1 << 16;
/// Deflate cannot pack tighter than this.
constexpr std::uint64_t bestRatio = 1032;

std::uint32_t crcOf(std::string_view bytes, std::uint32_t before) {
    return bytes.empty() ? before
                         : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

struct Directory {
    std::uint64_t members, size, offset;
};

Directory findDirectory(const File& file) {
    const std::uint64_t start = file.size() - std::min<std::uint64_t>(file.size(), 2 * pieceSize);
    const std::string tail = readBytes(file, start, file.size());
    const std::size_t end =
        tail.size() < endSize ? std::string::npos : tail.rfind("PK\5\6", tail.size() - endSize);
    if (end == std::string::npos) {
        failIn(file.path(), "{}",
               readBytes(file, 0, std::min<std::uint64_t>(2, file.size())) == "PK"
                   ? "truncated: its list of arrays, which ends an .npz file, is missing"
                   : "not an .npz file: it is no ZIP archive");
    }
    if (end < wideLocatorSize || load<std::uint32_t>(&tail[end - wideLocatorSize]) != wideLocatorMark) {
        return {load<std::uint16_t>(&tail[end + 10]), load<std::uint32_t>(&tail[end + 12]),
                load<std::uint32_t>(&tail[end + 16])};
    }
    const auto at = std::min(load<std::uint64_t>(&tail[end - wideLocatorSize + 8]), file.size());
    const std::string wide = readBytes(file, at, at + wideEndSize);
    return {load<std::uint64_t>(&wide[32]), load<std::uint64_t>(&wide[40]), load<std::uint64_t>(&wide[48])};
}

/// Those of a member's numbers that do not fit 32 bits follow one another in its extra field 1.
void widen(StoredBytes& member, std::string_view extras) {
    while (extras.size() >= 4) {
        std::string_view field = extras.substr(4, load<std::uint16_t>(&extras[2]));
        const bool holdsWide = load<std::uint16_t>(extras.data()) == 1;
        extras.remove_prefix(4 + field.size());
        for (std::uint64_t* number : {&member.size, &member.storedSize, &member.offset}) {
            if (!holdsWide || *number != UINT32_MAX || field.size() < 8) continue;
            *number = load<std::uint64_t>(field.data());
            field.remove_prefix(8);
        }
    }
}

void skipLocalHeader(const File& file, StoredBytes& member) {
    const std::uint64_t start = std::min(member.offset, file.size());
    const std::string local = readBytes(file, start, start + localSize);
    member.offset = start + localSize + load<std::uint16_t>(&local[26]) + load<std::uint16_t>(&local[28]);
    if (load<std::uint32_t>(local.data()) != localMark || member.offset > file.size() ||
        member.storedSize > file.size() - member.offset ||
        member.size > member.storedSize * (member.deflated ? bestRatio : 1)) {
        failIn(member.place(), "damaged: it is not where the archive's list says, or not of that size");
    }
}

template <typename... Values>
std::string packed(Values... values) {
    std::string bytes((sizeof values + ...), '\0');
    char* next = bytes.data();
    ((store(next, values), next += sizeof values), ...);
    return bytes;
}

std::uint32_t narrow(std::uint64_t number, const StoredBytes& member) {
    if (number >= UINT32_MAX) failIn(member.place(), "an .npz file is written up to 4 GB; use --format npy");
    return static_cast<std::uint32_t>(number);
}

/// Returns the checksum of what it packed.
std::uint32_t appendDeflated(const StoredBytes& member, OutputFile& out) {
    z_stream stream{};
    if (deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, -MAX_WBITS, 8, Z_DEFAULT_STRATEGY) != Z_OK)
        throw std::bad_alloc();
    const std::unique_ptr<z_stream, int (*)(z_stream*)> ending(&stream, deflateEnd);
    ByteStream in(member);
    std::string piece(pieceSize, '\0');
    std::uint32_t crc = 0;
    std::uint64_t left = member.size;
    for (int status = Z_OK; status != Z_STREAM_END;) {
        if (stream.avail_in == 0 && left > 0) {
            const std::string_view bytes = in.read(std::min<std::uint64_t>(left, pieceSize));
            left -= bytes.size();
            crc = crcOf(bytes, crc);
            stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
            stream.avail_in = static_cast<uInt>(bytes.size());
        }
        stream.next_out = reinterpret_cast<Bytef*>(piece.data());
        stream.avail_out = pieceSize;
        status = deflate(&stream, left == 0 ? Z_FINISH : Z_NO_FLUSH);
        out.append(std::string_view(piece).substr(0, pieceSize - stream.avail_out));
    }
    return crc;
}

}  // namespace

StoredBytes wholeFile(const Path& file, std::string member) {
    const std::uint64_t size = File(file, File::Mode::Read).size();
    return {.file = file, .member = std::move(member), .storedSize = size, .size = size};
}

std::vector<StoredBytes> zipMembers(const Path& path) {
    const File file(path, File::Mode::Read);
    const Directory directory = findDirectory(file);
    if (directory.members > mostMembers || directory.size > largestDirectory)
        failIn(path, "it holds more than the {} arrays that an .npz file may", mostMembers);
    if (directory.offset > file.size()) failIn(path, "damaged: its list of arrays lies past its end");
    const std::string entries = readBytes(file, directory.offset, directory.offset + directory.size);
    std::vector<StoredBytes> members;
    for (std::string_view rest = entries; members.size() < directory.members;) {
        if (rest.size() < centralSize || load<std::uint32_t>(rest.data()) != centralMark)
            failIn(path, "damaged: its list of arrays ends early");
        const auto word = [&](std::size_t at) { return load<std::uint16_t>(&rest[at]); };
        const std::string_view name = rest.substr(centralSize, word(28));
        StoredBytes& member = members.emplace_back(
            path, std::string(name), load<std::uint32_t>(&rest[42]), load<std::uint32_t>(&rest[20]),
            load<std::uint32_t>(&rest[24]), word(10) == deflateMethod, load<std::uint32_t>(&rest[16]));
        if ((word(8) & 1) != 0 || (word(10) != 0 && !member.deflated))
            failIn(path, "{} is encrypted, or packed in a way that numpy does not use", excerpt(name));
        widen(member, rest.substr(centralSize + name.size(), word(30)));
        skipLocalHeader(file, member);
        rest.remove_prefix(std::min(rest.size(), centralSize + name.size() + word(30) + word(32)));
    }
    return members;
}

void writeZip(std::span<const StoredBytes> members, OutputFile& out) {
    constexpr std::uint16_t version = 20, utf8Names = 1 << 11, firstOf1980 = 0x21, none = 0;
    std::string directory;
    for (const StoredBytes& member : members) {
        const std::uint32_t start = narrow(out.size(), member);
        out.append(std::string(localSize, '\0') + member.member);
        const std::uint64_t contentStart = out.size();
        const std::uint32_t crc = appendDeflated(member, out);
        const std::string common =
            packed(version, utf8Names, deflateMethod, none, firstOf1980, crc,
                   narrow(out.size(), member) - static_cast<std::uint32_t>(contentStart),
                   narrow(member.size, member), static_cast<std::uint16_t>(member.member.size()), none);
        std::string local = packed(localMark);
        local += common;
        out.overwrite(start, local);
        directory += packed(centralMark, version) + common +
                     packed(none, none, none, std::uint32_t{0}, start) + member.member;
    }
    const auto count = static_cast<std::uint16_t>(members.size());
    out.append(directory + packed(endMark, none, none, count, count,
                                  static_cast<std::uint32_t>(directory.size()),
                                  static_cast<std::uint32_t>(out.size()), none));
}

class ByteStream::Inflater {
public:
    Inflater() {
        if (inflateInit2(&stream_, -MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    Inflater(const Inflater&) = delete;
    Inflater& operator=(const Inflater&) = delete;
    ~Inflater() { inflateEnd(&stream_); }

    void fill(std::string& out, const File& file, const StoredBytes& member) {
        stream_.next_out = reinterpret_cast<Bytef*>(out.data());
        stream_.avail_out = static_cast<uInt>(out.size());
        while (stream_.avail_out > 0) {
            if (stream_.avail_in == 0) {
                const std::uint64_t start = member.offset + taken_;
                piece_ = readBytes(file, start,
                                   start + std::min<std::uint64_t>(pieceSize, member.storedSize - taken_));
                taken_ += piece_.size();
                stream_.next_in = reinterpret_cast<const Bytef*>(piece_.data());
                stream_.avail_in = static_cast<uInt>(piece_.size());
            }
            if (inflate(&stream_, Z_NO_FLUSH) != Z_OK && stream_.avail_out > 0)
                failIn(member.place(), "damaged: it cannot be unpacked");
        }
    }

private:
    z_stream stream_{};
    std::string piece_;
    std::uint64_t taken_ = 0;
};

ByteStream::ByteStream(StoredBytes bytes)
    : bytes_(std::move(bytes)),
      file_(bytes_.file, File::Mode::Read),
      inflater_(bytes_.deflated ? std::make_unique<Inflater>() : nullptr) {}

ByteStream::ByteStream(ByteStream&&) noexcept = default;
ByteStream::~ByteStream() = default;

std::string_view ByteStream::read(std::size_t count) {
    if (count > bytes_.size - done_) failIn(bytes_.place(), "truncated: it ends after {} bytes", bytes_.size);
    buffer_.resize(count);
    if (inflater_) {
        inflater_->fill(buffer_, file_, bytes_);
    } else {
        file_.read(bytes_.offset + done_, std::as_writable_bytes(std::span(buffer_)));
    }
    done_ += count;
    if (!bytes_.crc) return buffer_;
    crc_ = crcOf(buffer_, crc_);
    if (done_ == bytes_.size && crc_ != bytes_.crc) failIn(bytes_.place(), "damaged: its checksum is wrong");
    return buffer_;
}

void ByteStream::skip(std::uint64_t count) {
    if (!inflater_ && count > pieceSize) {
        bytes_.crc.reset();
        done_ = std::min(done_ + count, bytes_.size);
        return;
    }
    while (count > 0) count -= read(std::min<std::uint64_t>(count, pieceSize)).size();
}

}  // namespace stipple
