#include "core/io/output/output_file.h"

#include <algorithm>
#include <vector>

namespace stipple {

void OutputFile::append(std::span<const std::byte> bytes) {
    file_.write(size_, bytes);
    size_ += bytes.size();
}

void OutputFile::overwrite(std::uint64_t offset, std::string_view bytes) {
    file_.write(offset, std::as_bytes(std::span(bytes)));
}

void OutputFile::copy(const File& source, std::uint64_t from, std::uint64_t to) {
    constexpr std::uint64_t step = 1 << 20;
    std::vector<std::byte> bytes;
    for (; from < to; from += step) {
        bytes.resize(std::min(step, to - from));
        source.read(from, bytes);
        append(bytes);
    }
}

void OutputFile::copy(const File& source, std::uint64_t to,
                      const std::map<std::uint64_t, std::string>& insertions) {
    std::uint64_t from = 0;
    for (const auto& [offset, text] : insertions) {
        copy(source, std::exchange(from, offset), offset);
        append(text);
    }
    copy(source, from, to);
}

}  // namespace stipple
