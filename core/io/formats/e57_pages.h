#pragma once

#include <string>

#include "core/base/file.h"

namespace stipple {

/// An E57 file is pages that each end in a checksum. Its offsets count those, and its lengths do not.
class E57Pages {
public:
    explicit E57Pages(const Path& path);

    const Path& path() const { return file_.path(); }
    std::uint64_t size() const { return size_; }
    /// What describes the scans.
    std::string xml() const;
    /// Returns `count` bytes from `offset` on, and moves `offset` past them.
    std::string take(std::uint64_t& offset, std::size_t count) const;

private:
    File file_;
    std::uint64_t size_, pageSize_ = 0, xmlOffset_ = 0, xmlSize_ = 0;
};

}  // namespace stipple
