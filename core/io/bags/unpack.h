#pragma once

#include "core/io/bags/byte_reader.h"

namespace stipple {

enum class Packing { None, Bz2, Lz4, Zstd };

/// The most that one chunk or message may unpack to.
inline constexpr std::uint64_t mostUnpackedBytes = 256 << 20;

/// By the name that ROS 1 and MCAP use. Throws Error for another.
Packing packingNamed(const std::string& name);

/// Decompresses a stream piece by piece.
class Unpacker {
public:
    Unpacker(Packing packing, ByteReader packed);

    /// Returns how much it wrote, which is less than `out` only at the stream's end, a cut or damage.
    std::size_t fill(std::span<char> out);
    /// Whether what was written so far ends where the stream does.
    bool whole() const { return state_ == State::Ended; }

    enum class State { Going, Ended, Damaged };
    /// Takes from the front of its input and fills the front of its output, and shortens both by that.
    using Step = std::function<State(std::string_view& in, std::span<char>& out)>;

private:
    ByteReader packed_;
    std::string_view pending_;
    Step step_;
    State state_ = State::Going;
};

struct Unpacked {
    std::string bytes;
    bool whole = false;
};

/// As much as can be had. `expected` only saves time. Throws Error past mostUnpackedBytes.
Unpacked unpack(Packing packing, ByteReader packed, std::uint64_t expected);

}  // namespace stipple
