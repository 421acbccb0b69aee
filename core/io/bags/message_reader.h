#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <optional>

#include "core/io/bags/bag_file.h"
#include "core/model/geometry.h"

namespace stipple {

/// std_msgs/Header.
struct MessageHeader {
    std::int64_t nanoseconds = 0;
    /// Without the slash that ROS 1 allowed in front.
    std::string frame;

    double time() const {
        const std::int64_t seconds = nanoseconds / 1'000'000'000;
        return seconds + nanoseconds % 1'000'000'000 * 1e-9;
    }
};

/// Reads a message's values in order, from ROS 1's packed form or ROS 2's aligned CDR. Its errors name no
/// file.
class MessageReader {
public:
    explicit MessageReader(const StoredMessage& message);

    template <typename Value>
    Value read() {
        align(sizeof(Value));
        auto raw = bytes_.read<std::array<char, sizeof(Value)>>();
        if (bigEndian_) std::ranges::reverse(raw);
        return std::bit_cast<Value>(raw);
    }
    std::string text();
    std::string frame();
    MessageHeader header();
    /// geometry_msgs/Pose or Transform. Nothing for one that is not finite or whose quaternion is zero.
    std::optional<Pose> pose();
    /// A uint8[] of any length.
    ByteReader blob() { return bytes_.part(read<std::uint32_t>()); }

    bool aligned() const { return wire_ == Wire::Cdr; }
    bool bigEndian() const { return bigEndian_; }
    const ByteReader& rest() const { return bytes_; }

private:
    void align(std::size_t size);

    ByteReader bytes_;
    Wire wire_;
    bool bigEndian_ = false;
    /// Alignment counts from here.
    std::uint64_t origin_ = 0;
};

}  // namespace stipple
