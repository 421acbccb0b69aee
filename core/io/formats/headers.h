#pragma once

#include "core/io/table/layout.h"

namespace stipple {

/// The headers of new files with little-endian records. A `remark` becomes a comment.
std::string pcdHeader(const Layout& layout, std::uint64_t points, const std::string& remark);
std::string plyHeader(const Layout& layout, std::uint64_t points, const std::string& remark);

}  // namespace stipple
