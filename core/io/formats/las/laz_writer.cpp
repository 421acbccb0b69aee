#include "core/io/formats/las/laz_writer.h"

#include <algorithm>
#include <optional>

#include "core/base/parallel.h"
#include "core/base/process.h"
#include "core/io/formats/las/las_fields.h"
#include "core/io/formats/las/laszip.h"
#include "core/io/formats/las/laz_by_pdal.h"
#include "core/io/formats/las/laz_layout.h"

namespace stipple {
namespace {

/// Takes the bytes of a LAS file, and compresses its records on their way to the disk.
class LazOutput final : public OutputFile {
public:
    LazOutput(const Path& file, Path subject, const Progress& progress)
        : OutputFile(file), subject_(std::move(subject)), progress_(progress) {}

    using OutputFile::append;

    void append(std::span<const std::byte> given) override {
        std::string_view bytes(reinterpret_cast<const char*>(given.data()), given.size());
        if (!header_) bytes.remove_prefix(takeHeader(bytes));
        const std::string_view records = bytes.substr(0, recordsEnd_ - taken_);
        records_ += records;
        taken_ += records.size();
        if (!records.empty()) compress();
        put(bytes.substr(records.size()));
    }

    void overwrite(std::uint64_t offset, std::string_view bytes) override {
        if (offset >= recordsEnd_) return OutputFile::overwrite(offset + tailShift_, bytes);
        head_.replace(offset, bytes.size(), bytes);
    }

    void finish() {
        if (taken_ < recordsEnd_) failIn(subject_, "has fewer points than its header claims");
        OutputFile::overwrite(0, bytesBeforeChunks());
    }

private:
    std::string bytesBeforeChunks() const {
        LasHeader header = uncompressedHeader(LasHeader(subject_, head_));
        header.vlrs.push_back(describeCompression(header));
        header.setCompressed(true);
        header.shiftTail(tailShift_);
        return header.bytes().append(reinterpret_cast<const char*>(&tablePlace_), sizeof tablePlace_);
    }

    void put(std::string_view bytes) { OutputFile::append(std::as_bytes(std::span(bytes))); }

    /// Returns how many of the bytes belong to the header. The first must say how long that is.
    std::size_t takeHeader(std::string_view bytes) {
        const std::size_t length = LasHeader::lengthOf(head_.empty() ? bytes : head_);
        bytes = bytes.substr(0, length - head_.size());
        head_ += bytes;
        if (head_.size() == length) start();
        return bytes.size();
    }

    void start() {
        const LasHeader& header = header_.emplace(subject_, head_);
        if (hasWaveform(header.format())) {
            failIn(subject_, "point format {} has waveforms, which cannot be compressed; export to LAS",
                   header.format());
        }
        taken_ = head_.size();
        recordsEnd_ = taken_ + header.points() * header.recordLength();
        put(bytesBeforeChunks());
        if (header.points() == 0) compress();
    }

    /// Does nothing until there is work for every core, or the last record has come.
    void compress() {
        const bool last = taken_ == recordsEnd_;
        const std::size_t chunkBytes = lazChunkPoints * header_->recordLength();
        const std::size_t count = (records_.size() + (last ? chunkBytes - 1 : 0)) / chunkBytes;
        if (!last && count < chunksInRound(*header_)) return;
        progress_.throwIfCancelled();
        std::vector<std::string> chunks(count);
        parallelFor(count, [&](std::size_t chunk) {
            chunks[chunk] =
                encodeLazChunk(*header_, std::string_view(records_).substr(chunk * chunkBytes, chunkBytes));
        });
        records_.erase(0, count * chunkBytes);
        for (const std::string& chunk : chunks) {
            put(chunk);
            chunkSizes_.push_back(static_cast<std::uint32_t>(chunk.size()));
        }
        if (!last) return;
        tablePlace_ = size();
        put(encodeLazChunkTable(chunkSizes_));
        tailShift_ = static_cast<std::int64_t>(size() - recordsEnd_);
    }

    Path subject_;
    const Progress& progress_;
    /// The LAS file's header, as bytes and as it first came.
    std::string head_;
    std::optional<LasHeader> header_;
    /// These two are places in the LAS file.
    std::uint64_t taken_ = 0, recordsEnd_ = 0;
    /// Those that wait to be compressed.
    std::string records_;
    std::vector<std::uint32_t> chunkSizes_;
    std::uint64_t tablePlace_ = 0;
    /// How far what follows the records has moved.
    std::int64_t tailShift_ = 0;
};

}  // namespace

void writeLaz(const Path& file, const Path& subject, const Progress& progress,
              const std::function<void(OutputFile&)>& write) {
    if (usesLaszip()) {
        LazOutput compressing(file, subject, progress);
        write(compressing);
        return compressing.finish();
    }
    const ScratchFolder scratch;
    OutputFile plain(scratch / "plain.las");
    write(plain);
    OutputFile out(file);
    transcodeByPdal(plain.file().path(), subject, out, progress);
}

}  // namespace stipple
