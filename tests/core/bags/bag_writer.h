#pragma once

// Writes synthetic bags from the formats' specifications, for what the stored ones in tests/fixtures/bags
// lack.

#include <array>
#include <bit>

#include "core/io/bags/unpack.h"
#include "core/io/table/layout.h"
#include "tests/support/files.h"

namespace stipple::test {

inline constexpr std::int64_t bagStart = 1'700'000'000;

enum class BagKind { Ros1, Mcap, Sqlite };

/// A message's bytes, value by value.
class MessageWriter {
public:
    MessageWriter(bool cdr, bool bigEndian);

    template <typename Value>
    MessageWriter& put(Value value) {
        while (cdr_ && (bytes.size() - 4) % sizeof value != 0) bytes += '\0';
        auto raw = std::bit_cast<std::array<char, sizeof value>>(value);
        if (bigEndian_) std::ranges::reverse(raw);
        bytes.append(raw.data(), raw.size());
        return *this;
    }
    MessageWriter& text(const std::string& text) { return blob(cdr_ ? text + '\0' : text); }
    MessageWriter& blob(const std::string& data);
    /// `time` is in seconds after bagStart.
    MessageWriter& header(double time, const std::string& frame);
    MessageWriter& pose(const Pose& pose);

    std::string bytes;

private:
    bool cdr_, bigEndian_;
};

struct CloudToWrite {
    Layout layout;
    /// For each field, a value for each record.
    std::vector<std::vector<double>> columns;
    std::uint32_t rows = 1, rowPadding = 0;

    static CloudToWrite of(std::span<const Vec3> points);
    CloudToWrite& with(const std::string& name, Scalar type, std::vector<double> values);
};

class BagWriter {
public:
    explicit BagWriter(BagKind kind, Packing packing = Packing::None) : kind_(kind), packing_(packing) {}

    MessageWriter message() const { return {kind_ != BagKind::Ros1, kind_ != BagKind::Ros1 && bigEndian}; }
    /// `type` is as ROS 1 spells it.
    void add(const std::string& topic, const std::string& type, const MessageWriter& message);
    void addCloud(double time, const CloudToWrite& cloud, const std::string& topic = "/points",
                  const std::string& frame = "lidar");
    /// Static with no time.
    void addTransform(std::optional<double> time, const std::string& parent, const std::string& child,
                      const Pose& pose);
    /// PoseStamped if `body` is empty.
    void addOdometry(const std::string& topic, double time, const std::string& body, const Pose& pose);

    /// Adds the kind's extension, and returns the file.
    Path write(const Path& stem) const;

    bool bigEndian = false;
    std::size_t chunkBytes = 5000;
    /// As a crash leaves it: with no index, and in a ROS 1 bag with the last chunk's lengths still 0.
    bool unclosed = false;

private:
    struct Message {
        std::uint16_t topic;
        std::string bytes;
    };

    std::string ros1() const;
    std::string mcap() const;
    void sqlite(const Path& file) const;

    BagKind kind_;
    Packing packing_;
    std::vector<std::pair<std::string, std::string>> topics_;
    std::vector<Message> messages_;
};

}  // namespace stipple::test
