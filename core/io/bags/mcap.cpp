// MCAP, version 0. A record is a byte for its kind, a length of 64 bits and that much content.

#include <map>

#include "core/io/bags/chunked_file.h"

namespace stipple {
namespace {

constexpr std::string_view magic = "\x89MCAP0\r\n";

enum class Opcode : std::uint8_t {
    Invalid = 0,
    Schema = 3,
    Channel = 4,
    Message = 5,
    Chunk = 6,
    DataEnd = 15
};

class Mcap final : public ChunkedFile {
public:
    using ChunkedFile::ChunkedFile;

private:
    Outline outline(ByteReader file) const override {
        file.skip(magic.size());
        if (file.left() < magic.size() ||
            ByteReader(file).skip(file.left() - magic.size()).bytes(magic.size()) != magic)
            return {file};
        return {file.part(file.left() - magic.size()), true};
    }

    std::optional<Chunk> nextChunk(ByteReader& records) const override {
        const std::uint64_t start = records.position();
        const auto opcode = records.read<Opcode>();
        // A crash can leave zeros at the end of a file.
        if (opcode == Opcode::Invalid) throw Overrun();
        const auto length = records.read<std::uint64_t>();
        if (opcode == Opcode::Chunk) {
            Chunk chunk;
            // The times of its first and last message.
            records.skip(2 * sizeof(std::uint64_t));
            chunk.unpackedSize = records.read<std::uint64_t>();
            chunk.checksum = records.read<std::uint32_t>();
            chunk.packing = packingNamed(records.name());
            chunk.size = records.read<std::uint64_t>();
            chunk.offset = records.position();
            return chunk;
        }
        // What follows the data only repeats and indexes it.
        records.skip(opcode == Opcode::DataEnd ? records.left() : length);
        if (opcode < Opcode::Schema || opcode > Opcode::Message) return std::nullopt;
        return Chunk{start, records.position() - start};
    }

    std::optional<Message> nextMessage(ByteReader& records) override {
        const auto opcode = records.read<Opcode>();
        if (opcode == Opcode::Invalid) fail("it is of no kind");
        ByteReader content = records.part(records.read<std::uint64_t>());
        if (opcode < Opcode::Schema || opcode > Opcode::Message) return std::nullopt;
        const auto id = content.read<std::uint16_t>();
        if (opcode == Opcode::Schema) {
            types_[id] = content.name();
        } else if (opcode == Opcode::Channel) {
            const std::string& type = types_[content.read<std::uint16_t>()];
            const std::string name = content.name(), encoding = content.name();
            topics_[id] = {name, type,
                           encoding == "cdr"    ? Wire::Cdr
                           : encoding == "ros1" ? Wire::Ros1
                                                : Wire::Unknown};
        } else {
            const auto topic = topics_.find(id);
            if (topic == topics_.end()) fail("a message belongs to no channel");
            // Between its number and the time when it was published.
            const auto logTime = content.skip(sizeof(std::uint32_t)).read<std::uint64_t>();
            return Message{&topic->second, content.skip(sizeof(std::uint64_t)), logTime * 1e-9};
        }
        return std::nullopt;
    }

    std::map<std::uint16_t, std::string> types_;
    std::map<std::uint16_t, Topic> topics_;
};

}  // namespace

std::shared_ptr<BagFile> openMcap(const Path& shownAs, BagContent content) {
    return std::make_shared<Mcap>(shownAs, std::move(content));
}

}  // namespace stipple
