// Version 2.0 of ROS 1's format. A record is a header of name=value fields and then data, each after its
// length.

#include <map>

#include "core/io/bags/chunked_file.h"

namespace stipple {
namespace {

enum class Operation : std::uint8_t { Message = 2, BagHeader = 3, Chunk = 5, Connection = 7 };

class NamedValues {
public:
    explicit NamedValues(ByteReader fields) : fields_(std::move(fields)) {}

    std::optional<ByteReader> find(std::string_view name) const {
        for (ByteReader rest = fields_; rest.left() > 0;) {
            ByteReader field = rest.part(rest.read<std::uint32_t>());
            if (field.left() > name.size() && field.bytes(name.size()) == name && field.read<char>() == '=')
                return field;
        }
        return std::nullopt;
    }

    ByteReader operator[](std::string_view name) const {
        std::optional<ByteReader> value = find(name);
        if (!value) fail("its header has no \"{}\"", name);
        return *value;
    }

    std::string text(std::string_view name) const {
        constexpr std::uint64_t longest = 4096;
        ByteReader value = (*this)[name];
        return std::string(value.bytes(std::min(value.left(), longest)));
    }

private:
    ByteReader fields_;
};

NamedValues readHeader(ByteReader& records) {
    const auto length = records.read<std::uint32_t>();
    // A crash can leave zeros at the end of a file.
    if (length == 0) throw Overrun();
    return NamedValues(records.part(length));
}

class Ros1Bag final : public ChunkedFile {
public:
    using ChunkedFile::ChunkedFile;

private:
    Outline outline(ByteReader file) const override {
        const NamedValues header = readHeader(file.skip(std::string_view("#ROSBAG V2.0\n").size()));
        file.skip(file.read<std::uint32_t>());
        if (header.find("encryptor") && header.text("encryptor").find("NoEncryptor") == std::string::npos)
            failIn(path(), "is encrypted; `rosbag decrypt` undoes that");
        // The recorder fills this in when it closes the file.
        std::optional<ByteReader> indexField = header.find("index_pos");
        const auto index = indexField ? indexField->read<std::uint64_t>() : 0;
        if (index < file.position() || index - file.position() > file.left()) return {file};
        ByteReader records = file.part(index - file.position());
        return {records, true, Chunk{.offset = index, .size = file.left(), .mayBeCut = true}};
    }

    std::optional<Chunk> nextChunk(ByteReader& records) const override {
        const std::uint64_t start = records.position();
        const NamedValues header = readHeader(records);
        const auto size = records.read<std::uint32_t>();
        const auto operation = header["op"].read<Operation>();
        if (operation == Operation::Chunk) {
            Chunk chunk{records.position(), size, packingNamed(header.text("compression")),
                        header["size"].read<std::uint32_t>()};
            // The lengths stay 0 until the chunk is closed, so one that was open runs to the end.
            if (size == 0 && chunk.packing != Packing::None) chunk.size = records.left();
            return chunk;
        }
        records.skip(size);
        if (operation != Operation::Message && operation != Operation::Connection) return std::nullopt;
        return Chunk{start, records.position() - start};
    }

    std::optional<Message> nextMessage(ByteReader& records) override {
        const NamedValues header = readHeader(records);
        const ByteReader data = records.part(records.read<std::uint32_t>());
        const auto operation = header["op"].read<Operation>();
        if (operation != Operation::Message && operation != Operation::Connection) return std::nullopt;
        const auto connection = header["conn"].read<std::uint32_t>();
        if (operation == Operation::Connection) {
            topics_.emplace(connection,
                            Topic{header.text("topic"), NamedValues(data).text("type"), Wire::Ros1});
            if (topics_.size() > mostTopics) fail("there are more than {} connections", mostTopics);
            return std::nullopt;
        }
        const auto topic = topics_.find(connection);
        if (topic == topics_.end()) fail("a message belongs to no connection");
        const auto [seconds, nanoseconds] = header["time"].read<std::array<std::uint32_t, 2>>();
        return Message{&topic->second, data, seconds + nanoseconds * 1e-9};
    }

    std::map<std::uint32_t, Topic> topics_;
};

}  // namespace

std::shared_ptr<BagFile> openRos1Bag(const Path& shownAs, BagContent content) {
    return std::make_shared<Ros1Bag>(shownAs, std::move(content));
}

}  // namespace stipple
