#pragma once

#include "core/base/error.h"

namespace stipple {

/// To which options can be added after a "?". Every byte is escaped, so that none means anything to SQLite.
inline std::string sqliteUriOf(const Path& file) {
    std::string uri = "file:";
    for (const char letter : std::filesystem::absolute(file).string())
        uri += fmt::format("%{:02x}", static_cast<unsigned char>(letter));
    return uri;
}

}  // namespace stipple
