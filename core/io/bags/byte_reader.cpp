#include "core/io/bags/byte_reader.h"

#include <algorithm>

namespace stipple {
namespace {

constexpr std::uint64_t smallestFetch = 4096;
constexpr std::uint32_t longestName = 4096;

}  // namespace

ByteReader::ByteReader(std::shared_ptr<const std::string> bytes)
    : window_(std::move(bytes)), end_(window_->size()) {}

ByteReader::ByteReader(const std::shared_ptr<const File>& file)
    : ByteReader([file](std::uint64_t offset,
                        std::span<char> bytes) { file->read(offset, std::as_writable_bytes(bytes)); },
                 file->size()) {}

ByteReader::ByteReader(Fetch fetch, std::uint64_t size)
    : fetch_(std::make_shared<const Fetch>(std::move(fetch))), end_(size) {}

std::string_view ByteReader::bytes(std::uint64_t count) {
    if (count > left()) throw Overrun();
    if (!window_ || position_ + count > windowStart_ + window_->size()) {
        std::string fetched(std::min(std::max(count, smallestFetch), left()), '\0');
        (*fetch_)(position_, fetched);
        window_ = std::make_shared<const std::string>(std::move(fetched));
        windowStart_ = position_;
    }
    return std::string_view(*window_).substr(std::exchange(position_, position_ + count) - windowStart_,
                                             count);
}

ByteReader& ByteReader::skip(std::uint64_t count) {
    if (count > left()) throw Overrun();
    position_ += count;
    return *this;
}

ByteReader ByteReader::part(std::uint64_t count) {
    ByteReader part = *this;
    part.end_ = skip(count).position_;
    return part;
}

std::string ByteReader::name() {
    const auto length = read<std::uint32_t>();
    if (length > longestName && length <= left()) fail("a name is longer than {} bytes", longestName);
    return std::string(bytes(length));
}

}  // namespace stipple
