#pragma once

#include <array>
#include <mutex>
#include <optional>
#include <vector>

#include "core/io/bags/bag_file.h"
#include "core/io/bags/unpack.h"

namespace stipple {

/// What ROS 1 bags and MCAP share: a row of records, some of which are compressed rows of records. This
/// unpacks those on all cores, and tells a cut from damage.
class ChunkedFile : public BagFile {
public:
    ChunkedFile(Path path, BagContent content) : BagFile(std::move(path)), content_(std::move(content)) {}

    bool survey(const Visitor& visit, Progress& progress) final;
    ByteReader open(const MessagePlace& place) const final;

protected:
    /// A row of records: a chunk's content, or records that lie in no chunk.
    struct Chunk {
        /// In the file, which it may claim to outlast.
        std::uint64_t offset = 0, size = 0;
        Packing packing = Packing::None;
        std::uint64_t unpackedSize = 0;
        /// CRC-32 of the unpacked bytes, or 0.
        std::uint32_t checksum = 0;
        /// It may end anywhere.
        bool mayBeCut = false;

        /// Records that lie in no chunk are gathered in short runs.
        bool takesRecordAt(std::uint64_t start) const {
            return packing == Packing::None && checksum == 0 && offset + size == start && size < 1 << 20;
        }
    };

    struct Outline {
        /// The records at the top level.
        ByteReader records;
        /// Whether the recorder closed the file.
        bool finished = false;
        /// To be read first.
        std::optional<Chunk> topics;
    };

    struct Message {
        const Topic* topic;
        ByteReader bytes;
        double logTime;
    };

    virtual Outline outline(ByteReader file) const = 0;
    /// Reads a record at the top level, and returns the records that it holds or is, unless they are of no
    /// use. A chunk's content may be left unread.
    virtual std::optional<Chunk> nextChunk(ByteReader& records) const = 0;
    /// Reads a record of a chunk, and takes note of a topic.
    virtual std::optional<Message> nextMessage(ByteReader& records) = 0;

private:
    using Bytes = std::shared_ptr<const std::string>;

    void listChunks(Outline outline, std::uint64_t fileSize, const Progress& progress);
    void visitChunk(std::size_t number, const Visitor& visit);
    std::shared_ptr<const File> file() const;
    /// Null for a chunk that is read in place.
    Bytes unpacked(std::size_t number) const;
    ByteReader reader(std::size_t number, std::uint64_t offset) const;

    BagContent content_;
    std::vector<Chunk> chunks_;
    /// Open only while it is read, as a recording may have thousands of files.
    mutable std::weak_ptr<const File> file_;
    mutable std::mutex fileMutex_;
    mutable std::vector<std::weak_ptr<const std::string>> unpacked_;
    /// A chunk has the one at its number's remainder.
    mutable std::array<std::mutex, 64> unpackMutexes_;
};

}  // namespace stipple
