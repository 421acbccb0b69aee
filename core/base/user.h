#pragma once

#include <string>

namespace stipple {

/// Who is at work: STIPPLE_AUTHOR, or else the login name. Never empty.
std::string userName();

}  // namespace stipple
