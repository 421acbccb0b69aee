#include "core/store/codec.h"

#include <xxhash.h>
#include <zstd.h>
#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
// The same hashes, with the widest instructions of the machine.
#include <xxh_x86dispatch.h>
#endif

#include <algorithm>
#include <cstring>
#include <memory>

#include "core/base/error.h"

namespace stipple {
namespace {

/// Far above what a node or a segment's table holds, so that damage cannot ask for gigabytes.
constexpr std::size_t maxValues = std::size_t{1} << 22;
constexpr std::size_t maxUnpackedBytes = std::size_t{64} << 20;
constexpr std::size_t longestNumberBytes = 10;

[[noreturn]] void failDamaged() {
    fail("a block of the label store is damaged");
}

/// zstd's levels. The quick one leaves out entropy coding, for the blobs that imports and strokes wait for.
enum Effort { Usual = 1, Quick = -20 };

Blob compress(BlobView raw, Effort effort = Usual) {
    thread_local const auto context = [] {
        std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> made(ZSTD_createCCtx(), ZSTD_freeCCtx);
        ZSTD_CCtx_setParameter(made.get(), ZSTD_c_checksumFlag, 1);
        return made;
    }();
    ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, effort);
    thread_local Blob room;
    room.resize(std::max(room.size(), ZSTD_compressBound(raw.size())));
    const std::size_t size = ZSTD_compress2(context.get(), room.data(), room.size(), raw.data(), raw.size());
    if (ZSTD_isError(size) != 0) fail("cannot compress labels: {}", ZSTD_getErrorName(size));
    return {room.begin(), room.begin() + static_cast<std::ptrdiff_t>(size)};
}

/// The result holds until this thread's next call.
BlobView decompress(BlobView blob) {
    thread_local const std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context(ZSTD_createDCtx(),
                                                                                    ZSTD_freeDCtx);
    thread_local Blob room;
    const auto size = ZSTD_getFrameContentSize(blob.data(), blob.size());
    if (size > maxUnpackedBytes) failDamaged();
    room.resize(std::max<std::size_t>(room.size(), size));
    if (ZSTD_decompressDCtx(context.get(), room.data(), size, blob.data(), blob.size()) != size)
        failDamaged();
    return {room.data(), size};
}

/// Writes numbers at seven bits a byte, low bits first. One at a time on a thread.
class NumberWriter {
public:
    explicit NumberWriter(std::size_t mostNumbers) {
        thread_local Blob room;
        room.resize(std::max(room.size(), mostNumbers * longestNumberBytes));
        begin_ = next_ = room.data();
    }

    void put(std::uint64_t number) {
        for (; number >= 128; number >>= 7) *next_++ = static_cast<std::byte>(number | 128);
        *next_++ = static_cast<std::byte>(number);
    }

    /// Takes at most 2 * labels.size() + 1 numbers.
    void putRuns(std::span<const Label> labels) {
        put(labels.size());
        for (auto run = labels.begin(); run != labels.end();) {
            const auto next =
                std::find_if(run, labels.end(), [label = *run](Label other) { return other != label; });
            put(*run);
            put(next - run);
            run = next;
        }
    }

    Blob finish(Effort effort = Usual) const { return compress({begin_, next_}, effort); }

private:
    std::byte* begin_;
    std::byte* next_;
};

class NumberReader {
public:
    explicit NumberReader(BlobView blob) : rest_(decompress(blob)) {}

    std::uint64_t get() {
        std::uint64_t number = 0;
        for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
            const auto byte = static_cast<std::uint64_t>(rest_.front());
            rest_ = rest_.subspan(1);
            number |= (byte & 127) << shift;
            if (byte < 128) return number;
        }
        failDamaged();
    }

    std::uint32_t getCount(std::size_t most = maxValues) {
        const std::uint64_t count = get();
        if (count > most) failDamaged();
        return static_cast<std::uint32_t>(count);
    }

    std::vector<Label> getRuns() {
        // Most runs are short: writing a fixed number of labels for each spares a mispredicted loop.
        constexpr std::size_t overrun = 16;
        const std::size_t size = getCount();
        std::vector<Label> labels(size + overrun);
        for (std::size_t slot = 0; slot < size;) {
            const auto label = static_cast<Label>(get());
            const std::size_t end = slot + getCount(size - slot);
            for (; slot < end; slot += overrun) std::fill_n(&labels[slot], overrun, label);
            slot = end;
        }
        labels.resize(size);
        return labels;
    }

private:
    BlobView rest_;
};

}  // namespace

Blob packLabels(const NodeLabels& labels) {
    NumberWriter writer(2 * (labels.runs.size() + labels.labels.size() + 1));
    writer.put(labels.runs.size());
    for (const ScanRun& run : labels.runs) {
        writer.put(run.scan);
        writer.put(run.range.size());
    }
    writer.putRuns(labels.labels);
    return writer.finish(Quick);
}

NodeLabels unpackLabels(BlobView blob) {
    NumberReader reader(blob);
    NodeLabels labels;
    labels.runs.resize(reader.getCount());
    std::uint32_t end = 0;
    for (ScanRun& run : labels.runs) {
        run.scan = reader.getCount(UINT32_MAX);
        run.range.begin = end;
        run.range.end = end += reader.getCount(maxValues - end);
    }
    labels.labels = reader.getRuns();
    if (labels.labels.size() != end) failDamaged();
    return labels;
}

Blob packChange(std::span<const Label> change) {
    NumberWriter writer(2 * change.size() + 1);
    writer.putRuns(change);
    return writer.finish();
}

std::vector<Label> unpackChange(BlobView blob) {
    return NumberReader(blob).getRuns();
}

// Steps from one index to the next, which wrap round at the start of each scan.
Blob packIndices(std::span<const std::uint32_t> indices) {
    NumberWriter writer(indices.size() + 1);
    writer.put(indices.size());
    std::uint32_t last = 0;
    for (const std::uint32_t index : indices) writer.put(index - std::exchange(last, index));
    return writer.finish(Quick);
}

std::vector<std::uint32_t> unpackIndices(BlobView blob) {
    NumberReader reader(blob);
    std::vector<std::uint32_t> indices(reader.getCount());
    std::uint32_t last = 0;
    for (std::uint32_t& index : indices) index = last += static_cast<std::uint32_t>(reader.get());
    return indices;
}

Blob packTally(const Tally& tally) {
    NumberWriter writer(2 * tally.entries().size() + 1);
    writer.put(tally.entries().size());
    for (const auto& [label, points] : tally.entries()) {
        writer.put(label);
        writer.put(points);
    }
    return writer.finish();
}

Tally unpackTally(BlobView blob) {
    NumberReader reader(blob);
    Tally tally;
    for (std::uint32_t left = reader.getCount(); left > 0; --left) {
        const auto label = static_cast<Label>(reader.get());
        tally.add(label, reader.getCount(UINT32_MAX));
    }
    return tally;
}

static_assert(sizeof(Segment::Header) == 104 && sizeof(Node) == 112,
              "these layouts are part of the project format");

Blob packSegment(const Segment& segment) {
    Blob raw(sizeof segment.header + segment.nodes.size() * sizeof(Node));
    std::memcpy(raw.data(), &segment.header, sizeof segment.header);
    std::ranges::copy(std::as_bytes(std::span(segment.nodes)), raw.data() + sizeof segment.header);
    return compress(raw);
}

Segment unpackSegment(BlobView blob) {
    const BlobView raw = decompress(blob);
    Segment segment;
    if (raw.size() % sizeof(Node) != sizeof segment.header) failDamaged();
    std::memcpy(&segment.header, raw.data(), sizeof segment.header);
    segment.nodes.resize(raw.size() / sizeof(Node));
    std::ranges::copy(raw.subspan(sizeof segment.header),
                      std::as_writable_bytes(std::span(segment.nodes)).begin());

    if (segment.nodes.size() + segment.header.looseBlocks > maxNodesPerSegment) failDamaged();
    if (!(segment.header.step > 0 && segment.header.step < 1e40)) failDamaged();
    for (std::size_t place = 0; place < segment.nodes.size(); ++place) {
        const Node& node = segment.nodes[place];
        const bool childrenFollow =
            node.firstChild > place && std::size_t{node.firstChild} + node.children <= segment.nodes.size();
        const bool scansFit = segment.header.firstScan <= node.firstScan && node.firstScan <= node.lastScan &&
                              node.lastScan <= segment.header.lastScan;
        const bool placed =
            node.origin.finite() && node.bounds.size().finite() && !node.bounds.empty() && node.gap >= 0;
        if (node.points > maxValues || !childrenFollow || !scansFit || !placed) failDamaged();
    }
    return segment;
}

std::uint64_t checksumOf(BlobView bytes) {
    return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace stipple
