#pragma once

// As much of ZIP as numpy's .npz files use: members that are stored or deflated.

#include <memory>
#include <optional>
#include <vector>

#include "core/io/output/output_file.h"

namespace stipple {

/// A whole file, or a member of a ZIP file.
struct StoredBytes {
    Path file;
    /// Empty for a whole file.
    std::string member;
    std::uint64_t offset = 0, storedSize = 0;
    /// Once inflated.
    std::uint64_t size = 0;
    bool deflated = false;
    std::optional<std::uint32_t> crc;

    /// For a message.
    Path place() const { return member.empty() ? file : Path(file.string() + ", " + member); }
};

/// A `member` is the name that writeZip() will give it.
StoredBytes wholeFile(const Path& file, std::string member = {});
std::vector<StoredBytes> zipMembers(const Path& file);
void writeZip(std::span<const StoredBytes> members, OutputFile& out);

/// Reads from start to end. A member that is read whole is held to its checksum.
class ByteStream {
public:
    explicit ByteStream(StoredBytes bytes);
    ByteStream(ByteStream&&) noexcept;
    ~ByteStream();

    /// The view lasts until the next call.
    std::string_view read(std::size_t count);
    void skip(std::uint64_t count);

private:
    class Inflater;

    StoredBytes bytes_;
    File file_;
    std::unique_ptr<Inflater> inflater_;
    std::string buffer_;
    std::uint64_t done_ = 0;
    std::uint32_t crc_ = 0;
};

}  // namespace stipple
