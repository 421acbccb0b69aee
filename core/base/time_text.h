#pragma once

#include <fmt/chrono.h>

#include <ctime>
#include <string>

namespace stipple {

/// The local date and time, for the command line: no two threads may call it at once.
inline std::string localTimeText(std::time_t secondsSince1970) {
    const std::tm* local = std::localtime(&secondsSince1970);
    return local != nullptr ? fmt::format("{:%F %T}", *local) : "?";
}

}  // namespace stipple
