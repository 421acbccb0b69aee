#include "core/io/bags/unpack.h"

#include <bzlib.h>
#include <lz4frame.h>
#include <zstd.h>

#include <algorithm>

#include "core/io/text/cells.h"

namespace stipple {
namespace {

using State = Unpacker::State;

constexpr std::uint64_t largestRead = 8 << 20;

void advance(std::string_view& in, std::size_t taken, std::span<char>& out, std::size_t written) {
    in.remove_prefix(taken);
    out = out.subspan(written);
}

State copyStep(std::string_view& in, std::span<char>& out) {
    const std::size_t count = in.copy(out.data(), out.size());
    advance(in, count, out, count);
    return in.empty() ? State::Ended : State::Going;
}

Unpacker::Step bz2Step() {
    const std::shared_ptr<bz_stream> stream(new bz_stream{}, [](bz_stream* used) {
        BZ2_bzDecompressEnd(used);
        delete used;
    });
    if (BZ2_bzDecompressInit(stream.get(), 0, 0) != BZ_OK) throw std::bad_alloc();
    return [stream](std::string_view& in, std::span<char>& out) {
        stream->next_in = const_cast<char*>(in.data());
        stream->avail_in = in.size();
        stream->next_out = out.data();
        stream->avail_out = out.size();
        const int result = BZ2_bzDecompress(stream.get());
        advance(in, in.size() - stream->avail_in, out, out.size() - stream->avail_out);
        return result == BZ_OK ? State::Going : result == BZ_STREAM_END ? State::Ended : State::Damaged;
    };
}

Unpacker::Step lz4Step() {
    LZ4F_dctx* created = nullptr;
    if (LZ4F_isError(LZ4F_createDecompressionContext(&created, LZ4F_VERSION))) throw std::bad_alloc();
    const std::shared_ptr<LZ4F_dctx> context(created, LZ4F_freeDecompressionContext);
    return [context](std::string_view& in, std::span<char>& out) {
        std::size_t taken = in.size(), written = out.size();
        const std::size_t result =
            LZ4F_decompress(context.get(), out.data(), &written, in.data(), &taken, nullptr);
        advance(in, taken, out, written);
        return LZ4F_isError(result) ? State::Damaged : result == 0 ? State::Ended : State::Going;
    };
}

Unpacker::Step zstdStep() {
    const std::shared_ptr<ZSTD_DCtx> context(ZSTD_createDCtx(), ZSTD_freeDCtx);
    if (!context) throw std::bad_alloc();
    return [context](std::string_view& in, std::span<char>& out) {
        ZSTD_inBuffer from{in.data(), in.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t result = ZSTD_decompressStream(context.get(), &to, &from);
        advance(in, from.pos, out, to.pos);
        return ZSTD_isError(result) ? State::Damaged : result == 0 ? State::Ended : State::Going;
    };
}

}  // namespace

Packing packingNamed(const std::string& name) {
    if (name.empty() || name == "none") return Packing::None;
    if (name == "bz2") return Packing::Bz2;
    if (name == "lz4") return Packing::Lz4;
    if (name == "zstd") return Packing::Zstd;
    fail("it is compressed with \"{}\", and Stipple knows bz2, lz4 and zstd", excerpt(name));
}

Unpacker::Unpacker(Packing packing, ByteReader packed)
    : packed_(std::move(packed)),
      step_(packing == Packing::Bz2    ? bz2Step()
            : packing == Packing::Lz4  ? lz4Step()
            : packing == Packing::Zstd ? zstdStep()
                                       : copyStep) {}

std::size_t Unpacker::fill(std::span<char> out) {
    const std::size_t room = out.size();
    while (!out.empty() && state_ != State::Damaged) {
        if (pending_.empty()) pending_ = packed_.bytes(std::min(packed_.left(), largestRead));
        if (pending_.empty() && state_ == State::Ended) break;
        const std::size_t before = pending_.size() + out.size();
        state_ = step_(pending_, out);
        if (pending_.size() + out.size() == before) break;
    }
    return room - out.size();
}

Unpacked unpack(Packing packing, ByteReader packed, std::uint64_t expected) {
    constexpr std::uint64_t smallestRoom = 4096;
    Unpacker unpacker(packing, std::move(packed));
    std::string bytes;
    // A header's claim gets little memory on trust. With a byte to spare, one pass also sees the end.
    for (std::size_t room = std::clamp(expected, smallestRoom, 4 * largestRead) + 1;;
         room = std::min(2 * room, mostUnpackedBytes + 1)) {
        const std::size_t filled = bytes.size();
        bytes.resize(room);
        bytes.resize(filled + unpacker.fill(std::span(bytes).subspan(filled)));
        if (bytes.size() < room) return {std::move(bytes), unpacker.whole()};
        if (room > mostUnpackedBytes) fail("it unpacks to more than {} MB", mostUnpackedBytes >> 20);
    }
}

}  // namespace stipple
