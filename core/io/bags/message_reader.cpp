#include "core/io/bags/message_reader.h"

#include "core/io/bags/unpack.h"
#include "core/io/poses/pose_file.h"

namespace stipple {
namespace {

/// A thread keeps its last, as a cloud is opened for its header, its times and its points in turn.
std::shared_ptr<const std::string> unpackedMessage(const StoredMessage& message, const ByteReader& packed) {
    thread_local std::weak_ptr<const BagFile> file;
    thread_local std::pair<std::uint64_t, std::uint64_t> place;
    thread_local std::shared_ptr<const std::string> bytes;
    const std::pair wanted(message.place.chunk, message.place.offset);
    if (file.lock() == message.file && place == wanted) return bytes;
    Unpacked unpacked = unpack(Packing::Zstd, packed, 3 * packed.left());
    if (!unpacked.whole) fail("its compressed data is damaged");
    bytes = std::make_shared<const std::string>(std::move(unpacked.bytes));
    file = message.file;
    place = wanted;
    return bytes;
}

}  // namespace

MessageReader::MessageReader(const StoredMessage& message)
    : bytes_(message.file->open(message.place)), wire_(message.wire) {
    if (wire_ != Wire::Cdr) return;
    const ByteReader whole = bytes_;
    auto form = bytes_.read<std::uint32_t>();
    // rosbag2 can compress each message by itself.
    if (constexpr std::uint32_t zstdMagic = 0xfd2fb528; form == zstdMagic) {
        bytes_ = ByteReader(unpackedMessage(message, whole));
        form = bytes_.read<std::uint32_t>();
    }
    // The first two bytes are 0 0 for big-endian values, and 0 1 for little-endian ones.
    if ((form & 0xfeff) != 0) fail("it is not in plain CDR");
    bigEndian_ = (form & 0x100) == 0;
    origin_ = bytes_.position();
}

void MessageReader::align(std::size_t size) {
    if (aligned()) bytes_.skip((origin_ - bytes_.position()) % size);
}

std::string MessageReader::text() {
    constexpr std::uint64_t longest = 4096;
    ByteReader letters = blob();
    if (letters.left() > longest) fail("a name is longer than {} bytes", longest);
    const std::string_view text = letters.bytes(letters.left());
    return std::string(text.substr(0, text.find('\0')));
}

std::string MessageReader::frame() {
    const std::string name = text();
    return name.substr(name.starts_with('/') ? 1 : 0);
}

MessageHeader MessageReader::header() {
    // Only ROS 1 numbers its messages.
    if (wire_ == Wire::Ros1) read<std::uint32_t>();
    const std::int64_t seconds = read<std::uint32_t>(), nanoseconds = read<std::uint32_t>();
    return {seconds * 1'000'000'000 + nanoseconds, frame()};
}

std::optional<Pose> MessageReader::pose() {
    const Vec3 position{read<double>(), read<double>(), read<double>()};
    std::array<double, 4> quaternion{};
    double squares = 0;
    for (double& part : quaternion) {
        part = read<double>();
        squares += part * part;
    }
    if (!position.finite() || !std::isnormal(squares)) return std::nullopt;
    return poseFromQuaternion(position, quaternion);
}

}  // namespace stipple
