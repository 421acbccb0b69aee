#include "core/io/formats/las/laszip.h"

#ifdef STIPPLE_HAS_LASZIP

#include <laszip/laszip_api.h>

#include <cstdlib>
#include <sstream>

#include "core/io/formats/las/las_fields.h"

namespace stipple {
namespace {

/// The points of a file start with the place of its table of chunks.
constexpr std::size_t tablePlaceBytes = sizeof(std::uint64_t);

/// A reader or a writer, with the one point that it reads into or writes from.
class Coder {
public:
    /// Errors start with `context`.
    explicit Coder(std::string context) : context_(std::move(context)) {
        if (laszip_create(&handle_) != 0) throw std::bad_alloc();
        laszip_get_header_pointer(handle_, &header);
        laszip_get_point_pointer(handle_, &point);
    }
    Coder(const Coder&) = delete;
    Coder& operator=(const Coder&) = delete;

    ~Coder() {
        laszip_close_reader(handle_);
        laszip_close_writer(handle_);
        laszip_destroy(handle_);
    }

    template <typename Function, typename... Arguments>
    void call(Function function, Arguments&&... arguments) const {
        if (function(handle_, std::forward<Arguments>(arguments)...) == 0) return;
        char* message = nullptr;
        laszip_get_error(handle_, &message);
        fail("{}: {}", context_, message);
    }

    void describe(int format, std::size_t recordLength) const {
        header->version_minor = 4;
        header->offset_to_point_data = header->header_size = 375;
        header->point_data_format = static_cast<laszip_U8>(format);
        header->point_data_record_length = static_cast<laszip_U16>(recordLength);
    }

    /// The stream must outlive this.
    void startWriting(std::ostream& stream, std::uint32_t chunkPoints) const {
        call(laszip_set_chunk_size, chunkPoints);
        call(laszip_open_writer_stream, stream, /*compress=*/1, /*do_not_write_header=*/1);
    }

    laszip_header* header = nullptr;
    laszip_point* point = nullptr;

private:
    std::string context_;
    laszip_POINTER handle_ = nullptr;
};

constexpr const char* cannotCompress = "cannot compress the points";

/// Where the parts of LASzip's point lie in a LAS record.
class RecordForm {
public:
    explicit RecordForm(const LasHeader& header)
        : extended_(header.format() >= firstExtendedFormat),
          standard_(standardLayout(header.format()).width),
          extraBytes_(header.recordLength() - standard_) {
        const Layout layout = standardLayout(header.format());
        if (const Field* time = layout.find({"gps_time"})) time_ = time->position;
        if (const Field* red = layout.find({"red"})) colour_ = red->position;
        if (hasWaveform(header.format())) waveform_ = standard_ - sizeof(laszip_point::wave_packet);
        colourBytes_ = (waveform_ != 0 ? waveform_ : standard_) - colour_;
    }

    void toRecord(const laszip_point& point, char* record) const {
        std::memcpy(record, &point, legacyBytes);
        if (extended_) {
            record[14] =
                static_cast<char>(point.extended_return_number | point.extended_number_of_returns << 4);
            record[15] =
                static_cast<char>(point.extended_classification_flags | point.extended_scanner_channel << 4 |
                                  point.scan_direction_flag << 6 | point.edge_of_flight_line << 7);
            store(record + 16, point.extended_classification);
            store(record + 18, point.extended_scan_angle);
            store(record + 20, point.point_source_ID);
        }
        if (time_ != 0) std::memcpy(record + time_, &point.gps_time, sizeof point.gps_time);
        if (colour_ != 0) std::memcpy(record + colour_, point.rgb, colourBytes_);
        if (waveform_ != 0) std::memcpy(record + waveform_, point.wave_packet, sizeof point.wave_packet);
        if (extraBytes_ != 0) std::memcpy(record + standard_, point.extra_bytes, extraBytes_);
    }

    void toPoint(const char* record, laszip_point& point) const {
        std::memcpy(&point, record, legacyBytes);
        if (extended_) {
            const auto returns = load<std::uint8_t>(record + 14), flags = load<std::uint8_t>(record + 15);
            point.extended_point_type = 1;
            point.extended_return_number = returns & 15;
            point.extended_number_of_returns = returns >> 4;
            point.extended_classification_flags = flags & 15;
            point.extended_scanner_channel = flags >> 4 & 3;
            point.scan_direction_flag = flags >> 6 & 1;
            point.edge_of_flight_line = flags >> 7;
            point.extended_classification = load<std::uint8_t>(record + 16);
            point.extended_scan_angle = load<std::int16_t>(record + 18);
            point.point_source_ID = load<std::uint16_t>(record + 20);
            // LASzip refuses a point whose older twins of these fields disagree with them.
            point.classification = 0;
            point.synthetic_flag = flags & 1;
            point.keypoint_flag = flags >> 1 & 1;
            point.withheld_flag = flags >> 2 & 1;
        }
        if (time_ != 0) std::memcpy(&point.gps_time, record + time_, sizeof point.gps_time);
        if (colour_ != 0) std::memcpy(point.rgb, record + colour_, colourBytes_);
        if (waveform_ != 0) std::memcpy(point.wave_packet, record + waveform_, sizeof point.wave_packet);
        if (extraBytes_ != 0) std::memcpy(point.extra_bytes, record + standard_, extraBytes_);
    }

private:
    /// The point starts as a record of format 0 does. Newer formats share its position, intensity and user
    /// data.
    static constexpr std::size_t legacyBytes = 20;

    bool extended_;
    std::size_t standard_, extraBytes_;
    /// 0 for a part that the format lacks. The colour includes near infrared.
    std::size_t time_ = 0, colour_ = 0, waveform_ = 0;
    std::size_t colourBytes_ = 0;
};

/// Stands in for points whose chunks are written elsewhere. Past the place of their table it moves only when
/// told, and it keeps only what comes after its last seek.
class TailOfFile : public std::streambuf {
public:
    std::uint64_t place = 0;
    std::string bytes;

protected:
    int_type overflow(int_type byte) override {
        if (place < tablePlaceBytes) {
            ++place;
        } else {
            bytes += traits_type::to_char_type(byte);
        }
        return byte;
    }
    pos_type seekoff(off_type, std::ios::seekdir, std::ios::openmode) override {
        return static_cast<off_type>(place);
    }
    pos_type seekpos(pos_type wanted, std::ios::openmode) override {
        place = static_cast<std::uint64_t>(wanted);
        bytes.clear();
        return wanted;
    }
};

std::string damageOf(const Path& file) {
    return file.string() + ": damaged: its points cannot be decompressed";
}

std::string readRecords(const Coder& reader, const LasHeader& header, std::uint32_t count) {
    const RecordForm form(header);
    const std::size_t width = header.recordLength();
    std::string records;
    for (std::size_t at = 0; at < count * width; at += width) {
        reader.call(laszip_read_point);
        // A damaged count ends in an error before it has taken much memory.
        if (at == records.size()) records.resize(std::min(count * width, at + lazChunkPoints * width));
        form.toRecord(*reader.point, &records[at]);
    }
    return records;
}

}  // namespace

bool usesLaszip() {
    const char* chosen = std::getenv("STIPPLE_LAZ");
    return chosen == nullptr || std::string_view(chosen) != "pdal";
}

std::string decodeLazRecords(const Path& file, const LasHeader& header, std::uint64_t first,
                             std::uint32_t count) {
    const Coder reader(damageOf(file));
    laszip_BOOL compressed = 0;
    reader.call(laszip_open_reader, file.string().c_str(), &compressed);
    if (reader.header->point_data_format != header.format() ||
        reader.header->point_data_record_length != header.recordLength())
        failIn(file, "has changed since it was opened");
    if (first > 0) reader.call(laszip_seek_point, static_cast<laszip_I64>(first));
    std::string records = readRecords(reader, header, count);
    // It is on entering a chunk that LASzip notices whether the one before ended where it should.
    if (first + count < header.points()) reader.call(laszip_read_point);
    return records;
}

// LASzip reads only whole files, so the chunk becomes one.
std::string decodeLazChunk(const Path& file, const LasHeader& header, std::string_view chunk,
                           std::uint32_t count) {
    LasHeader alone = header;
    for (Vlr& vlr : alone.vlrs) {
        if (vlr.isLaszip())
            store(&vlr.bytes[vlr.bytes.size() - vlr.content().size() + lazChunkPointsAt], count);
    }
    std::string bytes = alone.bytes().append(tablePlaceBytes, '\0').append(chunk);
    store<std::uint64_t>(&bytes[alone.pointOffset()], bytes.size());
    bytes += encodeLazChunkTable(std::array{static_cast<std::uint32_t>(chunk.size())});
    std::istringstream stream(std::move(bytes));
    const Coder reader(damageOf(file));
    laszip_BOOL compressed = 0;
    reader.call(laszip_open_reader_stream, stream, &compressed);
    return readRecords(reader, header, count);
}

Vlr describeCompression(const LasHeader& header) {
    const Coder writer(cannotCompress);
    writer.describe(header.format(), header.recordLength());
    laszip_U8* bytes = nullptr;
    laszip_U32 size = 0;
    writer.call(laszip_create_laszip_vlr, &bytes, &size);
    return Vlr(std::string(bytes, bytes + size));
}

std::string encodeLazChunk(const LasHeader& header, std::string_view records) {
    std::ostringstream stream;
    const Coder writer(cannotCompress);
    writer.describe(header.format(), header.recordLength());
    writer.startWriting(stream, lazChunkPoints);
    const RecordForm form(header);
    for (std::size_t at = 0, width = header.recordLength(); at < records.size(); at += width) {
        form.toPoint(&records[at], *writer.point);
        writer.call(laszip_write_point);
    }
    writer.call(laszip_close_writer);
    const std::string_view all = stream.view();
    return std::string(all.substr(0, load<std::uint64_t>(all.data())).substr(tablePlaceBytes));
}

// LASzip offers no call for the table alone. It takes the size of a chunk from the stream's place, so here it
// writes chunks of one point each to a stream that is where the real chunks would have left it.
std::string encodeLazChunkTable(std::span<const std::uint32_t> chunkBytes) {
    TailOfFile tail;
    std::ostream stream(&tail);
    const Coder writer(cannotCompress);
    writer.describe(0, standardLayout(0).width);
    writer.startWriting(stream, 1);
    for (const std::uint32_t bytes : chunkBytes) {
        writer.call(laszip_write_point);
        tail.place += bytes;
    }
    writer.call(laszip_close_writer);
    return tail.bytes;
}

}  // namespace stipple

#else

namespace stipple {
namespace {

[[noreturn]] void failWithout() {
    fail("this build has no LASzip");
}

}  // namespace

bool usesLaszip() {
    return false;
}

std::string decodeLazRecords(const Path&, const LasHeader&, std::uint64_t, std::uint32_t) {
    failWithout();
}

std::string decodeLazChunk(const Path&, const LasHeader&, std::string_view, std::uint32_t) {
    failWithout();
}

Vlr describeCompression(const LasHeader&) {
    failWithout();
}

std::string encodeLazChunk(const LasHeader&, std::string_view) {
    failWithout();
}

std::string encodeLazChunkTable(std::span<const std::uint32_t>) {
    failWithout();
}

}  // namespace stipple

#endif
