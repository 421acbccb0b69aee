#pragma once

#include <cstdint>
#include <cstring>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "core/base/file.h"

namespace stipple {

/// Something claims more bytes than are left. Only the caller knows whether that is a cut or damage.
class Overrun : public Error {
public:
    Overrun() : Error("it claims more bytes than it has") {}
};

/// Reads forwards through bytes in memory or on disk. It fetches only the neighbourhood of what is asked
/// for, so skipping a message costs nothing. A copy goes on by itself.
class ByteReader {
public:
    using Fetch = std::function<void(std::uint64_t offset, std::span<char> bytes)>;

    explicit ByteReader(std::shared_ptr<const std::string> bytes);
    explicit ByteReader(const std::shared_ptr<const File>& file);
    ByteReader(Fetch fetch, std::uint64_t size);

    /// From the start of the file or memory, even in a part().
    std::uint64_t position() const { return position_; }
    std::uint64_t left() const { return end_ - position_; }

    /// Valid until this reader reads again. This and the following throw Overrun.
    std::string_view bytes(std::uint64_t count);
    ByteReader& skip(std::uint64_t count);
    /// Passes over the next bytes, and returns a reader of only those.
    ByteReader part(std::uint64_t count);

    /// Little-endian.
    template <typename Value>
    Value read() {
        Value value;
        std::memcpy(&value, bytes(sizeof value).data(), sizeof value);
        return value;
    }
    /// After its length in 32 bits. Throws Error for one that is too long to be a name.
    std::string name();

private:
    std::shared_ptr<const Fetch> fetch_;
    std::shared_ptr<const std::string> window_;
    std::uint64_t windowStart_ = 0;
    std::uint64_t position_ = 0;
    std::uint64_t end_ = 0;
};

}  // namespace stipple
