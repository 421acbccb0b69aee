#include "core/io/bags/chunked_file.h"

#include <zlib.h>

#include <algorithm>
#include <deque>

#include "core/base/parallel.h"

namespace stipple {
namespace {

constexpr std::size_t mostChunks = 5'000'000;
/// How many bytes a survey unpacks at a time, and how many are kept for the next reader.
constexpr std::uint64_t batchBytes = 16 << 20;
constexpr std::uint64_t keptBytes = 32 << 20;

/// Neighbouring scans share a chunk, and a scan's times are read apart from its points.
void keepAWhile(std::shared_ptr<const std::string> bytes) {
    static std::mutex mutex;
    static std::deque<std::shared_ptr<const std::string>> kept;
    static std::uint64_t total = 0;
    const std::lock_guard lock(mutex);
    total += bytes->capacity();
    kept.push_back(std::move(bytes));
    for (; total > keptBytes && kept.size() > 1; kept.pop_front()) total -= kept.front()->capacity();
}

}  // namespace

std::shared_ptr<const File> ChunkedFile::file() const {
    const std::lock_guard lock(fileMutex_);
    std::shared_ptr<const File> opened = file_.lock();
    if (!opened) file_ = opened = std::make_shared<const File>(*content_, File::Mode::Read);
    return opened;
}

ChunkedFile::Bytes ChunkedFile::unpacked(std::size_t number) const {
    const Chunk& chunk = chunks_[number];
    const bool checked = chunk.checksum != 0 && !chunk.mayBeCut && chunk.size <= mostUnpackedBytes;
    if (chunk.packing == Packing::None && !checked) return nullptr;
    const std::lock_guard lock(unpackMutexes_[number % unpackMutexes_.size()]);
    if (Bytes known = unpacked_[number].lock()) return known;
    try {
        if (chunk.unpackedSize > mostUnpackedBytes)
            fail("it claims to unpack to more than {} MB", mostUnpackedBytes >> 20);
        auto [bytes, whole] =
            unpack(chunk.packing, ByteReader(file()).skip(chunk.offset).part(chunk.size), chunk.unpackedSize);
        if (!chunk.mayBeCut && (bytes.size() != chunk.unpackedSize || (!whole && chunk.size > 0)))
            fail("its compressed data is damaged");
        if (checked &&
            crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()) != chunk.checksum)
            fail("it is damaged: its checksum is wrong");
        Bytes shared = std::make_shared<const std::string>(std::move(bytes));
        unpacked_[number] = shared;
        keepAWhile(shared);
        return shared;
    } catch (const Error& error) {
        failIn(path(), "the chunk at byte {}: {}", chunk.offset, error.what());
    }
}

ByteReader ChunkedFile::reader(std::size_t number, std::uint64_t offset) const {
    if (Bytes bytes = unpacked(number)) return ByteReader(std::move(bytes)).skip(offset);
    const Chunk& chunk = chunks_[number];
    return ByteReader(file()).skip(chunk.offset).part(chunk.size).skip(offset);
}

ByteReader ChunkedFile::open(const MessagePlace& place) const {
    return reader(place.chunk, place.offset).part(place.size);
}

void ChunkedFile::listChunks(Outline outline, std::uint64_t fileSize, const Progress& progress) {
    if (outline.topics) chunks_.push_back(*outline.topics);
    ByteReader& records = outline.records;
    while (records.left() > 0) {
        progress.throwIfCancelled();
        const std::uint64_t start = records.position();
        try {
            std::optional<Chunk> chunk = nextChunk(records);
            if (!chunk) continue;
            const std::uint64_t claimed = chunk->size;
            chunk->size = std::min(claimed, fileSize - chunk->offset);
            if (chunk->offset == start && !chunks_.empty() && chunks_.back().takesRecordAt(start)) {
                chunks_.back().size += chunk->size;
            } else {
                chunks_.push_back(*chunk);
            }
            records.skip(claimed - (records.position() - chunk->offset));
        } catch (const Overrun& error) {
            if (!outline.finished) break;
            failIn(path(), "the record at byte {} is damaged: {}", start, error.what());
        } catch (const Error& error) {
            failIn(path(), "the record at byte {}: {}", start, error.what());
        }
        if (chunks_.size() > mostChunks) failIn(path(), "has more than {} chunks", mostChunks);
    }
    if (!outline.finished && !chunks_.empty()) chunks_.back().mayBeCut = true;
    unpacked_.resize(chunks_.size());
}

void ChunkedFile::visitChunk(std::size_t number, const Visitor& visit) {
    ByteReader records = reader(number, 0);
    const std::uint64_t start = records.position();
    while (records.left() > 0) {
        std::optional<Message> message;
        try {
            message = nextMessage(records);
        } catch (const Error& error) {
            if (chunks_[number].mayBeCut) return;
            failIn(path(), "a record in the chunk at byte {} is damaged: {}", chunks_[number].offset,
                   error.what());
        }
        if (!message) continue;
        visit(*message->topic, {number, message->bytes.position() - start, message->bytes.left()},
              message->logTime);
    }
}

bool ChunkedFile::survey(const Visitor& visit, Progress& progress) {
    const std::shared_ptr<const File> opened = file();
    const Outline whole = [&] {
        try {
            return outline(ByteReader(opened));
        } catch (const Overrun&) {
            failIn(path(), "truncated: it ends within its header");
        }
    }();
    listChunks(whole, opened->size(), progress);
    for (std::size_t first = 0, end = 0; first < chunks_.size(); first = end) {
        for (std::uint64_t bytes = 0; end < chunks_.size() && bytes < batchBytes; ++end)
            bytes += std::max(chunks_[end].unpackedSize, chunks_[end].size);
        std::vector<Bytes> batch(end - first);
        parallelFor(batch.size(), [&](std::size_t i) { batch[i] = unpacked(first + i); });
        for (std::size_t number = first; number < end; ++number) {
            visitChunk(number, visit);
            progress.advance(chunks_[number].size);
        }
    }
    return whole.finished;
}

}  // namespace stipple
