#pragma once

#include <map>
#include <string>
#include <string_view>

#include "core/base/file.h"

namespace stipple {

/// A new file that is written from start to end.
class OutputFile {
public:
    explicit OutputFile(const Path& path) : file_(path, File::Mode::Create) {}
    virtual ~OutputFile() = default;

    const File& file() const { return file_; }
    std::uint64_t size() const { return size_; }

    virtual void append(std::span<const std::byte> bytes);
    void append(std::string_view bytes) { append(std::as_bytes(std::span(bytes))); }
    /// Replaces bytes that were appended.
    virtual void overwrite(std::uint64_t offset, std::string_view bytes);
    /// Appends bytes `from` up to `to` of `source`.
    void copy(const File& source, std::uint64_t from, std::uint64_t to);
    /// The same from the start of `source`, with texts inserted at their offsets.
    void copy(const File& source, std::uint64_t to, const std::map<std::uint64_t, std::string>& insertions);
    void copyRest(const File& source, std::uint64_t from) { copy(source, from, source.size()); }

private:
    File file_;
    std::uint64_t size_ = 0;
};

}  // namespace stipple
